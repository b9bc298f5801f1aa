"""watcher from Python."""

import subprocess
import sys

import pytest

import watcher
from tests.support.site import page, terms

PROGRAM = """
import asyncio, sys, watcher
from urllib.request import urlopen

url, edit = sys.argv[1:]
with watcher.open("folder") as w:
    stored = w.add(url, name="Terms", tags=["Legal"])
    print(*[result["result"] for result in w.check()], w.check())
    urlopen(edit)

    async def in_a_notebook():
        return w.check(stored)

    print(*[result["result"] for result in asyncio.run(in_a_notebook())])
    print(*[event.summary for event in w.events(stored)], *[info.number for info in w.versions(url)])
    print(*[edit.after for edit in w.diff("Terms")], "30 days" in w.version("Terms", 1).text)
    print(*[hit.went.number for hit in w.search("30 days", tag="legal")])
    with w.export(since="yesterday") as rows:
        print(*[row["section"] for row in rows])
    print(w.pause("Terms")[0].state, w.edit("Terms", every="1h").watch.every, len(w.watches("LEGAL")))
"""


def python(program, *arguments, **options):
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_a_program_does_what_the_commands_do(request, site):
    command = request.getfixturevalue("watcher")
    site.pages["/page"] = terms(30)
    site.pages["/edit"] = lambda hit: site.pages.update({"/page": terms(14)}) or "Done"
    assert python(PROGRAM, site.url(), site.url("/edit"), cwd=command.home, env=command.env) == [
        "new []",
        "changed",
        "Payment: 30 → 14 days 1 2",
        "Payment is due within 14 days. True",
        "2",
        "Payment",
        "paused 1h 1",
    ]
    assert not command.data.exists()
    assert [line["name"] for line in command.lines("--data", "folder", "list")] == ["Terms"]


def test_mistakes_are_errors_of_one_kind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with watcher.open(tmp_path) as opened:
        for mistake, said in [
            (lambda: opened.add("https://example.com/", evry="1d"), "every"),
            (lambda: opened.versions("terms"), "No watch has"),
            (lambda: opened.follow("nowhere"), "There is no list"),
            (lambda: opened.export("everything").__enter__(), "changes"),
        ]:
            with pytest.raises(watcher.WatcherError, match=said):
                mistake()
        assert opened.watches() == []


def test_compare_gives_only_the_edits_that_count():
    old, new = (
        terms(days).replace("</main>", f"</main><footer>{days * 7} views</footer>") for days in (30, 14)
    )
    (edit,) = watcher.compare(old, new.encode())
    assert (edit.op, edit.section, edit.after) == ("changed", "Payment", "Payment is due within 14 days.")
    assert watcher.compare(old, old) == []


def test_text_is_not_decoded_again_by_the_page_s_own_charset():
    old, new = (f'<meta charset="windows-1252"><p>Größe: {size} Meter in der Länge.</p>' for size in (3, 4))
    assert [edit.after for edit in watcher.compare(old, new)] == ["Größe: 4 Meter in der Länge."]


def test_extract():
    product = '{"@type": "Product", "name": "Crate", "offers": {"price": "9.50", "priceCurrency": "EUR"}}'
    found = watcher.extract(page(f'<script type="application/ld+json">{product}</script><p>€9.50</p>'))
    assert found.title == "Doing business with Norrow"
    assert "These conditions govern" in found.text
    assert [(offer.name, str(offer.price)) for offer in found.offers] == [("Crate", "9.50")]


def test_compare_and_extract_load_neither_scrapy_nor_the_store():
    program = (
        "import sys, watcher; watcher.compare('<p>a', '<p>b'); watcher.extract('<p>a'); print(*sys.modules)"
    )
    assert not {"scrapy", "twisted", "sqlalchemy"} & set(python(program)[0].split())
