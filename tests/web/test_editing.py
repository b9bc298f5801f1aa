"""Editing a watch, and adding an address that is or was watched."""

import io
import time

import openpyxl
import pytest

from tests.support.offline import URL
from tests.support.site import Reply, page, terms
from tests.web.pages import busy_terms, shop
from tests.web.test_add import A, B, preview, watched
from watcher.api import Watcher
from watcher.noise.rules.rule import QuietRule

HOOK = "https://hooks.example.com/s3cret"


def options(web, watch_id=1):
    return {
        key: value for key, value in web.server.browse.watch(watch_id).options.items() if key != "public_only"
    }


def upload(web, rows, status=200, **typed):
    return web.open("/add").press("Continue", status, files={"list": ("list.csv", rows.encode())}, **typed)


def test_a_form_that_was_opened_earlier_erases_nothing_newer(web):
    web.api("/watches", "POST", 201, url=URL, tags=["a", "b"], exclude=[".old"], headers={"Cookie": "k=1"})
    web.open("/watches/1/edit")
    assert "k=1" not in web.reply.text
    newer = {"notify": [HOOK], "quiet": [".clock"], "every": "6h", "render": True}
    web.api("/watches/1", "PATCH", tags=["a", "b", "c"], exclude=[".old", ".ad"], **newer)
    web.press("Save", 400, min_change="much")
    web.press("Save", min_change="", name="Terms", tags="b, d", exclude=".mine", headers="Cookie: …\nDNT: 1")
    assert options(web) == {
        "url": URL,
        "name": "Terms",
        "tags": ["b", "c", "d"],
        "exclude": [".ad", ".mine"],
        "headers": {"Cookie": "k=1", "DNT": "1"},
        **newer,
    }


def test_a_rule_that_a_click_made_is_neither_shown_in_the_form_nor_lost(web):
    clicked = str(QuietRule("Tip of the day", "block", "any", at="div.wisdom"))
    web.api("/watches", "POST", 201, url=URL, quiet=[".clock", clicked])
    assert web.open("/watches/1/edit").texts("#quiet") == [".clock"]
    web.press("Save", quiet="")
    assert options(web)["quiet"] == [clicked]
    web.open("/watches/1/edit").press("Remove")
    web.open("/add").press("Watch without", url=URL, quiet=".ad")
    assert options(web)["quiet"] == [clicked, ".ad"]


def test_the_forms_set_the_newer_options_and_keep_them(web):
    typed = {
        "only": ["added", "moved"],
        "quiet": ".a\r\n.b",
        "item": "li.job",
        "documents": "true",
        "about": "fees",
    }
    shop_options = {"kind": "site", "prices": "true", "above": "80 €", "stock_alert": "back"}
    web.open("/add").press("Watch without", url=URL, headers="Accept-Language: de", **typed, **shop_options)
    expected = typed | shop_options | {"url": URL, "quiet": [".a", ".b"], "item": ["li.job"], "above": "80"}
    expected |= {"documents": True, "prices": True, "currency": "EUR", "headers": {"Accept-Language": "de"}}
    assert options(web) == expected
    assert not web.open("/watches/1/edit").tree.cssselect("details[open], #notify")
    web.press("Save")
    assert options(web) == expected
    web.open("/watches/1/edit").press("Save", prices="", only=[])
    assert expected.keys() - options(web).keys() == {"prices", "above", "currency", "stock_alert", "only"}


REFUSALS = [
    ({"quiet": "p["}, "Keep quiet about: 'p['"),
    ({"keep_days": "0"}, "Days to keep: expected a whole number"),
    ({"headers": "User-Agent: me"}, "Headers: 'User-Agent' is watcher's own"),
    ({"headers": "X-Key: …"}, "Headers: give the value of X-Key"),
    ({"url": "https://other.example/", "headers": "Cookie: …\nDNT: 1"}, "Headers: they are for the old"),
    (
        {"kind": "price", "below": "1.500"},
        "Alert only below: '1.500' could be 1500 or 1.5; write 1500 or 1.5.",
    ),
    (
        {"kind": "price", "above": "9", "price_alert": "drop"},
        "Alert only above: this works only with “Every",
    ),
]


def test_a_refusal_uses_the_label_and_shows_the_field(web):
    web.api("/watches", "POST", 201, url=URL, name="Terms: old", headers={"Cookie": "k=1"})
    before = options(web)
    for typed, said in REFUSALS:
        assert web.open("/watches/1/edit").press("Save", 400, **typed).note.startswith(said)
        (field,) = web.tree.cssselect("[aria-invalid]")
        assert all("open" in fold.attrib for fold in field.iterancestors("details"))
        assert options(web) == before


@pytest.mark.parametrize("corrected", [{"url": A}, {"kind": "page"}])
def test_a_corrected_address_or_kind_is_checked_and_loses_its_error(web, offline, corrected):
    web.api("/watches", "POST", 201, url=URL, name="Terms", kind="price")
    offline.check(terms(), "Terms")
    assert "No price can be found" in web.open("/watches/1").text
    assert "It is checked" in web.follow("Edit").press("Save", **corrected).note
    assert "No price can be found" not in web.text
    seed = offline.page("Terms")
    assert (seed.failures, seed.result) == (0, None)
    assert seed.due_at <= time.time()


