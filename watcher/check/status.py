"""The state of things, and whether it is healthy."""

from __future__ import annotations

import socket
import time
from dataclasses import asdict, dataclass
from typing import Any

from watcher import locks
from watcher.check.rates import site_changes_a_day
from watcher.errors import StoreError
from watcher.frontier.shared.view import Fleet, look_at_fleet
from watcher.model.events import iso_time
from watcher.model.pages import Host
from watcher.model.watch import WatchState
from watcher.notify.roster import stranded
from watcher.sites.coverage import Coverage, coverage
from watcher.store import hosts, outbox, overview, watches
from watcher.store.overview import Totals
from watcher.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Status:
    running: bool
    watches: dict[WatchState, int]
    totals: Totals
    hosts: list[Host]  # blocked or resting
    undelivered: int  # events
    channel_errors: list[str]
    stranded: list[str]  # about alerts that wait for channels that were taken out
    fleet: Fleet | None  # None without Redis, and while it is away
    redis_error: str | None

    @property
    def problems(self) -> list[str]:
        """Faults of watcher's own. A failing page is a result, not one of these."""
        found = [self.redis_error] if self.redis_error else []
        if (fleet := self.fleet) and not fleet.workers:
            if fleet.lapsed:
                found.append(f"No worker is alive; these went silent: {', '.join(fleet.lapsed)}.")
            elif fleet.queued:
                found.append(f"No worker is alive, and pages are queued: {fleet.queued:,}.")
        if late := self.totals.overdue:
            pages = "1 page is" if late == 1 else f"{late:,} pages are"
            found.append(f"{pages} overdue: is cron or `watcher run` working?")
        return found + self.channel_errors + self.stranded

    def as_json(self) -> dict[str, Any]:
        totals, fleet = self.totals, self.fleet
        return {
            "healthy": not self.problems,
            "problems": self.problems,
            "running": self.running,
            "workers": [asdict(worker) for worker in fleet.workers] if fleet else [],
            "queued": fleet.queued if fleet else None,
            "watches": self.watches,
            "pages": {result or "unchecked": count for result, count in totals.results.items()},
            "due": totals.due,
            "overdue": totals.overdue,
            "last_check": totals.last_check and iso_time(totals.last_check),
            "next_check": totals.next_check and iso_time(totals.next_check),
            "versions": totals.versions,
            "events": totals.events,
            "undelivered": self.undelivered,
            "blocked_hosts": [host.name for host in self.hosts if host.blocked],
            "resting_hosts": {host.name: iso_time(host.ready_at) for host in self.hosts if not host.blocked},
        }


@dataclass(frozen=True, slots=True)
class SiteStatus:
    watch: str
    coverage: Coverage
    changes_a_day: float | None
    next_check: float | None

    def as_json(self) -> dict[str, Any]:
        return {
            "watch": self.watch,
            "coverage": self.coverage.as_json(),
            "changes_a_day": self.changes_a_day,
            "next_check": self.next_check and iso_time(self.next_check),
        }


def status(workspace: Workspace) -> Status:
    now, fleet, redis_error = time.time(), None, None
    try:
        fleet = _fleet(workspace)
    except StoreError as error:
        redis_error = str(error)
    with workspace.database.read() as connection:
        return Status(
            any(worker.forever for worker in fleet.workers) if fleet else locks.is_taken(workspace, "run"),
            watches.count_watches(connection),
            overview.totals(connection, now),
            hosts.restricted_hosts(connection, now),
            outbox.count_queued(connection),
            list(outbox.failing(connection).values()),
            [stranded(name, count) for name, count in outbox.stranded(connection)],
            fleet,
            redis_error,
        )


def site_statuses(workspace: Workspace) -> list[SiteStatus]:
    """The status of each active site. It is not part of `status`, since it counts all their pages."""
    with workspace.database.read() as connection:
        return [
            SiteStatus(
                site.watch.label,
                coverage(connection, site.id),
                site_changes_a_day(connection, site.id),
                overview.next_check(connection, site.id),
            )
            for site in watches.watches_of_kind(connection, "site")
            if site.state == "active"
        ]


def works_here(workspace: Workspace) -> bool:
    """Whether a `watcher run` is alive on this machine."""
    if fleet := _fleet(workspace):
        return any(worker.forever and worker.machine == socket.gethostname() for worker in fleet.workers)
    return locks.is_taken(workspace, "run")


def _fleet(workspace: Workspace) -> Fleet | None:
    if workspace.redis is None:
        return None
    return look_at_fleet(workspace.redis)
