"""Events: what was told, or is about to be."""

from __future__ import annotations

import uuid
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from watcher.model.events import MOST_EDITS, Event, Notice
from watcher.model.pages import Page
from watcher.store.packing import pack_edits, unpack_edits
from watcher.store.schema import events, outbox, pages, watches

EVENT_ROWS = select(events, pages.c.url, pages.c.watch_id, watches.c.options).select_from(
    events.join(pages).join(watches)
)


def add_event(
    connection: Connection, page: Page, notice: Notice, now: float, *, since: int | None, notify: bool
) -> int:
    """Store an event for the page's present revision and version; with `notify`, queue it too."""
    added = connection.execute(
        insert(events),
        {
            "id": str(uuid.uuid4()),
            "page_id": page.id,
            "revision": page.revision,
            "type": notice.type,
            "time": now,
            "version": page.version,
            "since": since if notice.edits else None,
            "summary": notice.summary,
            "edits": pack_edits(notice.edits[:MOST_EDITS]),
            "more_edits": max(0, len(notice.edits) - MOST_EDITS),
        },
    )
    assert added.inserted_primary_key
    number: int = added.inserted_primary_key[0]
    if notify:
        connection.execute(insert(outbox), {"event": number})
    return number


def event_of(row: Row[Any]) -> Event:
    """The event in one of EVENT_ROWS."""
    label = row.options.get("name") or row.options["url"]
    return Event(
        row.id, row.type, row.time, label, row.url, row.summary, unpack_edits(row.edits), row.more_edits
    )


def recent_events(connection: Connection, limit: int, watch_id: int | None = None) -> list[Event]:
    """Newest first."""
    query = EVENT_ROWS.order_by(events.c.number.desc()).limit(limit)
    if watch_id is not None:
        query = query.where(pages.c.watch_id == watch_id)
    return [event_of(row) for row in connection.execute(query)]