def test_a_failing_watch_is_checked_when_its_rules_change(web, offline):
    web.api("/watches", "POST", 201, url=URL, select="#none")
    offline.check(terms())
    web.api("/watches/1", "PATCH", name="Terms")
    assert offline.page().due_at > time.time()
    web.api("/watches/1", "PATCH", select="main")
    assert offline.page().due_at <= time.time()


@pytest.mark.parametrize(
    ("name", "price", "history", "former"),
    [
        ("Toaster", "24.00", ["24.00 EUR"], ["Kettle"]),
        ("Kettle", "24.00", ["24.00 EUR", "", "24.00 EUR", "29.00 EUR"], []),
    ],
)
def test_another_product_gets_a_history_of_its_own(each_database, web, offline, name, price, history, former):
    web.api("/watches", "POST", 201, url=URL, name="Shop", kind="price")
    for html in (shop("29.00"), shop("24.00"), shop("24.00").replace("<main>", "<main><p>Free gift</p>")):
        offline.check(html, "Shop")
    web.open("/watches/1/edit").press("Save", url=A)
    assert offline.check(shop(price).replace("Kettle", name), "Shop")["events"] == []
    assert web.open("/watches/1").texts(".chart td.figure") == history
    assert web.texts(".meta.aside a") == former
    (event,) = offline.check(shop("12.00").replace("Kettle", name), "Shop")["events"]
    assert event["summary"].startswith(f"{name}: {price} → 12.00 EUR")
    assert len(web.api("/pages/1/versions")["items"]) == 4


def test_a_removed_address_comes_back_with_its_rules_and_unmuted(web, offline):
    had = {"name": "Mine", "exclude": [".ad"], "quiet": [".clock"], "notify": [HOOK]}
    web.api("/watches", "POST", 201, url=URL, tags=["a"], select=["h1"], muted=True, **had)
    offline.check(terms())
    web.open("/watches/1/edit").press("Remove")
    assert (
        "Watching Mine again"
        in web.open("/add").press("Watch without", url=URL, tags="b", select="main").note
    )
    assert options(web) == {"url": URL, "tags": ["a", "b"], "select": ["main"], **had}
    assert web.texts(".meta .badge") == []


def test_the_operator_does_not_vouch_for_a_visitors_channels(web, workspace):
    web.api("/watches", "POST", 201, url=A, notify=[HOOK])
    web.api("/watches", "POST", 201, url=B)
    opened = Watcher(workspace)
    opened.remove(A, B)
    assert [opened.add(url).watch.public_only for url in (A, B)] == [True, False]


def test_one_address_is_one_watch(web):
    web.open("/add").press("Watch without", url=A)
    assert (
        "Added 1 watch. Watched already: 1." in upload(web, f"Name,URL\nOne,{A}?utm_source=x\nTwo,{B}\n").note
    )
    assert "Added 0 watches" in upload(web, f"Name,URL\nFirst,{A}\nSecond,{B}\n", url=B).note
    assert "watched already" in web.open("/add").press("Watch without", url=A, name="Other").note
    assert "watched already" in preview(web, busy_terms(), url=A).press("Watch", name="Other").note
    assert "watched already" in web.open("/watches/2/edit").press("Save", 400, url=A).note
    assert "Added 0 watches" in upload(web, f"{A}\n{B}\n".replace("https:", "http:")).note
    web.api("/watches?second=false", "POST", 200, url=A, name="Other")
    assert watched(web, "name") == [(None,), ("Two",)]


def test_a_second_watch_can_be_asked_for(web):
    web.open("/add").press("Watch without", url=A)
    web.open("/add").press("Watch without", url=A, kind="price").follow("Watch it a second time")
    assert web.press("Watch without", 400).note.startswith("Name: a second watch")
    assert web.press("Watch without", name="Price").texts("h1 + .meta .badge") == ["Price"]
    web.api("/watches", "POST", 201, url=A, name="By a program")
    assert watched(web) == [A] * 3

    upload(web, f"Name,URL,Select\nHead,{B},h1\nBody,{B},p\n")
    assert "Added 1 watch" in upload(web, f"Name,URL,Select\nFoot,{B},footer\nHead,{B},h1\nBody,{B},p\n").note
    assert "Added 0 watches" in upload(web, f"Name,URL,Select\nTop,{B},h1\nText,{B},p\n").note
    assert watched(web, "name")[3:] == [("Head",), ("Body",), ("Foot",)]


def test_a_sheet_of_targets_and_its_bad_rows_after_a_reload(web):
    rows = f"URL;Below;Kind\n{A};100 €;\n{B};1.500;\n{URL};;page\n{A}2;5;page\n"
    upload(web, rows, kind="price", stock_alert="back")
    assert watched(web, "kind", "below", "stock_alert") == [("price", "100", "back"), ("page", None, None)]
    assert web.open(web.address).texts(".note li") == [
        "list.csv, line 3: below: '1.500' could be 1500 or 1.5; write 1500 or 1.5",
        "list.csv, line 5: Alert only below: this works only with “Its price”",
    ]


