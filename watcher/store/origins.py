"""The pages of a site watch: how each was found, and why some are not fetched."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)

from watcher.batches import batches
from watcher.model.pages import FAILED, Link, Page, Ticket
from watcher.store.database import put
from watcher.store.pages import PAGE_COLUMNS, SHORTCUTS, page_of, pages_where, tickets
from watcher.store.schema import UNFETCHED, origins, pages
from watcher.urls import host_of

# Why a known page is not fetched.
Parked = Literal["limit", "scope", "language", "elsewhere", "imported", "forgotten", "other host"]
UNSEEN: tuple[Parked, ...] = ("scope", "forgotten")  # a link to such a page takes it up again


@dataclass(frozen=True, slots=True)
class Origin:
    found_at: float = 0.0
    referrer: int | None = None
    alias_of: int | None = None  # the page that had its first content before it
    words: str | None = None  # what the link to a new page said
    parked: Parked | None = None
    doubt: str | None = None  # the family of addresses whose allowance it used
    direct: bool = False  # taken wherever on the host it is
    with_seed: bool = False  # fetched whenever the seed is
    links_read: bool = False  # its links have been read, so any that it gains are news
    has_next: bool = False
    is_hub: bool = True  # until it is known to be an article
    dead_end: bool = False  # some of its links looked like a trap
    held: bool = False  # a list kept quiet about its link, since the page was to be announced
    is_news: bool = False  # its link appeared after the first crawl
    left_out: int = 0  # of a sitemap's pages, those that are too far beyond max_pages to get a row


class Known(NamedTuple):
    page: Page
    origin: Origin


class Arrival(NamedTuple):
    """A page about to get its row."""

    link: Link
    origin: Origin
    may_be_private: bool = False


_FIELDS = [field.name for field in fields(Origin)]
_ORIGIN_COLUMNS = [origins.c[name] for name in _FIELDS]
_ORIGIN = select(*_ORIGIN_COLUMNS).where(origins.c.page_id == bindparam("page"))
_KNOWN = select(*PAGE_COLUMNS, *_ORIGIN_COLUMNS).join(origins)
_KNOWN_AT = _KNOWN.where(
    pages.c.watch_id == bindparam("watch"), pages.c.url.in_(bindparam("urls", expanding=True))
)
_NO_SHORTCUTS = dict.fromkeys(SHORTCUTS)


def get_origin(connection: Connection, page_id: int) -> Origin:
    row = connection.execute(_ORIGIN, {"page": page_id}).first()
    return Origin() if row is None else Origin(*row)


def save_origin(connection: Connection, page: Page, origin: Origin) -> None:
    put(connection, origins, page_id=page.id, watch_id=page.watch_id, **_values(origin))


def change_origins(connection: Connection, page_ids: Iterable[int], **values: Any) -> None:
    for batch in batches(page_ids):
        connection.execute(update(origins).where(origins.c.page_id.in_(batch)).values(values))


def known_at(connection: Connection, watch_id: int, urls: Iterable[str]) -> dict[str, Known]:
    results = (connection.execute(_KNOWN_AT, {"watch": watch_id, "urls": batch}) for batch in batches(urls))
    return {row.url: _known(row) for rows in results for row in rows}


def all_known(connection: Connection, watch_id: int) -> Iterator[Known]:
    """Every page of the site but its seed."""
    return _known_where(connection, pages.c.watch_id == watch_id, pages.c.role != "seed")


def companions(connection: Connection, watch_id: int, tries: int) -> list[Known]:
    """What is fetched along with the seed: sources, and new links that failed fewer than `tries` times."""
    failed = origins.c.is_news & pages.c.version.is_(None) & pages.c.failures.between(1, tries - 1)
    wanted = or_(origins.c.with_seed, failed)
    return list(_known_where(connection, pages.c.watch_id == watch_id, origins.c.parked.is_(None), wanted))


def least_wanted(connection: Connection, beside: Page, count: int) -> list[Known]:
    """The site's other pages with the lowest priority among those that wait for their first check."""
    others = pages.c.watch_id == beside.watch_id, pages.c.id != beside.id, pages.c.role == "page"
    query = _KNOWN.where(UNFETCHED, *others).order_by(pages.c.priority).limit(count)
    return [_known(row) for row in connection.execute(query)]


def twin_showing(connection: Connection, page: Page, original: int) -> str | None:
    """The URL of another page that shows what this one does now: `original`, or one of its aliases."""
    same = select(pages.c.url).where(pages.c.fingerprint == page.fingerprint, pages.c.id != page.id)
    url: str | None = connection.scalar(same.where(pages.c.id == original))
    return url or connection.scalar(same.join(origins).where(origins.c.alias_of == original).limit(1))


def heir_of(connection: Connection, page: Page) -> Page | None:
    """The newest working page that came with this one's text."""
    query = _KNOWN.where(origins.c.alias_of == page.id, pages.c.result.not_in((*FAILED, "removed")))
    row = connection.execute(query.order_by(pages.c.id.desc()).limit(1)).first()
    return page_of(row) if row else None


def missing_pages(connection: Connection, watch_id: int) -> list[Page]:
    """Those with content that have just answered 404, and are yet to be asked again."""
    missing = (
        pages.c.role == "page",
        pages.c.code == "gone",
        pages.c.result == "failed",
        pages.c.version.is_not(None),
    )
    return list(pages_where(connection, pages.c.watch_id == watch_id, *missing))


