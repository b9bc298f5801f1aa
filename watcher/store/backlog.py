"""The next pages for `run`, in a portion that is small however many are due."""

from __future__ import annotations

from sqlalchemy import Connection, bindparam, case, func, or_, select

from watcher.model.pages import CLOCK_SLACK, Ticket
from watcher.store.pages import TICKET_COLUMNS, WITH_ACTIVE_WATCH, checked_in_the_future
from watcher.store.schema import hosts, pages, watches

_NOW = bindparam("now", type_=pages.c.due_at.type)
_DUE = pages.c.due_at <= _NOW
_RESTING = select(hosts.c.name).where(
    hosts.c.name == pages.c.host,
    hosts.c.ready_at > bindparam("horizon"),
    hosts.c.paused_at < _NOW + CLOCK_SLACK,
)
_PRECEDENCE = case((pages.c.result == "deferred", 0), (pages.c.role == "seed", 1), else_=2)
_RANK = func.row_number().over(
    partition_by=pages.c.host,
    order_by=(_PRECEDENCE, pages.c.priority.desc(), func.coalesce(pages.c.checked_at, 0), pages.c.id),
)
_PORTION = (
    select(*TICKET_COLUMNS)
    .select_from(pages.join(watches, WITH_ACTIVE_WATCH))
    .where(~_RESTING.exists())
    .order_by(_RANK, pages.c.due_at, pages.c.id)
    .limit(bindparam("most"))
)
_ALL_DUE = _PORTION.where(or_(_DUE, checked_in_the_future(_NOW)))
_NEWLY_DUE = _PORTION.where(_DUE, pages.c.due_at >= bindparam("since"))


def portion(
    connection: Connection, now: float, horizon: float, most: int, since: float | None = None
) -> list[Ticket]:
    """Every host's best due page, then every host's second, and so on: no host can crowd out another.

    Hosts that rest beyond `horizon` are left out. With `since`, only pages that fell due after it count.
    """
    query = _ALL_DUE if since is None else _NEWLY_DUE
    rows = connection.execute(query, {"now": now, "horizon": horizon, "most": most, "since": since})
    return [Ticket.for_page(*row) for row in rows]
