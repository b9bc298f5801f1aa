"""What a language model has said of events."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from watcher.store import outbox
from watcher.store.facts import get_fact, set_fact
from watcher.store.schema import events, judgements


class Judgement(NamedTuple):
    summary: str | None
    aside: str | None  # why the event was not sent


def is_judged(connection: Connection, number: int) -> bool:
    return bool(of_events(connection, [number]))


def of_events(connection: Connection, numbers: Collection[int]) -> dict[int, Judgement]:
    rows = connection.execute(select(judgements).where(judgements.c.event.in_(numbers)))
    return {row.event: Judgement(row.summary, row.aside) for row in rows}


def answer_to(connection: Connection, question: str) -> Judgement | None:
    row = connection.execute(select(judgements).where(judgements.c.question == question).limit(1)).first()
    return None if row is None else Judgement(row.summary, row.aside)


def add(connection: Connection, number: int, question: str, judgement: Judgement) -> None:
    if not connection.scalar(select(events.c.number).where(events.c.number == number)):  # purged meanwhile
        return
    connection.execute(insert(judgements), {"event": number, "question": question, **judgement._asdict()})
    if judgement.aside:
        connection.execute(update(events).where(events.c.number == number).values(unread=False))
        outbox.unqueue(connection, [number])


def count_call(connection: Connection, day: str) -> int:
    """Counts one more, and returns that day's number."""
    last_day, _, calls = (get_fact(connection, "model calls") or "").partition(" ")
    count = int(calls) + 1 if last_day == day else 1
    set_fact(connection, "model calls", f"{day} {count}")
    return count
