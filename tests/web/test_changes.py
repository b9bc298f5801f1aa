from dataclasses import replace

import pytest

from tests.support.offline import URL
from tests.support.site import page, terms
from tests.web.pages import busy_terms
from watcher.history.indexing import catch_up
from watcher.model.content import Snapshot
from watcher.model.pages import Fetch

TIPS = ["Keep the pallets dry in winter.", "Label every crate on two sides.", "Ask the driver for a receipt."]


@pytest.fixture
def changed(watcher, web, offline):
    """Checks the pages in turn, and opens the newest change."""

    def check(*pages, **options):
        watcher.configure({"url": URL, **options})
        for each in pages:
            offline.check(each)
        return web.open(f"/changes/{offline.events()[-1].id}")

    return check


def test_an_edit_stands_under_its_heading_among_folded_text(changed):
    web = changed(busy_terms(30), busy_terms(14, offer="Summer offers"))
    assert web.texts("main > .sheet h2") == ["Payment"]
    assert (web.texts("main > .sheet del"), web.texts("main > .sheet ins")) == (["30"], ["14"])
    assert web.texts(".near") == ["We invoice on dispatch.", "Late payment bears interest."]
    assert "Unused goods may be returned in their packaging." in web.texts(".fold:not([open]) .line")
    assert not any("Summer" in line for line in web.texts(".fold .line"))
    assert web.texts("#ignored:not([open]) .why") == ["Menu"]

    before, after = web.follow("Side by side").texts("main > .sheet .edit .sides > div")
    assert "within 30 days" in before
    assert "within 14 days" in after


def test_any_two_versions_compare(changed):
    web = changed(terms(30), terms(14), terms(7))
    assert web.press("Compare", old="1", new="3").texts("h1") == ["Payment: 30 → 7 days"]
    assert web.follow("Side by side").texts("h1") == ["Payment: 30 → 7 days"]
    assert web.press("Compare", old="2", new="2").texts("h1") == ["No difference"]
    assert "within 14 days" in web.follow("All 3 versions").follow("Read version 2").text
    assert "no version 9" in web.open("/pages/1/compare?old=1&new=9", 404).text


def test_ignore_this_previews_silences_and_can_be_undone(changed, offline):
    web = changed(busy_terms(tip=TIPS[0]), busy_terms(tip=TIPS[1]))
    change = web.address
    assert web.follow("Preview").texts("mark") == [TIPS[1]]
    assert "exclude" not in web.api("/watches/1")["options"]

    web.open(change).press("Ignore this")
    assert (web.address, TIPS[1] in web.note, "Ignored from now on" in web.text) == (change, True, True)
    assert offline.check(busy_terms(tip=TIPS[2]))["result"] == "unchanged"
    assert offline.check(busy_terms(14, tip=TIPS[0]))["events"][0]["summary"] == "Payment: 30 → 14 days"

    assert web.press("Undo").note.startswith("The rule is taken back.")
    assert offline.check(busy_terms(14, tip=TIPS[0]))["result"] == "unchanged"
    assert offline.check(busy_terms(14, tip=TIPS[1]))["result"] == "changed"


def test_this_matters_makes_a_quiet_place_alert(changed, offline):
    web = changed(busy_terms(30), busy_terms(14, offer="Summer offers"))
    assert "Counts from now on" in web.press("This matters").text
    assert offline.check(busy_terms(14, offer="Autumn offers"))["result"] == "changed"
    web.open("/watches/1").press("Take back")
    assert offline.check(busy_terms(14, offer="Winter offers"))["result"] == "minor"


def test_rules_that_would_do_harm_are_refused(changed):
    web = changed(terms(30), terms(14), exclude=[".promo"])
    assert "would hide the whole page" in web.open("/pages/1/rule?key=exclude&value=main").text
    csrf = {"csrf": web.open("/watches/1").tree.cssselect("[name=csrf]")[0].value}
    for query, said in (
        ("?key=exclude&value=main", "would hide the whole page"),
        ("?key=ignore&value=.*", "would hide the whole page"),
        ("?key=ignore&value=(", "regular expression"),
        ("/undo?key=exclude&value=.promo", "Take it out there"),
    ):
        assert said in web.http.post(f"/pages/1/rule{query}", data=csrf).text
    assert web.api("/watches/1")["options"] == {"url": URL, "exclude": [".promo"]}


def test_a_long_change_is_paged(changed):
    def rates(base):
        return page("".join(f"<p>Zone {n} is charged {base + n} euros for a pallet.</p>" for n in range(200)))

    web = changed(rates(1000), rates(2000))
    shown = web.texts("ins") + web.follow("The next edits (50 left)").texts("ins")
    assert shown == [str(2000 + n) for n in range(200)]


def test_screenshots_show_where_there_are_any(changed):
    def rendered(days):
        fetch = Fetch(200, Snapshot(URL, terms(days).encode(), "text/html"))
        return replace(fetch, screenshot=b"\x89PNG\r\n\x1a\n%d" % days)

    web = changed(rendered(30), rendered(14))
    replies = [web.http.get(image.get("src")) for image in web.tree.cssselect(".shots img")]
    assert [(r.headers["content-type"], r.content[-2:]) for r in replies] == [
        ("image/png", b"30"),
        ("image/png", b"14"),
    ]


def test_a_pages_text_stays_text_everywhere(changed, workspace):
    markup = '<img src=x onerror="go()">'
    escaped = markup.replace("<", "&lt;")

    def hostile(word):
        item = f'<ul><li><a href="javascript:go()">A notice of {word} {escaped}</a></li></ul>'
        return page(f"<h2>{escaped}</h2><p>The fee is {word} {escaped} a month.</p>{item}", escaped)

    web = changed(hostile("five"), hostile("nine"), name=markup, tags=[markup])
    catch_up(workspace)
    screens = ["/", "/watches", "/watches/1", "/pages/1/versions/2", "/pages/1/blocks", "/search?q=onerror"]
    for address in (web.address, *screens):
        assert markup in web.open(address).text
        assert not web.tree.cssselect("main img, [onerror], [href^=javascript]")
    raw = web.http.get("/pages/1/versions/2/raw")
    assert raw.content == hostile("nine").encode()
    assert raw.headers["content-type"] == "application/octet-stream"
    assert raw.headers["content-disposition"].startswith("attachment")
    assert raw.headers["x-content-type-options"] == "nosniff"
