"""Events on their way to channels, and each channel's retry state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from watcher.model.events import Event
from watcher.model.watch import Watch
from watcher.store.database import put
from watcher.store.events import EVENT_ROWS, event_of
from watcher.store.schema import deliveries, events, failing_channels, outbox


@dataclass(frozen=True, slots=True)
class Queued:
    number: int
    event: Event
    watch: Watch
    delivered_to: Collection[str]


@dataclass(frozen=True, slots=True)
class FailingChannel:
    channel: str
    failures: int
    retry_at: float
    error: str


def count_queued(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(outbox)) or 0


def queued_events(connection: Connection) -> list[Queued]:
    delivered: dict[int, set[str]] = defaultdict(set)
    for number, channel in connection.execute(select(deliveries)):
        delivered[number].add(channel)
    rows = connection.execute(EVENT_ROWS.where(events.c.number.in_(select(outbox))).order_by(events.c.number))
    return [
        Queued(
            row.number, event_of(row), Watch.from_options(row.options, row.watch_id), delivered[row.number]
        )
        for row in rows
    ]


def mark_delivered(connection: Connection, channel: str, numbers: Iterable[int]) -> None:
    # An event may have been purged while it was being sent.
    still_queued = set(connection.scalars(select(outbox))).intersection(numbers)
    if still_queued:
        connection.execute(insert(deliveries), [{"event": n, "channel": channel} for n in still_queued])


def unqueue(connection: Connection, numbers: Collection[int]) -> None:
    if numbers:
        statement = delete(outbox).where(outbox.c.event == bindparam("number"))
        connection.execute(statement, [{"number": number} for number in numbers])


def failing(connection: Connection) -> dict[str, FailingChannel]:
    return {row.channel: FailingChannel(*row) for row in connection.execute(select(failing_channels))}


def set_failing(connection: Connection, current: Iterable[FailingChannel]) -> None:
    connection.execute(delete(failing_channels))
    for channel in current:
        put(connection, failing_channels, **asdict(channel))
