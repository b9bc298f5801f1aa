"""What a site watch knows as a whole: its place, its counts, its content and the texts of its lists."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice

from sqlalchemy import Connection, bindparam, delete, func, select

from watcher.batches import batches
from watcher.model.pages import SOURCES, is_site
from watcher.model.watch import Watch
from watcher.store.database import put, upsert
from watcher.store.schema import imported_filters, list_texts, pages, requests, sites, versions, watches

_SITE = select(sites).where(sites.c.watch_id == bindparam("watch"))
_SITE_FOR_UPDATE = _SITE.with_for_update()
_IMPORTED = select(imported_filters.c.digest).where(imported_filters.c.watch_id == bindparam("watch"))
_RECORDS = select(pages.c.changes, pages.c.quiet_seconds, pages.c.changed_seconds).where(
    pages.c.due_at.is_not(None), pages.c.version.is_not(None)
)
_HOLDER = (
    select(versions.c.page_id)
    .where(versions.c.fingerprint == bindparam("fingerprint"))
    # As a subquery, so that no planner starts from the watch's pages.
    .where(
        select(pages.c.watch_id).where(pages.c.id == versions.c.page_id).scalar_subquery()
        == bindparam("watch")
    )
    .order_by(versions.c.id)
    .limit(1)
)


@dataclass(frozen=True, slots=True)
class Site:
    watch_id: int
    seed: str  # the watch's URL when `home` was learned
    home: str  # where the seed's redirects led
    scope: str  # a digest of the rules under which its pages were chosen
    stamp: str  # changes whenever its seen URLs do
    private: bool = False
    taken: int = 1  # pages that count towards max_pages, the seed among them
    waiting: int = 0  # pages beyond it
    sources: int = 0  # sitemaps and feeds
    session_ids: str = ""  # the parameters that it was found to ignore, with spaces between


def get_site(connection: Connection, watch_id: int, *, lock: bool = False) -> Site | None:
    row = connection.execute(_SITE_FOR_UPDATE if lock else _SITE, {"watch": watch_id}).first()
    return None if row is None else Site(*row)


def save_site(connection: Connection, site: Site) -> None:
    put(connection, sites, **asdict(site))


def seen_fingerprints(connection: Connection, watch_id: int) -> Iterator[str]:
    query = select(versions.c.fingerprint).join(pages).where(pages.c.watch_id == watch_id)
    query = query.where(pages.c.role.not_in(SOURCES))
    return filter(None, connection.scalars(query))


def holder_of(connection: Connection, watch_id: int, fingerprint: str) -> int | None:
    """The first page of the watch that ever had this content."""
    page_id: int | None = connection.scalar(_HOLDER, {"watch": watch_id, "fingerprint": fingerprint})
    return page_id


def where_texts_were(connection: Connection, watch_id: int, digests: Iterable[int]) -> dict[int, int]:
    query = select(list_texts.c.digest, list_texts.c.page_id).where(list_texts.c.watch_id == watch_id)
    rows = (
        row
        for batch in batches(digests)
        for row in connection.execute(query.where(list_texts.c.digest.in_(batch)))
    )
    return {row.digest: row.page_id for row in rows}


def place_texts(connection: Connection, watch_id: int, page_id: int, digests: Iterable[int]) -> None:
    if rows := [{"watch_id": watch_id, "page_id": page_id, "digest": digest} for digest in sorted(digests)]:
        statement = upsert(connection, list_texts)
        moved = {"page_id": statement.excluded.page_id}
        connection.execute(
            statement.on_conflict_do_update(index_elements=list(list_texts.primary_key), set_=moved), rows
        )


def add_imported(connection: Connection, watch_id: int, data: bytes) -> None:
    put(connection, imported_filters, watch_id=watch_id, digest=hashlib.sha256(data).hexdigest(), filter=data)


def imported_digests(connection: Connection, watch_id: int) -> list[str]:
    return list(connection.scalars(_IMPORTED, {"watch": watch_id}))


def get_imported(connection: Connection, watch_id: int, digest: str) -> bytes | None:
    wanted = (imported_filters.c.watch_id == watch_id) & (imported_filters.c.digest == digest)
    data: bytes | None = connection.scalar(select(imported_filters.c.filter).where(wanted))
    return data


def drop_imported(connection: Connection, watch_id: int) -> None:
    connection.execute(delete(imported_filters).where(imported_filters.c.watch_id == watch_id))


def revisit_records(
    connection: Connection, watch: Watch, default_every: str, most: int
) -> list[tuple[float, float, float]]:
    """A sample of the pages that share a budget: a site's or a spider's, else all single ones with "auto"."""
    query = _RECORDS
    if watch.kind == "spider":
        sample = select(requests.c.changes, requests.c.quiet_seconds, requests.c.changed_seconds)
        # Keys are digests, so the first by key are a random sample.
        sample = sample.where(requests.c.watch_id == watch.id, requests.c.due_at.is_not(None))
        return list(map(tuple, connection.execute(sample.order_by(requests.c.key).limit(most))))
    if is_site(watch):
        query = query.where(pages.c.watch_id == watch.id)
    else:
        every = watches.c.options["every"].as_string()
        is_auto = func.lower(func.coalesce(every, default_every)) == "auto"
        query = query.join(watches).where(pages.c.role == "seed", watches.c.state == "active", is_auto)
    count = connection.scalar(select(func.count()).select_from(query.subquery())) or 0
    rows = connection.execute(query.order_by(pages.c.id))
    return [(row[0], row[1], row[2]) for row in islice(rows, 0, None, count // most + 1)]
