import pytest
from sqlalchemy import update

from tests.support.offline import URL
from tests.support.site import page, terms
from watcher.model.content import Snapshot
from watcher.model.pages import Fetch
from watcher.store import outbox, schema
from watcher.store.pages import save_page
from watcher.store.versions import list_versions

DOWN = Fetch(500, refusal="failed", reason="HTTP 500")
RESTING = Fetch(refusal="deferred", reason="resting", tried=False)


@pytest.fixture(autouse=True)
def one_watch(watcher):
    watcher.configure(URL)


def alerted(line):
    return [event["type"] for event in line["events"]]


def stored(offline):
    with offline.workspace.database.read() as connection:
        return [info.result for info in list_versions(connection, offline.page().id)]


def test_going_back_to_an_earlier_text_is_a_change(offline):
    results = [offline.check(terms(days))["result"] for days in (30, 30, 14, 30)]
    assert results == ["new", "unchanged", "changed", "changed"]
    assert [event.summary for event in offline.events()] == ["Payment: 30 → 14 days", "Payment: 14 → 30 days"]
    assert stored(offline) == ["new", "changed", "changed"]


def test_other_markup_stores_no_version_but_refreshes_the_validators(offline):
    offline.check(terms())
    body = terms().replace("<p>", '<p class="x">  ').encode()
    assert offline.check(Fetch(200, Snapshot(URL, body, "text/html"), etag='W/"2"'))["result"] == "unchanged"
    assert offline.check(Fetch(304))["result"] == "unchanged"
    assert (stored(offline), offline.page().etag) == (["new"], 'W/"2"')


def test_failing_is_told_once_at_the_third_try_and_the_baseline_stays(offline):
    offline.check(terms())
    lines = [offline.check(fetch) for fetch in (DOWN, RESTING, DOWN, RESTING, DOWN, DOWN)]
    assert [alerted(line) for line in lines] == [[], [], [], [], ["page.failing"], []]
    assert alerted(offline.check(terms(14))) == ["page.recovered", "page.changed"]
    assert alerted(offline.check(terms(14))) == []


def test_a_success_starts_the_count_of_failures_again(offline):
    for fetched in (terms(), DOWN, DOWN, terms(), DOWN, DOWN):
        offline.check(fetched)
    assert offline.events() == []


def test_robots_txt_blocking_a_named_page_is_told_at_once(offline):
    forbidden = Fetch(refusal="blocked", reason="robots.txt forbids it")
    assert [alerted(offline.check(forbidden)) for _ in range(2)] == [["page.failing"], []]


@pytest.mark.parametrize("rule", [{"select": "h2, h2 + p"}, {"exclude": "h1"}, {"ignore": "dispatch"}])
def test_a_new_rule_is_no_change_and_hides_none(watcher, offline, rule):
    offline.check(terms())
    watcher.configure({"url": URL} | rule)
    assert offline.check(terms())["result"] == "unchanged"
    watcher.configure(URL)
    assert [edit["after"] for edit in offline.check(terms(14))["edits"]] == ["Payment is due within 14 days."]


def test_a_wider_rule_does_not_bring_up_what_the_narrow_one_hid(watcher, offline):
    watcher.configure({"url": URL, "select": "h1"})
    assert [offline.check(terms(days))["result"] for days in (30, 14)] == ["new", "unchanged"]
    watcher.configure(URL)
    assert offline.check(terms(14))["result"] == "unchanged"


def test_a_selector_that_matches_nothing_fails(watcher, offline):
    watcher.configure({"url": URL, "select": "h2"})
    offline.check(terms())
    line = offline.check(page("<p>No headings here.</p>"))
    assert line["result"] == "failed"
    assert "h2" in line["reason"]


def test_a_check_that_was_overtaken_stores_nothing(offline):
    def another_worker_commits():
        with offline.workspace.database.write() as connection:
            save_page(connection, offline.page())

    offline.check(terms())
    assert offline.check(terms(14), meanwhile=another_worker_commits) is None
    assert (offline.events(), stored(offline)) == ([], ["new"])
    assert offline.check(terms(14))["result"] == "changed"


def test_a_first_version_without_a_fingerprint_is_compared_by_its_text(offline):
    """As release 1.0 stored a long page."""
    offline.check(terms())
    with offline.workspace.database.write() as connection:
        for table in (schema.pages, schema.versions):
            connection.execute(update(table).values(fingerprint=None))
    assert offline.check(terms().replace("<p>", '<p class="x">'))["result"] == "unchanged"
    with offline.workspace.database.read() as connection:
        assert [info.fingerprint for info in list_versions(connection, 1)] == [offline.page().fingerprint]
    assert offline.check(terms(14))["events"][0]["summary"] == "Payment: 30 → 14 days"


def test_without_notify_the_event_is_stored_and_never_queued(offline):
    offline.check(terms())
    offline.check(terms(14), notify=False)
    with offline.workspace.database.read() as connection:
        assert (len(offline.events()), outbox.count_queued(connection)) == (1, 0)


def test_an_event_holds_a_thousand_edits_and_counts_the_rest(offline):
    def listing(fee):
        return page("".join(f"<p>Delivery to district {n} costs {fee} euros.</p>" for n in range(1005)))

    offline.check(listing(5))
    offline.check(listing(6))
    (event,) = offline.events()
    assert (len(event.edits), event.more_edits) == (1000, 5)


CLAUSES = page("<p>Pay within 30 days.</p><p>Returns are free of charge.</p><p>We deliver on weekdays.</p>")


@pytest.mark.parametrize("stop", ["0 days", " of charge", "<p>We deliver", "/p><p>We deliver", "weekdays"])
def test_a_page_that_stops_in_the_middle_is_a_failure(offline, stop):
    offline.check(CLAUSES)
    line = offline.check(CLAUSES[: CLAUSES.index(stop)])
    assert (line["result"], "cut off" in line["reason"]) == ("failed", True)
    assert offline.check(CLAUSES)["result"] == "unchanged"


def test_a_page_that_only_leaves_its_tags_open_is_compared(offline):
    sloppy = CLAUSES.removesuffix("</main></body></html>").replace("weekdays", "Mondays")
    shorter = sloppy[: sloppy.index("<p>We deliver")]
    assert [offline.check(html)["result"] for html in (CLAUSES, sloppy, shorter)] == [
        "new",
        "changed",
        "changed",
    ]


def test_a_rule_that_leaves_nothing_to_watch_is_a_failure(watcher, offline):
    watcher.configure({"url": URL, "exclude": "main"})
    assert offline.check(terms())["reason"] == "no text is left to watch without main (exclude)"
