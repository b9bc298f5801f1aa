"""What `list` and `status` show."""

from __future__ import annotations

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from watcher.model.pages import Result
from watcher.store.schema import events, pages, versions, watches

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
    stored, told = (connection.scalar(select(func.count()).select_from(t)) or 0 for t in (versions, events))
    return Totals(dict(connection.execute(by_result).all()), late, last_check, next_check, stored, told)
