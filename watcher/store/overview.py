"""What `list` and `status` show."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from watcher.model.pages import Page, Result
from watcher.store.pages import PAGE_COLUMNS, page_of
from watcher.store.schema import events, pages, versions, watches
from watcher.store.watches import StoredWatch

_OF_ACTIVE = pages.join(watches, (pages.c.watch_id == watches.c.id) & (watches.c.state == "active"))


@dataclass(frozen=True, slots=True)
class Totals:
    results: dict[Result | None, int]  # pages of active watches, by their last result
    overdue: int
    last_check: float | None
    next_check: float | None
    versions: int
    events: int


def watches_with_seeds(
    connection: Connection, *, removed: bool = False
) -> Iterator[tuple[StoredWatch, Page]]:
    described = [watches.c[name] for name in ("address", "options", "additions", "origin", "state", "muted")]
    query = (
        select(*PAGE_COLUMNS, *described).join(watches).where(pages.c.role == "seed").order_by(watches.c.id)
    )
    for row in connection.execute(query if removed else query.where(watches.c.state != "removed")):
        yield StoredWatch(row.watch_id, *row[len(PAGE_COLUMNS) :]), page_of(row)


def next_checks(connection: Connection) -> dict[int, float | None]:
    """When the first page of each active watch is due."""
    query = select(pages.c.watch_id, func.min(pages.c.due_at)).select_from(_OF_ACTIVE)
    return dict(connection.execute(query.group_by(pages.c.watch_id)).all())


def totals(connection: Connection, overdue_before: float) -> Totals:
    by_result = select(pages.c.result, func.count()).select_from(_OF_ACTIVE).group_by(pages.c.result)
    overdue = func.count().filter(pages.c.due_at < overdue_before)
    times = select(overdue, func.max(pages.c.checked_at), func.min(pages.c.due_at)).select_from(_OF_ACTIVE)
    late, last_check, next_check = connection.execute(times).one()
    stored, told = (connection.scalar(select(func.count()).select_from(t)) or 0 for t in (versions, events))
    return Totals(dict(connection.execute(by_result).all()), late, last_check, next_check, stored, told)
