from dataclasses import replace

import pytest

from watcher.store import pages
from watcher.store.watches import add_watches, set_state

NOW, DAY = 1_800_000_000.0, 86400.0


@pytest.mark.parametrize(
    ("checked", "due", "by_cron", "by_run"),
    [
        (None, 0, True, True),
        (-1.0, 0, True, True),
        (-0.91, 0.09, True, False),
        (-0.89, 0.11, False, False),
        pytest.param(400, 401, True, True, id="the clock was set back"),
    ],
)
def test_which_pages_are_due(database, checked, due, by_cron, by_run):
    with database.write() as connection:
        (watch_id,) = add_watches(connection, [{"url": "https://example.com/"}], None, NOW)
        times = {"checked_at": checked and NOW + checked * DAY, "due_at": NOW + due * DAY}
        assert pages.save_page(connection, replace(pages.seed_of(connection, watch_id), **times))
        assert bool(pages.tickets_nearly_due(connection, NOW)) is by_cron
        assert bool(pages.tickets_due(connection, NOW)) is by_run
        set_state(connection, watch_id, "paused")
        assert pages.tickets_nearly_due(connection, NOW) == pages.tickets_for_all(connection) == []
