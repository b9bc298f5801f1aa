"""Versions and their raw snapshots, kept as deltas in bounded chains."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select, update

from watcher.errors import DamagedError
from watcher.model.content import Snapshot
from watcher.model.events import Edit
from watcher.model.pages import VersionInfo
from watcher.store import silences
from watcher.store.database import put
from watcher.store.packing import pack, pack_edits, unpack, unpack_edits
from watcher.store.pages import SHOWN_URL
from watcher.store.schema import latest_snapshots, pages, screenshots, snapshots, versions

# Opening a version replays its chain, so both its length and its bytes are bounded.
LONGEST_CHAIN = 50
MOST_CHAIN_BYTES = 48_000_000
IMPORTED = "imported"

_NUMBERED = (versions.c.page_id == bindparam("page")) & (versions.c.number == bindparam("version"))
_TIP = select(snapshots.c.version_id, snapshots.c.base_id).join(versions).where(_NUMBERED).cte(recursive=True)
_BASES = snapshots.alias()
_LINKS = _TIP.union_all(
    select(_BASES.c.version_id, _BASES.c.base_id).where(_BASES.c.version_id == _TIP.c.base_id)
)
# One statement, so that a prune cannot take a link away while the chain is read.
_CHAIN = select(snapshots).where(snapshots.c.version_id.in_(select(_LINKS.c.version_id)))
_LAST_NUMBER = select(func.max(versions.c.number)).where(versions.c.page_id == bindparam("page"))
_LATEST = select(latest_snapshots).where(latest_snapshots.c.page_id == bindparam("page"))
_RECENT = (
    select(versions.c.edits)
    .where(versions.c.page_id == bindparam("page"))
    .order_by(versions.c.number.desc())
    .limit(10)
)
_ADD_VERSION = insert(versions).returning(versions.c.id)
_ADD_SNAPSHOT = insert(snapshots)
_DROP_LATEST = delete(latest_snapshots).where(latest_snapshots.c.page_id == bindparam("page"))


def next_number(connection: Connection, page_id: int) -> int:
    return (connection.scalar(_LAST_NUMBER, {"page": page_id}) or 0) + 1


def add_version(
    connection: Connection,
    page_id: int,
    info: VersionInfo,
    snapshot: Snapshot,
    *,
    after: int | None = None,
    edits: Sequence[Edit] = (),
    packed_edits: bytes | None = None,  # by `pack_edits`, where that was done before the transaction
    screenshot: bytes | None = None,
) -> None:
    """Store a version, as a delta against version `after` unless that chain is full."""
    described = {field.name: getattr(info, field.name) for field in fields(info)}
    described |= {"page_id": page_id, "edits": packed_edits or pack_edits(edits)}
    version_id = connection.scalar(_ADD_VERSION, described)
    stored: dict[str, Any] = {
        "version_id": version_id,
        "url": snapshot.url,
        "content_type": snapshot.content_type,
        "status": snapshot.status,
        "headers": pack(json.dumps(snapshot.headers).encode()) if snapshot.headers else None,
    }
    chain = [] if after is None else _chain(connection, page_id, after)
    has_room = chain and chain[-1].chain < min(LONGEST_CHAIN, MOST_CHAIN_BYTES // (len(snapshot.body) + 1))
    if has_room and (base := _body_if_whole(chain)) is not None:
        delta = pack(snapshot.body, base)
        stored |= {"base_id": chain[-1].version_id, "chain": chain[-1].chain + 1, "body": delta}
    else:
        stored |= {"base_id": None, "chain": 0, "body": pack(snapshot.body)}
    connection.execute(_ADD_SNAPSHOT, stored)
    silences.record(connection, page_id, edits, info.time)
    if screenshot:
        connection.execute(insert(screenshots), {"version_id": version_id, "image": screenshot})
    if after is not None and info.result != IMPORTED:
        connection.execute(_DROP_LATEST, {"page": page_id})


def get_snapshot(connection: Connection, page_id: int, number: int) -> Snapshot | None:
    chain = _chain(connection, page_id, number)
    if not chain:
        return None
    row = chain[-1]
    headers: tuple[Any, ...] = ()
    with suppress(DamagedError):  # the body can do without them
        headers = tuple(map(tuple, json.loads(unpack(row.headers)))) if row.headers else ()
    return Snapshot(row.url, _body(chain), row.content_type, row.status, headers)


def get_baseline(connection: Connection, page_id: int, number: int) -> Snapshot | None:
    """The newest bytes known for a page whose last version is `number`."""
    last = get_snapshot(connection, page_id, number)
    latest = connection.execute(_LATEST, {"page": page_id}).first()
    if last is None or latest is None:
        return last
    return Snapshot(latest.url, unpack(latest.body, last.body), latest.content_type)


def if_whole(
    get: Callable[[Connection, int, int], Snapshot | None], connection: Connection, page_id: int, number: int
) -> Snapshot | None:
    """The result of `get`, or None for a damaged version."""
    with suppress(DamagedError):
        return get(connection, page_id, number)
    return None


def damaged_versions(connection: Connection) -> Iterator[tuple[str, int]]:
    """The address and number of each version of which a part is damaged. It reads every one."""
    columns = (
        SHOWN_URL.label("page"),
        versions.c.number,
        snapshots.c.version_id,
        snapshots.c.base_id,
        snapshots.c.body,
    )
    query = select(*columns).select_from(snapshots.join(versions).join(pages))
    last = None, b""
    for row in connection.execute(
        query.add_columns(pages.c.id, snapshots.c.headers, versions.c.edits).order_by(
            versions.c.page_id, versions.c.number
        )
    ):
        try:
            if row.base_id in (None, last[0]):
                last = row.version_id, unpack(row.body, b"" if row.base_id is None else last[1])
            else:
                last = row.version_id, _body(_chain(connection, row.id, row.number))
            for packed in filter(None, (row.headers, row.edits)):
                unpack(packed)
        except DamagedError:
            yield row.page, row.number


def keep_latest(connection: Connection, page_id: int, number: int, snapshot: Snapshot) -> None:
    """Remember bytes that read the same as the last version, `number`."""
    if last := if_whole(get_snapshot, connection, page_id, number):
        described = {"page_id": page_id, "url": snapshot.url, "content_type": snapshot.content_type}
        put(connection, latest_snapshots, **described, body=pack(snapshot.body, last.body))


def list_versions(connection: Connection, page_id: int) -> list[VersionInfo]:
    """Oldest first. Imported versions can be older than their numbers say."""
    columns = [versions.c[field.name] for field in fields(VersionInfo)]
    query = select(*columns).where(versions.c.page_id == page_id).order_by(versions.c.number.desc())
    found, next_time = [], float("inf")
    for row in connection.execute(query):
        info = VersionInfo(*row)
        # A clock that ran ahead must not put a version after its successors.
        if info.result != IMPORTED:
            next_time = min(next_time, info.time)
            info = replace(info, time=next_time)
        found.append(info)
    return sorted(found, key=lambda info: (info.time, info.number))


def set_fingerprint(connection: Connection, page_id: int, number: int, fingerprint: str) -> None:
    statement = update(versions).where(_NUMBERED).values(fingerprint=fingerprint)
    connection.execute(statement, {"page": page_id, "version": number})


def get_edits(connection: Connection, page_id: int, number: int) -> tuple[Edit, ...]:
    packed = connection.scalar(
        select(versions.c.edits).where(_NUMBERED), {"page": page_id, "version": number}
    )
    return unpack_edits(packed) if packed else ()


def recent_edits(connection: Connection, page_id: int) -> list[tuple[Edit, ...]]:
    """Those of the last few versions, newest first."""
    return [
        unpack_edits(packed) if packed else () for packed in connection.scalars(_RECENT, {"page": page_id})
    ]


def get_screenshot(connection: Connection, page_id: int, number: int) -> bytes | None:
    query = select(screenshots.c.image).join(versions).where(_NUMBERED)
    image: bytes | None = connection.scalar(query, {"page": page_id, "version": number})
    return image


def drop_versions(connection: Connection, page_id: int, numbers: Collection[int]) -> None:
    """Delete versions. One that stays, and was a delta against one of them, is stored whole."""
    links = select(versions.c.id, versions.c.number, snapshots.c.base_id).join(snapshots)
    rows = connection.execute(links.where(versions.c.page_id == page_id)).all()
    gone = {row.id for row in rows if row.number in numbers}
    for row in rows:
        stays = row.base_id in gone and row.id not in gone
        if stays and (body := _body_if_whole(_chain(connection, page_id, row.number))) is not None:
            whole = {"base_id": None, "chain": 0, "body": pack(body)}
            connection.execute(update(snapshots).where(snapshots.c.version_id == row.id).values(whole))
    if gone:
        one = delete(versions).where(versions.c.id == bindparam("gone"))
        connection.execute(one, [{"gone": version_id} for version_id in gone])


def _chain(connection: Connection, page_id: int, number: int) -> list[Row[Any]]:
    """A whole body, and the deltas that lead from it to this version."""
    rows = connection.execute(_CHAIN, {"page": page_id, "version": number})
    return sorted(rows, key=lambda row: row.version_id)


def _body(chain: Sequence[Row[Any]]) -> bytes:
    if chain[0].base_id is not None:
        raise DamagedError("This version has lost its base in the database. A backup may hold it.")
    body = b""
    for row in chain:
        body = unpack(row.body, body)
    return body


def _body_if_whole(chain: Sequence[Row[Any]]) -> bytes | None:
    with suppress(DamagedError):
        return _body(chain)
    return None
