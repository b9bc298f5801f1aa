"""Reading a history of any size, a little at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Row

from watcher.store.events import EVENT_ROWS
from watcher.store.schema import events

_BATCH = 200


def event_rows(connection: Connection, since: float) -> Iterator[Row[Any]]:
    """Oldest first."""
    query, last = EVENT_ROWS.where(events.c.time >= since).order_by(events.c.number).limit(_BATCH), 0
    while rows := connection.execute(query.where(events.c.number > last)).all():
        yield from rows
        last = rows[-1].number
