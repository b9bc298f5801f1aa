"""Events: what has alerted, or is about to."""

from __future__ import annotations

import uuid
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, func, insert, select

from watcher.model.events import MOST_EDITS, Event, Notice
from watcher.model.pages import Page
from watcher.model.watch import Watch
from watcher.store.packing import pack_edits, unpack_edits
from watcher.store.pages import SHOWN_URL
from watcher.store.schema import events, outbox, pages, watches

EVENT_ROWS = select(
    events, SHOWN_URL.label("url"), pages.c.key, pages.c.watch_id, watches.c.options
).select_from(events.join(pages).join(watches))
_DETAILS = "item", "title", "text", "moved_from"
_ADD = insert(events).returning(events.c.number)
_QUEUE = insert(outbox)


def add_event(
    connection: Connection,
    watch: Watch,
    page: Page,
    notice: Notice,
    now: float,
    *,
    since: int | None,
    notify: bool,
) -> Event:
    """Store an event for the page's present revision and version; with `notify`, queue it too."""
    edits, more = notice.edits[:MOST_EDITS], max(0, len(notice.edits) - MOST_EDITS)
    event = Event(
        str(uuid.uuid4()),
        notice.type,
        now,
        watch.label,
        page.url,
        notice.summary,
        edits,
        more,
        page.key,
        notice.item,
        notice.title,
        notice.text,
        notice.moved_from,
    )
    row = {name: getattr(event, name) for name in ("id", "type", "time", "summary", "more_edits", *_DETAILS)}
    row |= {"page_id": page.id, "revision": page.revision, "version": page.version, "code": notice.code}
    row |= {"since": since if edits or notice.item else None, "edits": pack_edits(edits)}
    number = connection.scalar(_ADD, row)
    if notify:
        connection.execute(_QUEUE, {"event": number})
    return _at_its_address(event)


def _at_its_address(event: Event) -> Event:
    """A move's event with the address that it led to, since the page may have moved again."""
    return replace(event, url=event.text or event.url, text=None) if event.type == "page.moved" else event


def event_of(row: Row[Any]) -> Event:
    """The event in one of EVENT_ROWS."""
    label = row.options.get("name") or row.options["url"]
    edits = unpack_edits(row.edits)
    details = (getattr(row, name) for name in _DETAILS)
    return _at_its_address(
        Event(
            row.id, row.type, row.time, label, row.url, row.summary, edits, row.more_edits, row.key, *details
        )
    )


def recent_events(connection: Connection, limit: int, page: Page | None = None) -> list[Event]:
    """Newest first: those of the page's whole watch, but of an item only its own."""
    query = EVENT_ROWS.order_by(events.c.number.desc()).limit(limit)
    if page is not None:
        query = query.where(
            pages.c.id == page.id if page.role == "item" else pages.c.watch_id == page.watch_id
        )
    return [event_of(row) for row in connection.execute(query)]


def count_item_events(connection: Connection, watch_id: int, since: float) -> dict[str, int]:
    """How many events of each type a spider's items have had since then."""
    own = pages.c.watch_id == watch_id, events.c.type.startswith("item."), events.c.time > since
    query = select(events.c.type, func.count()).join(pages).where(*own).group_by(events.c.type)
    return dict(connection.execute(query).all())
