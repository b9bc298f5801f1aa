"""Reading a history of any size, a little at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Row, func, select

from watcher.model.pages import SOURCES
from watcher.model.watch import Watch
from watcher.store.events import EVENT_ROWS
from watcher.store.pages import IS_LAST_VERSION, SHOWN_URL
from watcher.store.schema import events, origins, pages, versions

_BATCH = 200


def event_rows(connection: Connection, since: float) -> Iterator[Row[Any]]:
    """The events since a time, oldest first."""
    query, last = EVENT_ROWS.where(events.c.time >= since).order_by(events.c.number).limit(_BATCH), 0
    while rows := connection.execute(query.where(events.c.number > last)).all():
        yield from rows
        last = rows[-1].number


def content_pages(connection: Connection, watch: Watch) -> list[Row[Any]]:
    """The pages that are still watched and have content of their own, each with its newest version."""
    columns = (
        pages.c.id,
        SHOWN_URL.label("url"),
        pages.c.key,
        versions.c.number,
        versions.c.time,
        versions.c.result,
    )
    query = select(*columns).select_from(
        pages.join(versions, IS_LAST_VERSION).outerjoin(origins, origins.c.page_id == pages.c.id)
    )
    is_content = (
        pages.c.role == "item" if watch.kind == "spider" else pages.c.role.not_in(SOURCES),
        func.coalesce(pages.c.result, "") != "removed",
        origins.c.alias_of.is_(None),
        origins.c.parked.is_(None),
    )
    return list(
        connection.execute(query.where(pages.c.watch_id == watch.id, *is_content).order_by(pages.c.id))
    )
