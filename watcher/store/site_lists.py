"""A watch's pages, by how they fare."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, Connection, func, or_, select, update

from watcher.model.events import Edit
from watcher.model.pages import FAILED, SOURCES, Page
from watcher.store.packing import unpack_edits
from watcher.store.pages import IS_LAST_VERSION, PAGE_COLUMNS, SHOWN_URL, get_page, page_of
from watcher.store.schema import origins, pages, versions

PageState = Literal["new", "changed", "failing", "removed"]

_MOST_EDIT_BYTES = 50_000  # compressed: some thousands of edits, which take about 20 ms to read
# A seed's failure is that of its watch. A page that only leads to the watched ones counts no failures.
BROKEN = (
    ((pages.c.result == "blocked") | ((pages.c.result == "failed") & (pages.c.failures > 0)))
    & (pages.c.role != "seed")
    & pages.c.due_at.is_not(None)
)
_IS_NEWS = select(origins.c.page_id).where(origins.c.page_id == pages.c.id, origins.c.is_news).exists()
_STATES: dict[PageState, ColumnElement[bool]] = {
    "new": _IS_NEWS
    & pages.c.version.is_not(None)
    & pages.c.role.not_in(SOURCES)
    & (pages.c.result != "removed"),
    "changed": (pages.c.version > 1) & pages.c.changed_at.is_not(None) & pages.c.role.not_in(SOURCES),
    "failing": pages.c.result.in_(FAILED),
    "removed": pages.c.result == "removed",
}
_ORDERS = {"new": pages.c.id.desc(), "changed": pages.c.changed_at.desc()}


@dataclass(frozen=True, slots=True)
class QuietVersion:
    """A version that was stored, and did not alert."""

    page: Page
    number: int
    time: float
    edits: tuple[Edit, ...]  # none where they are too many to read for a glance


def site_pages(
    connection: Connection,
    watch_id: int,
    limit: int,
    *,
    words: str = "",
    state: PageState | None = None,
    offset: int = 0,
    after: int = 0,
) -> list[Page]:
    """In the order in which they were found; the new and the changed ones, latest first."""
    title = select(versions.c.title).where(IS_LAST_VERSION).scalar_subquery()
    described = SHOWN_URL + " " + func.coalesce(pages.c.key + " " + title, "")
    query = select(*PAGE_COLUMNS).where(pages.c.watch_id == watch_id, pages.c.id > after)
    query = query.where(*(described.icontains(word, autoescape=True) for word in words.split()))
    if state:
        query = query.where(_STATES[state]).order_by(_ORDERS.get(state))
    return list(map(page_of, connection.execute(query.order_by(pages.c.id).limit(limit).offset(offset))))


def broken_pages(connection: Connection, watch_id: int, limit: int) -> list[Page]:
    """Those that once worked come first."""
    query = select(*PAGE_COLUMNS).where(pages.c.watch_id == watch_id, BROKEN)
    rows = connection.execute(query.order_by(pages.c.version.is_(None), pages.c.id).limit(limit))
    return list(map(page_of, rows))


def count_broken(connection: Connection, watch_ids: Collection[int]) -> dict[int, int]:
    query = select(pages.c.watch_id, func.count()).where(pages.c.watch_id.in_(watch_ids), BROKEN)
    return dict(connection.execute(query.group_by(pages.c.watch_id)).all())


def referrers(connection: Connection, page_ids: Collection[int]) -> dict[int, Page]:
    """The page on which each of these was first linked."""
    query = select(*PAGE_COLUMNS, origins.c.page_id).where(
        origins.c.page_id.in_(page_ids), pages.c.id == origins.c.referrer
    )
    return {row.page_id: page_of(row) for row in connection.execute(query)}


def waiting_pages(connection: Connection, watch_id: int, now: float) -> tuple[int, Page | None]:
    """How many of a watch's pages are due, and the one that was found last."""
    due = pages.c.watch_id == watch_id, pages.c.due_at <= now
    count, last = connection.execute(select(func.count(), func.max(pages.c.id)).where(*due)).one()
    return count, get_page(connection, last) if count else None


def make_pages_due(connection: Connection, watch_id: int, now: float) -> None:
    """The seed, and each page that is still being checked."""
    checked = or_(pages.c.role == "seed", pages.c.due_at > now)
    connection.execute(update(pages).where(pages.c.watch_id == watch_id, checked).values(due_at=now))


def quiet_versions(connection: Connection, watch_id: int, limit: int) -> list[QuietVersion]:
    """Newest first."""
    mine = pages.c.watch_id == watch_id, pages.c.version > 1, pages.c.role.not_in(SOURCES)
    newest = select(versions.c.id).join(pages).where(*mine, versions.c.result == "minor")
    ids = connection.scalars(newest.order_by(versions.c.id.desc()).limit(limit)).all()
    query = select(*PAGE_COLUMNS, versions.c.number, versions.c.time, versions.c.edits).join(versions)
    return [
        QuietVersion(
            page_of(row),
            row.number,
            row.time,
            unpack_edits(row.edits) if len(row.edits) <= _MOST_EDIT_BYTES else (),
        )
        for row in connection.execute(query.where(versions.c.id.in_(ids)).order_by(versions.c.id.desc()))
    ]
