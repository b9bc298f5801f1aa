from dataclasses import replace

from tests.support.offline import URL
from tests.support.site import page, terms
from tests.web.pages import busy_terms
from watcher.history.indexing import catch_up
from watcher.model.content import Snapshot
from watcher.model.pages import Fetch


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
