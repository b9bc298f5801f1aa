"""What each `quiet` rule has silenced."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from watcher.model.events import Edit
from watcher.noise.rules.rule import silenced_texts
from watcher.store.database import upsert
from watcher.store.schema import pages, silences

_MOST_DIGESTS = 50  # a rule that follows a text silences a few sentences at once


class Tally(NamedTuple):
    edits: int
    time: float  # of the last
    page_id: int  # of the last, or that on which the rule was made


def record(connection: Connection, page_id: int, edits: Sequence[Edit], time: float) -> None:
    counts = Counter(edit.ignored for edit in edits)
    for reason, digests in silenced_texts(edits).items():
        latest = {"time": time, "digests": sorted(digests)[:_MOST_DIGESTS]}
        row = upsert(connection, silences).values(
            page_id=page_id, reason=reason, edits=counts[reason], **latest
        )
        more = latest | {"edits": silences.c.edits + counts[reason]}
        connection.execute(row.on_conflict_do_update(index_elements=["page_id", "reason"], set_=more))


def note_origin(connection: Connection, page_id: int, reason: str) -> None:
    """A new rule follows the text that it was made from, whatever one of that name did before."""
    row = upsert(connection, silences).values(page_id=page_id, reason=reason, edits=0, time=0.0, digests=[])
    connection.execute(row.on_conflict_do_update(index_elements=["page_id", "reason"], set_={"digests": []}))


def last_silenced(connection: Connection, page_id: int) -> dict[str, list[int]]:
    query = select(silences.c.reason, silences.c.digests).where(silences.c.page_id == page_id)
    return {row.reason: row.digests for row in connection.execute(query)}


def tallies(connection: Connection, watch_id: int) -> dict[str, Tally]:
    """By each rule's reason."""
    total = func.sum(silences.c.edits).over(partition_by=silences.c.reason)
    rank = func.row_number().over(partition_by=silences.c.reason, order_by=silences.c.time.desc())
    rows = (
        select(
            silences.c.reason, total.label("total"), silences.c.time, silences.c.page_id, rank.label("rank")
        )
        .join(pages)
        .where(pages.c.watch_id == watch_id)
        .subquery()
    )
    found = connection.execute(select(rows).where(rows.c.rank == 1))
    return {row.reason: Tally(int(row.total), row.time, row.page_id) for row in found}
