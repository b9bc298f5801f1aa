import gzip
import json

import pytest
from typer.testing import CliRunner

from tests.support.corpus import article, sentences
from watcher.cli.extract import app
from watcher.errors import UsageError

STORY = sentences(1)
PRODUCT = {"@type": "Product", "name": "Kettle", "offers": {"price": "24.90", "priceCurrency": "EUR"}}
SHOP = f'<script type="application/ld+json">{json.dumps(PRODUCT)}</script><h1>Kettle</h1><p>€24.90</p>'


@pytest.fixture
def extract(watcher, monkeypatch):
    monkeypatch.chdir(watcher.home)
    (watcher.home / "story.html").write_text(article(STORY), "utf-8")
    return lambda *arguments, **options: CliRunner().invoke(
        app, arguments, catch_exceptions=False, env=watcher.variables, **options
    )


def test_text_and_markdown(extract, watcher):
    body = "\n\n".join(STORY)
    assert extract("story.html").stdout == f"Ferry fares rise\nAda Quill, 2026-03-04\n\n{body}\n"
    markdown = extract("--markdown", "story.html").stdout
    assert markdown == f"# Ferry fares rise\n\n*Ada Quill, 2026-03-04*\n\n{body}\n"
    assert not watcher.data.exists()


def test_json_has_a_line_for_each_source(extract, tmp_path):
    (tmp_path / "shop.html.gz").write_bytes(gzip.compress(SHOP.encode()))
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(50))
    done = extract("--json", "story.html", "gone.html", "shop.html.gz", "photo.png", "-", input="Plain words")
    story, gone, shop, photo, piped = map(json.loads, done.stdout.splitlines())
    assert story == {
        "source": "story.html",
        "title": "Ferry fares rise",
        "author": "Ada Quill",
        "date": "2026-03-04",
        "text": "\n\n".join(STORY),
        "items": [],
        "offers": [],
    }
    assert [(each["price"], each["currency"]) for each in shop["offers"]] == [("24.90", "EUR")]
    assert "No such file" in gone["error"]
    assert "binary" in photo["error"]
    assert (piped["text"], done.exit_code) == ("Plain words", 0)
    assert "gone.html: No such file" in done.stderr


def test_it_fails_when_nothing_could_be_read(extract):
    assert extract("gone.html").exit_code == 1


def test_the_encoding_can_be_named(extract):
    assert extract("--encoding", "koi8-r", "-", input="<p>Цена".encode("koi8-r")).stdout == "Цена\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--json", "--markdown"], "not both"),
        (["--encoding", "klingon"], "no known encoding"),
        (["--model", "story.html"], "is not a model"),
    ],
)
def test_bad_options_are_refused(extract, options, message):
    with pytest.raises(UsageError, match=message):
        extract(*options, "story.html")


def test_addresses_are_fetched_politely_and_not_stored(watcher, site):
    site.pages |= {"/robots.txt": "User-agent: *\nDisallow: /private", "/story": article(STORY)}
    story, private, gone = watcher.lines("extract", *map(site.url, ("/story", "/private", "/gone")))
    assert (story["source"], story["text"]) == (site.url("/story"), "\n\n".join(STORY))
    assert "robots.txt" in private["error"]
    assert "404" in gone["error"]
    assert sorted(site.take_paths()) == ["/gone", "/story"]
    assert watcher.lines("list") == []


def test_items_with_their_fields(extract, tmp_path):
    cards = "".join(
        f"<li><h3><a href=https://example.com/{n}>Lot {n} of paving</a></h3><p class=pay>€{n}0</p></li>"
        for n in (1, 2, 3)
    )
    (tmp_path / "list.html").write_text(f"<main><h1>Tenders</h1><ul>{cards}</ul></main>", "utf-8")
    assert "Lot 2 of paving  https://example.com/2\n  pay: €20\n" in extract("--items", "list.html").stdout
    assert "no items were found" in extract("--items", "story.html").stderr
