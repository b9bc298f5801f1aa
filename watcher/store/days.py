"""The days on which a page was checked with success."""

from datetime import date, timedelta

from sqlalchemy import Connection, bindparam, select, update

from watcher.store.database import put
from watcher.store.schema import checked_days as days

_DAY = 86400
_EXTEND = update(days).where(days.c.page_id == bindparam("page"), days.c.last == bindparam("yesterday"))


def note_day(connection: Connection, page_id: int, before: float | None, now: float) -> None:
    """Record today as checked. `before` is the last success; a second one in a day writes nothing."""
    today = int(now // _DAY)
    if before is not None and before // _DAY == today:
        return
    if (
        before is None
        or not connection.execute(_EXTEND, {"page": page_id, "yesterday": today - 1, "last": today}).rowcount
    ):
        put(connection, days, page_id=page_id, first=today, last=today)


def checked_days(connection: Connection, page_id: int) -> list[tuple[date, date]]:
    """The first and last day of each unbroken run, in UTC."""
    rows = connection.execute(
        select(days.c.first, days.c.last).where(days.c.page_id == page_id).order_by(days.c.first)
    )
    return [(_date(first), _date(last)) for first, last in rows]


def _date(day: int) -> date:
    return date(1970, 1, 1) + timedelta(days=day)
