"""What happened to a watch in a period."""

from __future__ import annotations

from collections.abc import Iterator

from sqlalchemy import Connection, func, select

from watcher.model.events import Edit
from watcher.model.pages import FAILED
from watcher.store.packing import unpack_edits
from watcher.store.schema import events, pages, versions


def versions_since(
    connection: Connection, since: float, watch_id: int | None
) -> Iterator[tuple[int, int, int, str, tuple[Edit, ...]]]:
    """The watch, page, number, result and edits of each version that brought any, oldest first."""
    query = (
        select(pages.c.watch_id, versions.c.page_id, versions.c.number, versions.c.result, versions.c.edits)
        .select_from(versions.join(pages))
        .where(versions.c.time >= since, versions.c.result.in_(("changed", "minor")))
        .where(~pages.c.url.startswith("spider:") | (pages.c.role == "item"))  # a run only sums up its items
        .order_by(versions.c.time, versions.c.id)
    )
    if watch_id is not None:
        query = query.where(pages.c.watch_id == watch_id)
    for row in connection.execute(query):
        yield row.watch_id, row.page_id, row.number, row.result, unpack_edits(row.edits)


def events_since(connection: Connection, since: float) -> Iterator[tuple[int, str, float, str]]:
    """The watch, type, time and summary of each event, oldest first."""
    query = (
        select(pages.c.watch_id, events.c.type, events.c.time, events.c.summary)
        .select_from(events.join(pages))
        .where(events.c.time >= since)
        .order_by(events.c.number)
    )
    for row in connection.execute(query):
        yield row.watch_id, row.type, row.time, row.summary


def failing_now(connection: Connection) -> Iterator[tuple[int, str, int]]:
    """The watch, reason and number of the pages whose last check got nothing usable."""
    query = (
        select(pages.c.watch_id, pages.c.result, pages.c.reason, func.count())
        .where(pages.c.result.in_(FAILED))
        # A discovered link that never worked is no failure of the watch.
        .where((pages.c.role == "seed") | pages.c.version.is_not(None))
        .group_by(pages.c.watch_id, pages.c.result, pages.c.reason)
    )
    for watch_id, result, reason, count in connection.execute(query):
        yield watch_id, reason or result, count
