"""What each `quiet` rule has silenced."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from watcher.diff.reasons import Reason
from watcher.model.events import Edit
from watcher.noise.rules.rule import digests, followed, is_narrow, name_of, parse_rule
from watcher.store.database import upsert
from watcher.store.schema import pages, silences

_OF_PAGE = select(silences.c.reason, silences.c.digests).where(silences.c.page_id == bindparam("page"))


class Tally(NamedTuple):
    edits: int
    time: float  # of the last
    page_id: int  # of the last, or that on which the rule was made


def record(connection: Connection, page_id: int, edits: Sequence[Edit], time: float) -> None:
    counts = Counter(edit.ignored for edit in edits)
    for reason, known in followed(last_silenced(connection, page_id), edits).items() if edits else ():
        _save(connection, page_id, reason, known, counts[reason], time)


def note_origin(connection: Connection, page_id: int, value: str) -> None:
    """Start a new rule at the text that it was made from, whatever one of that name did before."""
    text = "".join(parse_rule(value).around[1:2]) if is_narrow(value) else ""
    _save(connection, page_id, Reason.by_rule(name_of(value)).value, sorted(digests(text)), 0, 0.0)


def _save(
    connection: Connection, page_id: int, reason: str, known: list[int], more: int, time: float
) -> None:
    """`time` is that of the `more` edits."""
    row = {"page_id": page_id, "reason": reason, "edits": more, "time": time, "digests": known}
    changes = {"digests": known} | ({"edits": silences.c.edits + more, "time": time} if more else {})
    statement = upsert(connection, silences).values(row)
    connection.execute(statement.on_conflict_do_update(index_elements=["page_id", "reason"], set_=changes))


def last_silenced(connection: Connection, page_id: int) -> dict[str, list[int]]:
    return {row.reason: row.digests for row in connection.execute(_OF_PAGE, {"page": page_id})}


def tallies(connection: Connection, watch_id: int) -> dict[str, Tally]:
    """What each rule of a watch has silenced, by its reason."""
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
