"""Events on their way to channels.

An event is routed once, into a row for each of its channels. That row is `held` until the channel's
`digest_at`, then `due`, and `done` when it was delivered or dropped. The event leaves the outbox when all its
rows are done.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, false, func, insert, select, true, update

from watcher.batches import batches
from watcher.model.alerts import Alert
from watcher.model.events import Event
from watcher.model.watch import Watch
from watcher.store.events import EVENT_ROWS, event_of
from watcher.store.schema import channels, deliveries, events, judgements, outbox, pages, watches

_WAITS = deliveries.c.state.in_(("held", "due"))


@dataclass(frozen=True, slots=True)
class Queued:
    number: int
    event: Event


@dataclass(frozen=True, slots=True)
class Lane:
    """A channel's due alerts that the same recipients have got already; for most channels, nobody."""

    channel: str
    served: str = ""

    @property
    def rows(self) -> ColumnElement[bool]:
        own = deliveries.c
        return (own.channel == self.channel) & (own.state == "due") & (own.served == self.served)


def failing(connection: Connection) -> dict[str, str]:
    """The errors of the channels in use that refused their last digest."""
    fails = channels.c.error.is_not(None), ~channels.c.taken_out
    return dict(connection.execute(select(channels.c.channel, channels.c.error).where(*fails)).all())


def stranded(connection: Connection) -> list[tuple[str, int]]:
    """The name of each channel that was taken out, and how many alerts wait for it."""
    query = select(channels.c.name, func.count()).join(deliveries, deliveries.c.channel == channels.c.channel)
    rows = connection.execute(query.where(channels.c.taken_out, _WAITS).group_by(channels.c.channel))
    return [(name, count) for name, count in rows]


def count_queued(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(outbox)) or 0


def count_waiting(connection: Connection) -> dict[str, int]:
    """How many alerts wait for each channel that has a row, even if all are done."""
    query = select(deliveries.c.channel, func.count().filter(_WAITS)).group_by(deliveries.c.channel)
    return dict(connection.execute(query).all())


def load(connection: Connection, numbers: Sequence[int]) -> Iterator[Queued]:
    """The events of these numbers that still exist, each unpacked when it is taken."""
    query = EVENT_ROWS.add_columns(judgements.c.summary.label("model_summary")).outerjoin(judgements)
    for batch in batches(numbers):
        for row in connection.execute(
            query.where(events.c.number.in_(batch)).order_by(events.c.number)
        ).all():
            yield Queued(row.number, _alert_of(row))


def _alert_of(row: Row[Any]) -> Event:
    event = event_of(row)
    if not row.model_summary:
        return event
    return Alert(**{f.name: getattr(event, f.name) for f in fields(event)}, model_summary=row.model_summary)


def unrouted(connection: Connection) -> dict[int, Watch]:
    return _with_watches(connection, select(outbox.c.event).where(outbox.c.routed == false()))


def waiting(connection: Connection, channel: str) -> dict[int, Watch]:
    return _with_watches(
        connection, select(deliveries.c.event).where(deliveries.c.channel == channel, _WAITS)
    )


def _with_watches(connection: Connection, numbers: Any) -> dict[int, Watch]:
    query = select(events.c.number, pages.c.watch_id).join(pages).where(events.c.number.in_(numbers))
    owners = dict(connection.execute(query.order_by(events.c.number)).all())
    found = {
        row.id: Watch.from_options(row.options, row.id)
        for batch in batches(set(owners.values()))
        for row in connection.execute(select(watches.c.id, watches.c.options).where(watches.c.id.in_(batch)))
    }
    return {number: found[watch_id] for number, watch_id in owners.items() if watch_id in found}


def route(connection: Connection, routes: dict[int, list[str]], *, for_good: bool) -> None:
    """Gives each event a row for each channel that has none. Unless `for_good`, it can be routed again."""
    for batch in batches(routes):
        # An event may have been purged meanwhile.
        queued = connection.scalars(select(outbox.c.event).where(outbox.c.event.in_(batch))).all()
        known = select(deliveries.c.event, deliveries.c.channel).where(deliveries.c.event.in_(batch))
        new = {(n, channel) for n in queued for channel in routes[n]} - {
            *map(tuple, connection.execute(known))
        }
        if new:
            connection.execute(
                insert(deliveries), [{"event": n, "channel": c, "state": "held"} for n, c in new]
            )
        if for_good:
            connection.execute(update(outbox).where(outbox.c.event.in_(batch)).values(routed=True))
            _sweep(connection, batch)


def hand_over(connection: Connection, old: str, new: str, numbers: Collection[int]) -> None:
    """An edited address takes over these waiting alerts, and the record of what the old one has got."""
    rows = update(deliveries).where(deliveries.c.channel == old).values(channel=new)
    connection.execute(rows.where(deliveries.c.state == "done"))
    for batch in batches(numbers):
        connection.execute(rows.where(deliveries.c.event.in_(batch)))


def channels_with(connection: Connection, state: str, among: Iterable[str]) -> set[str]:
    """The channels that have a delivery in this state. Each costs one look-up, whatever its backlog."""
    one = select(deliveries.c.event).where(deliveries.c.state == state).limit(1)
    return {key for key in among if connection.scalar(one.where(deliveries.c.channel == key))}


def release(connection: Connection, channel: str) -> None:
    held = deliveries.c.channel == channel, deliveries.c.state == "held"
    connection.execute(update(deliveries).where(*held).values(state="due"))


def lanes(connection: Connection, channel: str) -> list[Lane]:
    """A channel's lanes. Those that some recipients have got come first, since they are older."""
    query = select(deliveries.c.served).where(deliveries.c.channel == channel, deliveries.c.state == "due")
    return [Lane(channel, served) for served in sorted(connection.scalars(query.distinct()), reverse=True)]


def tried_part(connection: Connection, lane: Lane, *, newest: bool = False) -> list[int]:
    """The events that were last tried together."""
    part = connection.scalar(select((func.max if newest else func.min)(deliveries.c.part)).where(lane.rows))
    return [] if part is None else _numbers(connection, lane.rows & (deliveries.c.part == part))


def untried(connection: Connection, lane: Lane) -> list[int]:
    return _numbers(connection, lane.rows & deliveries.c.part.is_(None))


def _numbers(connection: Connection, which: ColumnElement[bool]) -> list[int]:
    return list(connection.scalars(select(deliveries.c.event).where(which).order_by(deliveries.c.event)))


def change(connection: Connection, channel: str, numbers: Collection[int], **values: object) -> None:
    for batch in batches(numbers):
        own = deliveries.c.channel == channel, deliveries.c.event.in_(batch)
        connection.execute(update(deliveries).where(*own).values(**values))


def finish(connection: Connection, channel: str, numbers: Collection[int]) -> None:
    """Mark alerts as done for a channel: delivered, or dropped by a person."""
    change(connection, channel, numbers, state="done")
    for batch in batches(numbers):
        _sweep(connection, batch)


def _sweep(connection: Connection, numbers: Sequence[int]) -> None:
    """Take these events out of the outbox if they are routed and no channel waits for them."""
    owed = select(deliveries.c.event).where(deliveries.c.event == outbox.c.event, _WAITS).exists()
    connection.execute(delete(outbox).where(outbox.c.event.in_(numbers), outbox.c.routed.is_(true()), ~owed))


def unqueue(connection: Connection, numbers: Collection[int]) -> None:
    for batch in batches(numbers):
        connection.execute(delete(outbox).where(outbox.c.event.in_(batch)))
