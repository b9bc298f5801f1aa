"""What `list` and `status` show."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, func, select

from watcher.model.pages import SOURCES, Page, Result
from watcher.model.watch import StoredWatch
from watcher.store.pages import IDLE_STATES, pages_where
from watcher.store.schema import events, origins, pages, versions, watches
from watcher.store.site_lists import BROKEN
from watcher.store.watches import all_watches, get_watches

# Cron may come only once a day, so a page is late only when a whole day has passed over it.
OVERDUE_SECONDS = 25 * 3600.0
# Few watches are not active, so leaving those out costs far less than joining all the others.
_IDLE = watches.c.state.in_(IDLE_STATES)
_OF_ACTIVE = ~select(watches.c.id).where(watches.c.id == pages.c.watch_id, _IDLE).exists()


@dataclass(frozen=True, slots=True)
class Totals:
    results: dict[Result | None, int]  # pages of active watches, by their last result
    overdue: int
    last_check: float | None
    next_check: float | None
    versions: int
    events: int
    due: int


def totals(connection: Connection, now: float) -> Totals:
    page, count = pages.c, func.count()
    waiting = count.filter(page.due_at <= now), count.filter(page.due_at < now - OVERDUE_SECONDS)
    query = select(page.result, count, *waiting, func.max(page.checked_at), func.min(page.due_at))
    # Not `_OF_ACTIVE`: if one watch has all pages, PostgreSQL expects none to pass, and sorts on disk.
    joined = pages.outerjoin(watches, (watches.c.id == page.watch_id) & _IDLE)
    query = query.add_columns(watches.c.state).select_from(joined).group_by(page.result, watches.c.state)
    groups = [row[:-1] for row in connection.execute(query) if row.state is None]
    results, counts, due, late, checked, coming = zip(*groups, strict=True) if groups else [()] * 6
    stored, alerted = (
        connection.scalar(select(func.count()).select_from(t)) or 0 for t in (versions, events)
    )
    last_check, next_check = max(filter(None, checked), default=None), min(filter(None, coming), default=None)
    by_result = dict(zip(results, counts, strict=True))
    return Totals(by_result, sum(late), last_check, next_check, stored, alerted, sum(due))


def broken_sites(connection: Connection, limit: int) -> list[tuple[StoredWatch, int]]:
    """The active watches with failing pages beside their first, and how many. Those with the most lead."""
    query = select(pages.c.watch_id, func.count()).where(BROKEN, _OF_ACTIVE)
    query = query.group_by(pages.c.watch_id).order_by(func.count().desc(), pages.c.watch_id).limit(limit)
    counts = dict(connection.execute(query).all())
    return [(stored, counts[stored.id]) for stored in get_watches(connection, counts)]


def watches_with_seeds(connection: Connection, *, removed: bool = False) -> list[tuple[StoredWatch, Page]]:
    seeds = {page.watch_id: page for page in pages_where(connection, pages.c.role == "seed")}
    listed = (stored for stored in all_watches(connection) if removed or stored.state != "removed")
    return [(stored, seeds[stored.id]) for stored in listed if stored.id in seeds]


def next_check(connection: Connection, watch_id: int) -> float | None:
    due: float | None = connection.scalar(
        select(func.min(pages.c.due_at)).where(pages.c.watch_id == watch_id)
    )
    return due


def next_checks(connection: Connection) -> dict[int, float | None]:
    """When the first page of each active watch is due."""
    query = select(pages.c.watch_id, func.min(pages.c.due_at)).where(_OF_ACTIVE)
    return dict(connection.execute(query.group_by(pages.c.watch_id)).all())


def change_records(connection: Connection, watch_id: int) -> Iterable[tuple[float, float, float]]:
    """What the checks of each page have shown. Sitemaps and feeds only repeat the others' news."""
    query = select(pages.c.changes, pages.c.quiet_seconds, pages.c.changed_seconds)
    return connection.execute(query.where(pages.c.watch_id == watch_id, pages.c.role.not_in(SOURCES)))


def tally(connection: Connection, watch_id: int) -> Iterable[Row[Any]]:
    """A site's pages, counted by all that says how far each has come."""
    fetched = pages.c.version.is_not(None).label("fetched")
    groups = fetched, pages.c.result, pages.c.http, origins.c.parked, origins.c.dead_end
    query = select(*groups, func.count().label("pages")).select_from(pages.outerjoin(origins))
    own = pages.c.watch_id == watch_id, pages.c.role.not_in(SOURCES)
    return connection.execute(query.where(*own).group_by(*groups))
