"""What `list` and `status` show."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, func, select

from watcher.model.pages import SOURCES, Page, Result
from watcher.model.watch import StoredWatch
from watcher.store.pages import pages_where
from watcher.store.schema import events, origins, pages, versions, watches
from watcher.store.site_lists import BROKEN
from watcher.store.watches import all_watches, get_watch

_OF_ACTIVE = pages.join(watches, (pages.c.watch_id == watches.c.id) & (watches.c.state == "active"))


@dataclass(frozen=True, slots=True)
class Totals:
    results: dict[Result | None, int]  # pages of active watches, by their last result
    overdue: int
    last_check: float | None
    next_check: float | None
    versions: int
    events: int


def totals(connection: Connection, overdue_before: float) -> Totals:
    by_result = select(pages.c.result, func.count()).select_from(_OF_ACTIVE).group_by(pages.c.result)
    overdue = func.count().filter(pages.c.due_at < overdue_before)
    times = select(overdue, func.max(pages.c.checked_at), func.min(pages.c.due_at)).select_from(_OF_ACTIVE)
    late, last_check, next_check = connection.execute(times).one()
    stored, alerted = (
        connection.scalar(select(func.count()).select_from(t)) or 0 for t in (versions, events)
    )
    return Totals(dict(connection.execute(by_result).all()), late, last_check, next_check, stored, alerted)


def broken_sites(connection: Connection, limit: int) -> list[tuple[StoredWatch, int]]:
    """The active watches with failing pages beside their first, and how many. Those with the most lead."""
    query = select(pages.c.watch_id, func.count()).select_from(_OF_ACTIVE).where(BROKEN)
    query = query.group_by(pages.c.watch_id).order_by(func.count().desc(), pages.c.watch_id).limit(limit)
    counts = connection.execute(query).all()
    return [(stored, count) for id, count in counts if (stored := get_watch(connection, id))]


def watches_with_seeds(connection: Connection, *, removed: bool = False) -> list[tuple[StoredWatch, Page]]:
    seeds = {page.watch_id: page for page in pages_where(connection, pages.c.role == "seed")}
    listed = (stored for stored in all_watches(connection) if removed or stored.state != "removed")
    return [(stored, seeds[stored.id]) for stored in listed if stored.id in seeds]


def next_checks(connection: Connection) -> dict[int, float | None]:
    """When the first page of each active watch is due."""
    query = select(pages.c.watch_id, func.min(pages.c.due_at)).select_from(_OF_ACTIVE)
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