def drop_page(connection: Connection, page_id: int) -> None:
    connection.execute(delete(pages).where(pages.c.id == page_id))


def originals(connection: Connection, beside: Page) -> Iterator[str]:
    """The URLs of the site's fetched pages that are no aliases."""
    own = pages.c.watch_id == beside.watch_id, pages.c.version.is_not(None), origins.c.alias_of.is_(None)
    return iter(connection.scalars(select(pages.c.url).join(origins).where(*own)))


def count_doubted(connection: Connection, watch_id: int, family: str) -> int:
    query = select(func.count()).where(origins.c.watch_id == watch_id, origins.c.doubt == family)
    return connection.scalar(query) or 0


def count_left_out(connection: Connection, watch_id: int) -> int:
    own = origins.c.watch_id == watch_id, origins.c.parked.is_(None)
    return connection.scalar(select(func.sum(origins.c.left_out)).where(*own)) or 0


def seen_urls(connection: Connection, watch_id: int) -> Iterator[str]:
    is_seen = or_(origins.c.parked.is_(None), origins.c.parked.not_in(UNSEEN))
    query = (
        select(pages.c.url).join(origins).where(pages.c.watch_id == watch_id, pages.c.role != "seed", is_seen)
    )
    return iter(connection.scalars(query.order_by(pages.c.id)))


def sample_pages(connection: Connection, watch_id: int, count: int) -> list[Page]:
    """Some pages with content of their own."""
    own = pages.c.version.is_not(None), pages.c.role.in_(["seed", "page"]), origins.c.alias_of.is_(None)
    query = _KNOWN.where(pages.c.watch_id == watch_id, *own).order_by(pages.c.url).limit(count)
    return [page_of(row) for row in connection.execute(query)]


def add_pages(connection: Connection, watch_id: int, arrivals: Sequence[Arrival], now: float) -> list[Ticket]:
    """Give rows to pages that have none. Those that are not parked are due at once."""
    found = []
    for batch in batches(arrivals):
        rows = [_page_row(watch_id, arrival, now) for arrival in batch]
        ids = {
            row.url: row.id
            for row in connection.execute(insert(pages).returning(pages.c.url, pages.c.id), rows)
        }
        described = [{"page_id": ids[a.link.url], "watch_id": watch_id, **_values(a.origin)} for a in batch]
        connection.execute(insert(origins), described)
        found += [
            Ticket.for_page(ids[row["url"]], 0, row["host"], row["priority"], row["role"], None)
            for row in rows
            if row["due_at"] is not None
        ]
    return found


def change_pages(connection: Connection, changes: Mapping[int, Mapping[str, Any]]) -> None:
    """Set the same columns of several pages, each to values of its own."""
    if changes:
        statement = update(pages).where(pages.c.id == bindparam("page"))
        connection.execute(statement, [{"page": page_id, **values} for page_id, values in changes.items()])


def wake(
    connection: Connection, page_ids: Iterable[int], now: float, *, afresh: bool = False
) -> list[Ticket]:
    """Make pages due. `afresh` has their links read even if their bytes are the same."""
    found = []
    for batch in batches(page_ids):
        values = {"due_at": now, **(_NO_SHORTCUTS if afresh else {})}
        connection.execute(update(pages).where(pages.c.id.in_(batch)).values(values))
        found += tickets(connection, pages.c.id.in_(batch))
    return found


def read_again(connection: Connection, page_ids: Iterable[int], now: float) -> None:
    """Have the links of these pages read at the next run, unless they are fetched no more."""
    for batch in batches(page_ids):
        live = pages.c.id.in_(batch), pages.c.due_at.is_not(None)
        connection.execute(update(pages).where(*live).values(due_at=now, **_NO_SHORTCUTS))


def retire(connection: Connection, page_ids: Iterable[int]) -> None:
    """Fetch these pages no more. The new revision makes their tickets stale."""
    for batch in batches(page_ids):
        connection.execute(
            update(pages).where(pages.c.id.in_(batch)).values(due_at=None, revision=pages.c.revision + 1)
        )


def park(connection: Connection, page_ids: Sequence[int], why: Parked) -> None:
    retire(connection, page_ids)
    change_origins(connection, page_ids, parked=why)


def _known_where(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[Known]:
    return map(_known, connection.execute(_KNOWN.where(*conditions).order_by(pages.c.id)))


def _known(row: Any) -> Known:
    return Known(page_of(row), Origin(*row[len(PAGE_COLUMNS) :]))


def _values(origin: Origin) -> dict[str, Any]:
    return {name: getattr(origin, name) for name in _FIELDS}


def _page_row(watch_id: int, arrival: Arrival, now: float) -> dict[str, Any]:
    link = arrival.link
    return {
        "watch_id": watch_id,
        "url": link.url,
        "request_url": link.request_url,
        "host": host_of(link.url),
        "role": link.role,
        "depth": link.depth,
        "priority": link.priority,
        "announce": arrival.origin.is_news,
        "may_be_private": arrival.may_be_private,
        "due_at": None if arrival.origin.parked else now,
    }
