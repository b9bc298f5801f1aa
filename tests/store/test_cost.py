"""Queries that are asked again and again must not read every watch."""

from contextlib import closing

import pytest

from watcher.store import backlog, channels, jobs, pages, watches
from watcher.store.database import Database

NOW = 1_800_000_000.0
QUERIES = {
    "newly due": lambda connection, job: backlog.portion(connection, NOW, NOW + 60, 100, NOW - 5),
    "some pages": lambda connection, job: pages.tickets_for_pages(connection, range(1, 40)),
    "some watches": lambda connection, job: pages.tickets_for_watches(connection, range(1, 40), NOW),
    "a job's pages": jobs.page_tickets,
    "whether a job is open": jobs.has_open_pages,
    "own channels": lambda connection, job: channels.own_addresses(connection, None),
    "any own channel": lambda connection, job: channels.any_watch_has_one(connection),
}


@pytest.mark.parametrize("name", QUERIES)
def test_a_query_costs_no_more_among_more_watches(tmp_path, name):
    def steps_with(connection, count):
        entries = [{"url": f"https://example.com/{count}/{n}"} for n in range(count)]
        last = watches.add_watches(connection, entries, None, NOW + 86400)[-1]
        job, steps = jobs.add_check(connection, [last], False, NOW), []
        sqlite = connection.connection.driver_connection
        sqlite.set_progress_handler(lambda: steps.append(1), 1)
        QUERIES[name](connection, job)
        sqlite.set_progress_handler(None, 1)
        return len(steps)

    with closing(Database.open(None, tmp_path)) as database, database.write() as connection:
        few = steps_with(connection, 50)
        assert 0 < steps_with(connection, 1000) <= 1.2 * few