def test_a_number_cell_leaves_no_doubt(web):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["URL", "Below"], [A, 1.799], [B, "1.799"]):
        book.active.append(row)
    book.save(saved)
    web.open("/add").press("Continue", files={"list": ("fuel.xlsx", saved.getvalue())}, kind="price")
    assert "write 1799 or 1.7990" in web.note
    assert web.open("/watches/1/edit").press("Save", name="Diesel").note == "Saved."
    assert watched(web, "below") == [("1.799",)]


def test_a_price_shows_its_target_and_why_a_fall_did_not_alert(web, offline):
    web.open("/add").press("Watch without", url=URL, kind="price", below="20,- €", stock_alert="back")
    assert web.texts(".targets") == ["Target: below 20.00 EUR. A return to stock alerts."]
    for price in ("29.00", "24.00"):
        offline.check(shop(price))
    assert "No change so far" not in web.open("/watches/1").text
    assert "24.00 EUR Not below the target of 20" in web.texts(".quiet li")[0]
    assert web.texts("svg text")[-1] == "target 20.00"
    assert web.open("/watches").texts(".meta span")[1:] == ["24.00 EUR", "target below 20.00 EUR"]
    offline.check(shop("19.00"))
    assert web.open("/watches/1").texts(".targets .badge") == ["Reached"]


def test_a_watch_shows_its_ignored_edits(web, offline):
    web.api("/watches", "POST", 201, url=URL)
    for html in (busy_terms(), busy_terms(offer="Summer offers"), busy_terms(14, offer="Summer offers")):
        offline.check(html)
    (link,) = web.open("/watches/1").tree.cssselect(".quiet a")
    assert (link.get("href"), "Summer" in link.text) == ("/pages/1/compare?new=2", True)
    assert web.texts(".quiet .meta")[0].lower() == web.server.browse.edits(1, 2)[0].ignored


def test_a_site_shows_new_and_broken_pages_and_checks_them_all(each_database, web, offline):
    seed = "https://example.com/"
    old, new = f"{seed}old", f"{seed}new"

    def home(*paths):
        return page("".join(f'<p><a href="/{path}">All about {path}</a></p>' for path in paths))

    web.api("/watches", "POST", 201, url=seed, kind="site")
    for fetched, url in (
        (home("terms", "old"), seed),
        (terms(), URL),
        (Reply(status=404), old),
        (home("terms", "old", "new"), seed),
        (page("<p>We have opened a depot in Hull.</p>", "Depot"), new),
    ):
        offline.check(fetched, url)
    assert web.open("/watches?state=broken").texts(".rows .problem") == ["1 broken page"]
    assert web.open("/watches/1").texts(".pages .lead") == ["/old", "/new"]
    assert "linked from /" in web.texts(".pages li")[0]
    assert web.follow("All new pages").texts(".lead") == ["/new"]

    assert "/new is due now" in web.press("Check: /new").note
    assert (progress := web.api("/watches/1/progress"))["page"]["url"] == new
    assert "just now, in part" in web.open("/watches/1").text
    assert "4 pages to go" in web.open("/watches/1").press("Check now").text
    assert (progress["waiting"], web.api("/watches/1/progress")["waiting"]) == (1, 4)

    web.api("/watches/1", "PATCH", deny=["/new", "/old"])
    assert "outside" in web.api(f"/pages/{offline.page(new).id}/check", "POST", 400)["detail"]
    assert web.open("/watches").texts(".rows .problem") == []
    assert "page failing" not in web.open("/status").text


def test_a_removed_watch_stays_so_once_another_has_taken_its_address(web):
    upload(web, f"{A}\n{B}\n")
    web.open("/watches/1/edit").press("Remove")
    web.api("/watches/2", "PATCH", url=A)
    assert web.press("Undo").note == "Undone for 0 watches."
    assert "has another watch by now" in web.open("/watches/1").press("Resume", 400).text
    assert watched(web) == [A]


def test_a_target_in_another_currency_than_the_price_says_so(web, offline):
    web.open("/add").press("Watch without", url=URL, kind="price", below="£30")
    offline.check(shop("39.00"))
    offline.check(shop("29.00"))
    assert offline.events() == []
    assert "30.00 GBP. The price is in EUR, so it cannot" in web.open("/watches/1").texts(".targets")[0]
    assert web.follow("Edit").press("Save", 400, below="30 €").note.startswith("Currency: it is GBP, but")
    assert web.press("Save", currency="").texts(".targets .badge") == ["Reached"]
    web.follow("Edit").press("Save", url=A)
    assert web.texts(".price") == ["Not known at the new address"]


def test_a_page_is_checked_from_its_own_screen(web, offline):
    web.open("/add").press("Watch without", url=URL)
    offline.check(terms())
    assert "is due now" in web.open("/pages/1").press("Check this page").note
    assert web.address.endswith("/pages/1")
    assert offline.page().due_at <= time.time()
