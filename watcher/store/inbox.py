"""Events as people and programs page through them, and which of them have been read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select, true, update

from watcher.model.events import Event, EventType
from watcher.model.watch import Kind, Watch
from watcher.store.catalogue import tagged
from watcher.store.events import EVENT_ROWS, event_of
from watcher.store.pages import SHOWN_URL
from watcher.store.schema import events, pages, watches
from watcher.store.watches import of_kind


@dataclass(frozen=True, slots=True)
class Scope:
    tag: str | None = None
    kind: Kind | None = None
    types: tuple[EventType, ...] = ()
    watch_id: int | None = None
    since: float | None = None
    numbers: range | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """An event with its place in the store. Its edits are unpacked only by `event`."""

    number: int
    id: str
    type: EventType
    time: float
    summary: str
    unread: bool
    watch: Watch
    page_id: int
    url: str
    version: int | None
    since: int | None
    row: Row[Any] = field(repr=False)

    @property
    def event(self) -> Event:
        return event_of(self.row)


def entries(
    connection: Connection,
    scope: Scope,
    limit: int,
    *,
    unread: bool | None = None,
    before: int | None = None,
    after: int | None = None,
) -> list[Entry]:
    """Newest first; or, with `after`, oldest first."""
    conditions = _conditions(connection, scope)
    conditions += [] if before is None else [events.c.number < before]
    conditions += [] if after is None else [events.c.number > after]
    order = events.c.number.desc() if after is None else events.c.number.asc()
    numbers: list[int] = []
    for state in (True, False) if unread is None else (unread,):
        query = select(events.c.number).where(events.c.unread == state, *conditions)
        numbers += connection.scalars(query.order_by(order).limit(limit))
    chosen = sorted(numbers, reverse=after is None)[:limit]
    rows = connection.execute(EVENT_ROWS.where(events.c.number.in_(chosen)).order_by(order)).all()
    options = {row.watch_id: row.options for row in rows}
    owners = {watch_id: Watch.from_options(each, watch_id) for watch_id, each in options.items()}
    return [_entry(row, owners[row.watch_id]) for row in rows]


def get_entry(connection: Connection, event_id: str) -> Entry | None:
    row = connection.execute(EVENT_ROWS.where(events.c.id == event_id)).first()
    return None if row is None else _entry(row)


def newest_titles(connection: Connection, limit: int) -> dict[str, str]:
    query = select(SHOWN_URL, events.c.title).select_from(events.join(pages)).order_by(events.c.number.desc())
    return {url: title for url, title in reversed(connection.execute(query.limit(limit)).all()) if title}


def latest_entries(connection: Connection, watch_ids: list[int]) -> dict[int, Entry]:
    """Each of these watches' newest event."""
    newest = select(func.max(events.c.number)).join(pages).where(pages.c.watch_id.in_(watch_ids))
    numbers = connection.scalars(newest.group_by(pages.c.watch_id)).all()
    rows = connection.execute(EVENT_ROWS.where(events.c.number.in_(numbers)))
    return {row.watch_id: _entry(row) for row in rows}


def count_unread(connection: Connection, at_most: int) -> int:
    unread = select(events.c.number).where(events.c.unread == true()).limit(at_most)
    return connection.scalar(select(func.count()).select_from(unread.subquery())) or 0


def set_unread(connection: Connection, number: int, unread: bool) -> None:
    connection.execute(update(events).where(events.c.number == number).values(unread=unread))


def keep_unread(connection: Connection, numbers: Sequence[int]) -> None:
    connection.execute(update(events).where(events.c.number.in_(numbers)).values(unread=True))


def mark_read(connection: Connection, scope: Scope, up_to: int) -> int:
    """Mark events as read up to a number, since nobody has seen later ones. Returns how many."""
    chosen = events.c.unread == true(), events.c.number <= up_to, *_conditions(connection, scope)
    return connection.execute(update(events).where(*chosen).values(unread=False)).rowcount


def mark_these_read(connection: Connection, numbers: Sequence[int]) -> int:
    chosen = events.c.unread == true(), events.c.number.in_(numbers)
    return connection.execute(update(events).where(*chosen).values(unread=False)).rowcount


def _conditions(connection: Connection, scope: Scope) -> list[ColumnElement[bool]]:
    of_watch = [tagged(connection, scope.tag)] if scope.tag else []
    of_watch += [of_kind(scope.kind)] if scope.kind else []
    of_watch += [] if scope.watch_id is None else [watches.c.id == scope.watch_id]
    their_pages = select(pages.c.id).where(pages.c.watch_id.in_(select(watches.c.id).where(*of_watch)))
    conditions: list[ColumnElement[bool]] = [events.c.page_id.in_(their_pages)] if of_watch else []
    conditions += [events.c.type.in_(scope.types)] if scope.types else []
    if scope.numbers is not None:
        conditions.append(events.c.number.between(scope.numbers.start, scope.numbers.stop - 1))
    return conditions + ([] if scope.since is None else [events.c.time >= scope.since])


def _entry(row: Row[Any], watch: Watch | None = None) -> Entry:
    watch = watch or Watch.from_options(row.options, row.watch_id)
    described = row.number, row.id, row.type, row.time, row.summary, row.unread
    return Entry(*described, watch, row.page_id, row.url, row.version, row.since, row)
