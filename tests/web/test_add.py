import io
from concurrent.futures import Future

import openpyxl
import pytest

from tests.support.offline import URL
from tests.web.pages import busy_terms, shop
from watcher.model.content import Snapshot
from watcher.model.pages import Fetch
from watcher.web.state import Draft

A, B = "https://a.example/x", "https://b.example/y"


def watched(web, *keys):
    options = [watch["options"] for watch in web.api("/watches")["items"]]
    return [tuple(each.get(key) for key in keys) if keys else each["url"] for each in options]


def preview(web, body, content_type="text/html", **options):
    """The draft of a page that has been fetched. The browser tests do fetch one."""
    fetch = Future()
    fetch.set_result(
        body if isinstance(body, Fetch) else Fetch(200, Snapshot(URL, body.encode(), content_type))
    )
    return web.open(f"/add/{web.server.drafts.put(Draft({'url': URL, **options}, fetch))}")


def click(web, text):
    (box,) = web.tree.xpath("//label[contains(., $text)]/input[@name='line']", text=text)
    box.checked = not box.checked


@pytest.mark.parametrize(
    ("pasted", "urls"),
    [
        (f"  {A} \r\n", [A]),
        ("a.example/x", [A]),
        (f"\u200b<{A}>", [A]),
        (f"{A},1;2", [f"{A},1;2"]),
        (f"https://archive.example/2020/{A}?to={B}", [f"https://archive.example/2020/{A}?to={B}"]),
        (f"{A}\r\n\r\n# a note\r\nb.example/y\r\n{A}", [A, B]),
        (f"{A} {B}", [A, B]),
        (f"{A}, {B}\r\n", [A, B]),
        (f"{A},{B}", [A, B]),
        (f"{A};{B};", [A, B]),
        ("a.example/x, b.example/y", [A, B]),
        (f"{A}?also=1,{B}", [f"{A}?also=1,{B}"]),
        (f"{A}/Price list.pdf", [f"{A}/Price list.pdf"]),
        (f"Shop.example {A}", [A]),
        (f"- {A}\n- {B}", [A, B]),
        (f"Terms\t{A}\nPrices\t{B}", [A, B]),
    ],
)
def test_addresses_as_people_paste_them(web, pasted, urls):
    web.open("/add").press("Watch without a preview", url=pasted)
    assert watched(web) == urls


def test_a_list_adds_its_good_rows_and_names_the_others(web, site):
    rows = f"Name;Adresse;Tags;every\r\nCafé;{A};food;6h\r\nBad;{B};;sometimes\r\nOurs;{site.url()};;\r\n"
    upload = {"list": ("suppliers.csv", rows.encode("cp1252"))}
    web.open("/add").press("Continue", files=upload, tags="new", every="1w", url="c.example")
    assert watched(web, "name", "tags", "every") == [(None, ["new"], "1w"), ("Café", ["new", "food"], "6h")]
    for said in ("Added 2 watches. 2 problems:", "suppliers.csv, line 3: every", "is a private address"):
        assert said in web.note
    assert "Added 0 watches. Watched already: 1." in web.open("/add").press("Continue", files=upload).note


def test_a_workbook_is_read_in_memory(web, watcher):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["URL", "Name"], [A, "One"], [B, "Two"]):
        book.active.append(row)
    book.save(saved)
    web.open("/add").press("Continue", files={"list": ("../escaped.xlsx", saved.getvalue())})
    assert watched(web, "name") == [("One",), ("Two",)]
    assert not list(watcher.home.parent.rglob("escaped.xlsx"))


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"url": " "}, "Paste an address"),
        ({"url": "just some words"}, "no web address"),
        ({"url": "ftp://a.example/x"}, "must start with http"),
        ({"url": "https://ann:pw@a.example/"}, "does not log in"),
        ({"url": A, "select": "p["}, "Watch only: 'p['"),
        ({"url": A, "every": "24"}, "Check every: give a unit, as in 24 hours"),
        ({"url": f"{A}\n{B}", "every": "sometimes"}, "sometimes"),
    ],
)
def test_bad_input_is_named_and_kept(web, typed, said):
    assert said in web.open("/add").press("Continue", 400, **typed).note
    assert web.tree.cssselect("#url")[0].value.strip() == typed["url"].strip()
    assert watched(web) == []


def test_a_preview_says_what_would_go_wrong(web):
    assert "Nothing is ticked" in preview(web, busy_terms()).press("Watch", 400, line=[]).note
    assert "matches nothing" in preview(web, busy_terms(), select=["#none"]).note
    assert (
        "may need a login"
        in preview(web, Fetch(403, refusal="failed", reason="HTTP 403", code="denied")).note
    )
    assert "Kettle 29.00 EUR" in preview(web, shop("29.00"), kind="price").text
    assert "no longer kept" in web.open("/add/forgotten", 404).text
