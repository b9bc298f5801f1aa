"""The state of things, and whether it is healthy."""

from __future__ import annotations

import time
from dataclasses import dataclass

from watcher.actions import locks
from watcher.actions.workspace import Workspace
from watcher.model.pages import Host
from watcher.store import hosts, outbox, overview, watches
from watcher.store.overview import Totals
from watcher.store.watches import WatchState

# Cron may come only once a day, so a page is late only when a whole day has passed over it.
OVERDUE_SECONDS = 25 * 3600.0


@dataclass(frozen=True, slots=True)
class Status:
    running: bool
    watches: dict[WatchState, int]
    totals: Totals
    hosts: list[Host]  # blocked or resting
    undelivered: int  # events
    channel_errors: list[str]

    @property
    def problems(self) -> list[str]:
        """Faults of watcher's own. A failing page is a result, not one of these."""
        late = [f"{self.totals.overdue} pages are overdue: is cron or `watcher run` working?"]
        return (late if self.totals.overdue else []) + self.channel_errors


def status(workspace: Workspace) -> Status:
    now = time.time()
    with workspace.database.read() as connection:
        return Status(
            locks.is_taken(workspace, "run"),
            watches.count_watches(connection),
            overview.totals(connection, now - OVERDUE_SECONDS),
            hosts.restricted_hosts(connection, now),
            outbox.count_queued(connection),
            [channel.error for channel in outbox.failing(connection).values()],
        )
