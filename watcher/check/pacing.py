"""Each page's rate of change, and when it is due again."""

from __future__ import annotations

from dataclasses import dataclass, replace

from watcher.check import revisits
from watcher.check.rates import record_of
from watcher.check.revisits import DAY, Bounds, Pace, Record
from watcher.config.settings import Settings
from watcher.model.pages import GONE, Page, is_site
from watcher.model.watch import Watch
from watcher.sites.priority import for_changes
from watcher.store.sites import revisit_records
from watcher.times import due_again, is_auto, is_cron, seconds
from watcher.workspace import Workspace

_SAMPLE = 1000
_REFITS = 7  # in the time that the budget allows for one fetch of each page


def learn(before: Page, after: Page, now: float, *, found_news: bool = False) -> Page:
    """Add a check to the page's record. For a list, new pages count as changes, alerted or not."""
    if after.succeeded_at == before.succeeded_at or before.succeeded_at is None:
        return after
    changed = after.result == "changed" or found_news
    record = revisits.observe(record_of(before), now - before.succeeded_at, changed)
    return replace(
        after,
        changes=record.changes,
        quiet_seconds=record.quiet_seconds,
        changed_seconds=record.changed_seconds,
        changed_at=now if changed else after.changed_at,
        priority=after.priority + for_changes(record.changes) - for_changes(before.changes),
    )


@dataclass(slots=True)
class _Fit:
    pace: Pace
    time: float
    pages: int
    arrivals: int = 0  # pages that were first checked since

    def is_stale(self, bounds: Bounds, now: float) -> bool:
        # A first crawl soon outgrows its fit, and few pages are allowed more fetches each than many.
        outgrown = self.pages < min(self.arrivals, _SAMPLE // 2)
        return outgrown or abs(now - self.time) > bounds.usual / _REFITS or self.pace.bounds != bounds


class Pacing:
    def __init__(self) -> None:
        self._fits: dict[int | None, _Fit] = {}  # by site or spider; single pages share the one at None

    def due_at(self, workspace: Workspace, watch: Watch, page: Page, now: float, *, fixed: bool) -> float:
        """The next due time. Without an `every`, a `fixed` page takes the default and others learn theirs."""
        every = watch.every or (workspace.settings.every if fixed else "auto")
        if not is_auto(every):
            return due_again(every, page.failures, now)
        bounds = _bounds(workspace.settings)
        if page.version is None or page.result == "removed":
            gone = page.role != "seed" and (
                page.result == "removed" or page.http in GONE or page.result == "blocked"
            )
            wait = revisits.retry_interval(page.failures, gone, bounds)
            return now + (min(wait, bounds.usual) if page.role == "seed" else wait)
        if page.failures:  # sooner at first, to report a failing page in time, and then ever more seldom
            return now + revisits.retry_interval(page.failures + 1, False, bounds)
        return now + self.interval(workspace, watch, record_of(page), now)

    def interval(self, workspace: Workspace, watch: Watch, record: Record, now: float) -> float:
        """The wait of `auto` for one of the watch's pages."""
        pool, bounds = (
            watch.id if is_site(watch) or watch.kind == "spider" else None,
            _bounds(workspace.settings),
        )
        fit = self._fits.get(pool)
        if fit is None or fit.is_stale(bounds, now):
            with workspace.database.read() as connection:
                rows = revisit_records(connection, watch, workspace.settings.every, _SAMPLE)
            pace = revisits.fit_pace([Record(*row) for row in rows], bounds)
            fit = self._fits[pool] = _Fit(pace, now, len(rows))
        fit.arrivals += record == Record()
        return revisits.interval(record, fit.pace)


def _bounds(settings: Settings) -> Bounds:
    usual = DAY if is_auto(settings.every) or is_cron(settings.every) else seconds(settings.every)
    return Bounds(usual, settings.min_interval, settings.max_interval)
