"""The full-text index: each distinct passage of a page once, with the versions that held it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Text,
    bindparam,
    delete,
    func,
    insert,
    select,
    text,
    update,
)

from watcher.model.spans import Span
from watcher.store.database import put
from watcher.store.schema import indexed_pages, pages, passages, versions

_MOST_TRIGRAMS = 60  # more would narrow the candidates no further


_ONE = (passages.c.page_id == bindparam("page")) & (passages.c.digest == bindparam("passage"))


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a page is indexed."""

    reading: str  # the rules under which its versions were read
    versions: int = 0  # how many, from the oldest on
    last: int | None = None  # the number of the last of them


@dataclass(frozen=True, slots=True)
class Passage:
    digest: int
    spans: Sequence[Span]
    folded: str
    text: str
    left_out: bool  # by the watch's `select`, `exclude` or `ignore`


@dataclass(frozen=True, slots=True)
class Backlog:
    page_id: int
    watch_id: int
    waiting: bool  # it has versions that are not indexed
    reading: str | None


def backlogs(connection: Connection) -> list[Backlog]:
    """One for each page that has a version."""
    counts = select(versions.c.page_id, func.count().label("stored")).group_by(versions.c.page_id).subquery()
    waiting = counts.c.stored != func.coalesce(indexed_pages.c.versions, 0)
    joined = pages.join(counts, counts.c.page_id == pages.c.id).outerjoin(indexed_pages)
    query = select(pages.c.id, pages.c.watch_id, waiting, indexed_pages.c.reading).select_from(joined)
    return [Backlog(*row) for row in connection.execute(query.order_by(pages.c.id))]


def get_progress(connection: Connection, page_id: int) -> Progress | None:
    row = connection.execute(select(indexed_pages).where(indexed_pages.c.page_id == page_id)).first()
    return None if row is None else Progress(row.reading, row.versions, row.last)


def set_progress(connection: Connection, page_id: int, progress: Progress) -> None:
    put(connection, indexed_pages, page_id=page_id, **asdict(progress))


def spans_by_digest(connection: Connection, page_id: int) -> dict[int, list[Span]]:
    query = select(passages.c.digest, passages.c.spans).where(passages.c.page_id == page_id)
    return {digest: _spans(spans) for digest, spans in connection.execute(query)}


def add_passages(connection: Connection, page_id: int, new: Iterable[Passage]) -> None:
    names = [field.name for field in fields(Passage)]
    if rows := [{"page_id": page_id} | {name: getattr(one, name) for name in names} for one in new]:
        connection.execute(insert(passages), rows)


def set_spans(connection: Connection, page_id: int, changed: Mapping[int, Sequence[Span]]) -> None:
    """A passage that is left with no span is removed."""
    rows = [{"page": page_id, "passage": digest, "spans": spans} for digest, spans in changed.items()]
    if held := [row for row in rows if row["spans"]]:
        connection.execute(update(passages).where(_ONE), held)
    if unheld := [row for row in rows if not row["spans"]]:
        connection.execute(delete(passages).where(_ONE), unheld)


def forget_page(connection: Connection, page_id: int) -> None:
    for table in (passages, indexed_pages):
        connection.execute(delete(table).where(table.c.page_id == page_id))


def pages_holding(
    connection: Connection, needles: Sequence[str], *, whole: bool
) -> Sequence[tuple[int, int]]:
    """Each watch and page with a passage that holds all these folded needles; newest page first."""
    conditions = *_candidates(connection, needles), *_holding(connection, needles, whole)
    newest = select(versions.c.time).where(versions.c.page_id == pages.c.id)
    newest = newest.order_by(versions.c.number.desc()).limit(1)
    query = (
        select(pages.c.watch_id, pages.c.id)
        .where(pages.c.id.in_(select(passages.c.page_id).where(*conditions)))
        .order_by(func.coalesce(newest.scalar_subquery(), 0).desc(), pages.c.id.desc())
    )
    return connection.execute(query).all()


def passages_holding(
    connection: Connection, page_id: int, needles: Sequence[str], *, whole: bool
) -> list[Passage]:
    """In the order in which they were first read."""
    query = select(passages).where(passages.c.page_id == page_id, *_holding(connection, needles, whole))
    rows = connection.execute(query.order_by(passages.c.id))
    return [Passage(row.digest, _spans(row.spans), row.folded, row.text, row.left_out) for row in rows]


def compact_index(connection: Connection) -> None:
    """SQLite's index only notes a removal, and keeps the trigrams until its parts are merged."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("INSERT INTO passages_index(passages_index) VALUES ('optimize')")


def _candidates(connection: Connection, needles: Sequence[str]) -> Iterator[ColumnElement[bool]]:
    """What the index can tell without reading a passage. A needle of two characters has no trigram."""
    on_sqlite = connection.dialect.name == "sqlite"
    every = (needle[start : start + 3] for needle in needles for start in range(len(needle) - 2))
    trigrams = list(dict.fromkeys(every))[:_MOST_TRIGRAMS]
    if trigrams and on_sqlite:
        quoted = " ".join('"' + trigram.replace('"', '""') + '"' for trigram in trigrams)
        found = text("SELECT rowid FROM passages_index WHERE passages_index MATCH :trigrams")
        yield passages.c.id.in_(found.bindparams(trigrams=quoted).columns(rowid=Integer))
    elif trigrams:
        from sqlalchemy.dialects.postgresql import ARRAY

        wanted = bindparam("trigrams", trigrams, ARRAY(Text))
        yield func.watcher_trigrams(passages.c.folded).collate("C").bool_op("@>")(wanted)


def _holding(connection: Connection, needles: Sequence[str], whole: bool) -> list[ColumnElement[bool]]:
    position = func.instr if connection.dialect.name == "sqlite" else func.strpos
    holding = [position(passages.c.folded, needle) > 0 for needle in needles]
    return holding if whole else [*holding, ~passages.c.left_out]


def _spans(stored: Iterable[Sequence[Any]]) -> list[Span]:
    return [(start, end) for start, end in stored]
