import json
from decimal import Decimal

import pytest
from sqlalchemy import event, select

from tests.support.offline import URL
from tests.support.past import Past, command
from tests.support.site import page, terms
from watcher.history.pruning import prune
from watcher.store import outbox, schema, versions
from watcher.store.erasing import ERASED
from watcher.store.prices import observations_of

OTHER = "https://example.org/terms"


@pytest.fixture
def past(watcher, workspace, database, database_url, monkeypatch):
    watcher.configure(URL, OTHER)
    return Past.on(workspace, database, database_url, monkeypatch)


def test_the_newest_versions_stay_whole_and_checks_go_on(past, watcher):
    watcher.configure({"url": URL, "keep_versions": 2}, OTHER)
    for days in (30, 14, 21, 7):
        past.saw(terms(days))
        past.saw(terms(days), watch=OTHER)
    assert past.stretches("invoice") == [(1, None), (1, None)]
    assert command("prune", "--dry-run") == "Would erase 2 versions.\n"
    assert past.numbers() == [1, 2, 3, 4]

    assert command("prune") == "Erased 2 versions, 1 event and 0 prices.\n"
    assert (past.numbers(), past.numbers(OTHER)) == ([3, 4], [1, 2, 3, 4])
    assert [past.body(3), past.body(4)] == [terms(21), terms(7)]
    assert [hit.url for hit in past.search("14 days")] == [OTHER]
    assert past.stretches("invoice") == [(1, None), (3, None)]
    alerted = [(event.summary, len(event.edits)) for event in past.events() if event.url == URL]
    assert alerted == [(ERASED, 0), ("Payment: 21 → 7 days", 1)]
    assert [info.summary for info in past.versions()] == [None, "Payment: 21 → 7 days"]
    with past.workspace.database.read() as connection:
        assert versions.get_edits(connection, past.page().id, 3) == ()

    assert past.saw(terms(7))["result"] == "unchanged"
    assert past.saw(terms(60))["events"][0]["summary"] == "Payment: 7 → 60 days"
    assert json.loads(command("prune", OTHER, "--keep-versions", 1, "--json"))["versions"] == 3
    assert (past.numbers(), past.numbers(OTHER)) == ([3, 4, 5], [4])


def test_a_version_ages_from_when_it_was_replaced(past, watcher):
    watcher.configure(URL, {"url": OTHER, "keep_days": 365}, keep_days=30)
    for days, ago in ((30, 300), (14, 200), (21, 100), (7, 1)):
        past.saw(terms(days), ago)
        past.saw(terms(days), ago, OTHER)
    prune(past.workspace)
    assert (past.numbers(), past.numbers(OTHER)) == ([3, 4], [1, 2, 3, 4])
    assert [event.summary for event in past.events() if event.url == URL] == ["Payment: 21 → 7 days"]


def test_what_the_next_alert_needs_is_kept(past, watcher):
    watcher.configure({"url": URL, "keep_versions": 1, "min_change": "6"})
    words = ["alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta"]
    results = []
    for count in (0, 2, 4, 8):
        results.append(
            past.saw(page(f"<p>We deliver to {' '.join(words[:count])} and beyond.</p>"))["result"]
        )
        prune(past.workspace)
        assert past.numbers() == {1: [1], 2: [1, 2], 3: [1, 3], 4: [4]}[len(results)]
    assert results == ["new", "minor", "minor", "changed"]


def test_an_undelivered_event_is_erased_only_after_its_delivery(past, watcher):
    watcher.configure(URL, keep_versions=1)
    for days in (30, 14, 7):
        past.saw(terms(days), notify=True)
    prune(past.workspace)
    with past.workspace.database.write() as connection:
        queued = list(outbox.load(connection, list(outbox.unrouted(connection))))
        outbox.unqueue(connection, [one.number for one in queued])
    assert [one.event.summary for one in queued] == ["Payment: 30 → 14 days", "Payment: 14 → 7 days"]
    prune(past.workspace)
    assert [event.summary for event in past.events()] == [ERASED]


def test_prices_go_by_age_and_not_by_count(past):
    command("add", "--no-look", "https://example.net/kettle", "--kind", "price", "--name", "Kettle")
    for price, ago in ((29, 300), (24, 200), (26, 100), (19, 1)):
        offer = {"@type": "Product", "name": "Kettle", "offers": {"price": price, "priceCurrency": "USD"}}
        past.saw(page(f'<script type="application/ld+json">{json.dumps(offer)}</script>'), ago, "Kettle")

    def prices():
        with past.workspace.database.read() as connection:
            found = observations_of(connection, past.page("Kettle").watch_id, latest=False)
            return [each.offer.price for each in found]

    command("prune", "--keep-versions", 1)
    assert (past.numbers("Kettle"), len(prices())) == ([4], 4)
    command("prune", "--keep-days", 30)
    assert prices() == [Decimal(26), Decimal(19)]


def test_without_retention_it_costs_one_query_and_erases_nothing(past):
    past.saw(terms(30), 9000)
    past.saw(terms(14), 8000)
    statements = []
    event.listen(
        past.workspace.database.engine, "before_cursor_execute", lambda *sent: statements.append(sent)
    )
    prune(past.workspace)
    assert len(statements) == 1
    assert "Every version is kept" in command("prune")
    with past.workspace.database.read() as connection:
        assert len(connection.execute(select(schema.snapshots)).all()) == 2
