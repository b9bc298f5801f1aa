"""How often pages change, as their own checks suggest."""

from __future__ import annotations

from sqlalchemy import Connection

from watcher.check.revisits import DAY, Record, own_rate
from watcher.model.pages import Page
from watcher.store.overview import change_records


def record_of(page: Page) -> Record:
    return Record(page.changes, page.quiet_seconds, page.changed_seconds)


def changes_a_day(page: Page) -> float | None:
    """None until the checks span an hour."""
    return _daily(record_of(page))


def site_changes_a_day(connection: Connection, watch_id: int) -> float | None:
    """The sum over a watch's pages."""
    rates = [_daily(Record(*row)) for row in change_records(connection, watch_id)]
    return sum(filter(None, rates), 0.0) if any(rate is not None for rate in rates) else None


def rate_in_words(a_day: float | None) -> str:
    if not a_day:
        return "" if a_day is None else "never so far"
    if a_day >= 1.5:
        return f"{a_day:,.0f} a day"
    return "daily" if a_day > 2 / 3 else f"every {1 / a_day:,.0f} days"


def _daily(record: Record) -> float | None:
    watched = record.quiet_seconds + record.changed_seconds
    return own_rate(record) * DAY if watched >= 3600 else None
