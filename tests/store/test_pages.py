from dataclasses import replace

import pytest

from watcher.store import pages
from watcher.store.watches import add_watches, set_state

NOW, DAY = 1_800_000_000.0, 86400.0


@pytest.mark.parametrize(
    ("checked", "due", "taken"),
    [
        (None, 0, True),
        (-1.0, 0, True),
        (-0.91, 0.09, True),
        (-0.89, 0.11, False),
        pytest.param(400, 401, True, id="the clock was set back"),
    ],
)
def test_a_single_run_takes_pages_within_a_tenth_of_their_interval(database, checked, due, taken):
    with database.write() as connection:
        (watch_id,) = add_watches(connection, [{"url": "https://example.com/"}], None, NOW)
        times = {"checked_at": checked and NOW + checked * DAY, "due_at": NOW + due * DAY}
        assert pages.save_page(connection, replace(pages.seed_of(connection, watch_id), **times))
        assert bool(pages.tickets_nearly_due(connection, NOW)) is taken
        set_state(connection, watch_id, "paused")
        assert pages.tickets_nearly_due(connection, NOW) == pages.tickets_for_all(connection) == []
