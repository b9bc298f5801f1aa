"""A long first version is only skimmed. Nothing that a user sees may depend on that."""

import pytest

from tests.support.offline import URL
from watcher.store.versions import list_versions

CLAUSES = "".join(f"<p>Clause {number} applies to every order that we accept.</p>" for number in range(200))
MENU = (
    "<nav>" + "".join(f'<li><a href="/{number}">Aisle {number}</a></li>' for number in range(200)) + "</nav>"
)


@pytest.fixture
def offline(watcher, offline):
    watcher.configure(URL)
    return offline


def long_page(end="<p>Payment is due within 30 days.</p>"):
    return f"<html><head><title>Terms</title></head><body><h1>Terms</h1>{CLAUSES}{end}</body></html>"


def versions(offline):
    with offline.workspace.database.read() as connection:
        return [(info.result, info.title) for info in list_versions(connection, offline.page().id)]


def test_the_same_text_in_other_markup_is_no_version(offline):
    assert offline.check(long_page())["result"] == "new"
    assert offline.page().fingerprint is None
    assert offline.check(long_page().replace("<p>", '<p class="x">'))["result"] == "unchanged"
    assert len(offline.page().fingerprint) == 64
    assert versions(offline) == [("new", "Terms")]


def test_an_edit_below_what_was_skimmed_is_told(offline):
    offline.check(long_page())
    line = offline.check(long_page("<p>Payment is due within 14 days.</p>"))
    assert [event["summary"] for event in line["events"]] == ["Terms: 30 → 14 days"]


def test_a_wall_below_a_long_menu_is_refused(offline):
    wall = f"<title>Norrow</title>{MENU}<h1>Access denied</h1><p>You do not have permission to access it.</p>"
    assert offline.check(wall)["result"] == "failed"
    assert versions(offline) == []


@pytest.mark.parametrize(("limit", "levels"), [(20, 19), (2000, 1999)])
def test_nesting_below_what_was_skimmed_is_refused(watcher, offline, limit, levels):
    watcher.configure(URL, max_nesting=limit)
    assert "max_nesting" in offline.check(long_page("<div>" * levels + "Deep"))["reason"]
    assert offline.check(long_page("<div>" * (levels - 1) + "Deep"))["result"] == "new"


def test_a_watch_with_rules_reads_its_first_version_whole(watcher, offline):
    watcher.configure({"url": URL, "ignore": ["Clause.*"]})
    offline.check(long_page())
    assert len(offline.page().fingerprint) == 64
