"""Reading and saving a version."""

import hashlib
import re

import pytest

from tests.support.offline import URL
from tests.support.site import page, terms
from tests.web.pages import busy_terms
from watcher.history.file_names import ending_of, stem_of
from watcher.history.indexing import catch_up
from watcher.model.content import Snapshot
from watcher.model.pages import Page, VersionInfo

TIP = "Keep the pallets dry in winter."
RULES = {"select": ["main"], "exclude": [".wisdom"], "ignore": ["on dispatch"]}


def test_a_version_says_what_rules_leave_out_and_shows_it(changed, workspace):
    web = changed(busy_terms(30), busy_terms(14, tip="Label every crate."), **RULES)
    assert TIP not in web.open("/pages/1/versions/1").text
    assert "keep text out of 3 lines of this version" in web.text
    menu, payment, tip = web.follow("Show the whole page").texts(".left-out")
    assert ("Spring offers" in menu, "invoice on dispatch" in payment, TIP in tip) == (True, True, True)
    assert TIP not in web.follow("Show only the watched text").text

    catch_up(workspace)
    assert web.open("/search").press("Search", q="„pallets dry“").texts(".hits .badge")[0] == "Not watched"
    results = web.address
    assert web.follow("pallets dry").texts("#found mark") == ["pallets dry"]
    assert TIP.rstrip(".") in web.open(results).follow("Gone since").texts("del")


def test_a_rule_that_matches_nothing_is_not_mentioned(changed):
    web = changed(terms(30), terms(14), exclude=[".promo"])
    assert web.open("/pages/1/versions/1").texts(".narrowed") == []


def test_the_whole_page_can_be_compared(changed, offline, watcher):
    web = changed(terms(30), terms(14))
    assert web.texts(".narrowed") == []
    watcher.configure({"url": URL, "ignore": [r"\d+ days"]})
    offline.check(terms(14))
    assert web.press("Compare").texts("h1") == ["No difference in the watched text"]
    assert web.follow("Compare the whole page").texts("h1") == ["Payment: 30 → 14 days"]
    assert web.texts(".rule") == []
    assert web.follow("Side by side").press("Compare").texts("ins") == ["14"]


def test_from_later_than_to_is_turned_round(changed):
    web = changed(terms(30), terms(14), terms(7))
    assert web.press("Compare", old="3", new="1").texts("h1") == ["Payment: 30 → 7 days"]
    assert [option.get("value") for option in web.tree.cssselect("option[selected]")] == ["1", "3"]


def test_a_version_is_saved_as_evidence_or_as_fetched(changed):
    web = changed(busy_terms(30), busy_terms(14), **RULES).open("/pages/1/versions/1")
    evidence, raw = (web.http.get(link.get("href")) for link in web.tree.cssselect(".tools a"))
    assert TIP in evidence.text
    assert hashlib.sha256(raw.content).hexdigest() in evidence.text
    for reply, ending in ((evidence, "-evidence.html"), (raw, ".html")):
        named = rf'attachment; filename="example.com-terms-\d{{4}}-\d\d-\d\d-v1{ending}"'
        assert re.match(named, reply.headers["content-disposition"])
        assert reply.headers["content-type"] == "application/octet-stream"
    web.open("/pages/1/versions/9/evidence", 404)


@pytest.mark.parametrize(
    ("path", "body", "type", "name"),
    [
        ("/a/b.php?q=1", b"<html><p>Text", "text/plain", "example.com-a-b.html"),
        ('/%E4%BB%98%E6%AC%BE/"..%0D%0A', b"%PDF-1.7", None, "example.com-付款.pdf"),
        ("/", b"<rss></rss>", "text/xml", "example.com.xml"),
        ("/Rates.XLSX", b"PK\x03\x04", "application/octet-stream", "example.com-Rates.xlsx"),
        ("/logo", b"\x89PNG\r\n", "image/png", "example.com-logo.png"),
        ("/setup.exe", b"MZ\0\0\0\0", "application/x-msdos-program", "example.com-setup.bin"),
    ],
)
def test_a_download_is_named_for_its_page_and_format(path, body, type, name):
    url = f"https://www.example.com{path}"
    stem = stem_of(Page(1, 1, url, url), VersionInfo(3, 1.8e9, "new"))
    assert re.sub(r"-2027-01-1\d-v3", "", stem) + ending_of(Snapshot(url, body, type)) == name


def test_a_version_shows_struck_text_as_struck(changed):
    web = changed(*(page(f"<p>A pallet costs <s>&lt;90</s> {price} euros.</p>") for price in (80, 70)))
    assert web.open("/pages/1/versions/2").texts(".line s") == ["<90"]
    assert "~~" not in web.text
