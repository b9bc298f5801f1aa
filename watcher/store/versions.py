"""Versions and their raw snapshots, kept as deltas in bounded chains."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select

from watcher.errors import StoreError
from watcher.model.content import Snapshot
from watcher.model.events import Edit
from watcher.store.database import put
from watcher.store.packing import pack, pack_edits, unpack, unpack_edits
from watcher.store.schema import latest_snapshots, screenshots, snapshots, versions

# Opening a version replays its chain, so both its length and its bytes are bounded.
LONGEST_CHAIN = 50
MOST_CHAIN_BYTES = 48_000_000
IMPORTED = "imported"

_NUMBERED = (versions.c.page_id == bindparam("page")) & (versions.c.number == bindparam("version"))
_BY_NUMBER = select(snapshots).join(versions).where(_NUMBERED)
_BY_ID = select(snapshots.c.base_id, snapshots.c.body).where(snapshots.c.version_id == bindparam("id"))
_LAST_NUMBER = select(func.max(versions.c.number)).where(versions.c.page_id == bindparam("page"))
_LATEST = select(latest_snapshots).where(latest_snapshots.c.page_id == bindparam("page"))
_DROP_LATEST = delete(latest_snapshots).where(latest_snapshots.c.page_id == bindparam("page"))


@dataclass(frozen=True, slots=True)
class VersionInfo:
    number: int
    time: float
    result: str  # new, minor, changed or imported
    title: str | None = None
    summary: str | None = None
    fingerprint: str | None = None


def next_number(connection: Connection, page_id: int) -> int:
    return (connection.scalar(_LAST_NUMBER, {"page": page_id}) or 0) + 1


def add_version(
    connection: Connection,
    page_id: int,
    info: VersionInfo,
    snapshot: Snapshot,
    *,
    after: int | None = None,
    edits: Iterable[Edit] = (),
    screenshot: bytes | None = None,
) -> None:
    """Store a version, as a delta against version `after` unless that chain is full."""
    described = {name: getattr(info, name) for name in info.__slots__}
    added = connection.execute(insert(versions), described | {"page_id": page_id, "edits": pack_edits(edits)})
    (version_id,) = added.inserted_primary_key or ()
    stored = {"version_id": version_id, "url": snapshot.url, "content_type": snapshot.content_type}
    base = None if after is None else _snapshot_row(connection, page_id, after)
    if base and base.chain < min(LONGEST_CHAIN, MOST_CHAIN_BYTES // (len(snapshot.body) + 1)):
        delta = pack(snapshot.body, _body(connection, base))
        stored |= {"base_id": base.version_id, "chain": base.chain + 1, "body": delta}
    else:
        stored |= {"base_id": None, "chain": 0, "body": pack(snapshot.body)}
    connection.execute(insert(snapshots), stored)
    if screenshot:
        connection.execute(insert(screenshots), {"version_id": version_id, "image": screenshot})
    if after is not None and info.result != IMPORTED:
        connection.execute(_DROP_LATEST, {"page": page_id})


def get_snapshot(connection: Connection, page_id: int, number: int) -> Snapshot | None:
    row = _snapshot_row(connection, page_id, number)
    return None if row is None else Snapshot(row.url, _body(connection, row), row.content_type)


def get_baseline(connection: Connection, page_id: int, number: int) -> Snapshot | None:
    """The newest bytes known for a page whose last version is `number`."""
    last = get_snapshot(connection, page_id, number)
    latest = connection.execute(_LATEST, {"page": page_id}).first()
    if last is None or latest is None:
        return last
    return Snapshot(latest.url, unpack(latest.body, last.body), latest.content_type)


def keep_latest(connection: Connection, page_id: int, number: int, snapshot: Snapshot) -> None:
    """Remember bytes that read the same as the last version, `number`."""
    if last := get_snapshot(connection, page_id, number):
        described = {"page_id": page_id, "url": snapshot.url, "content_type": snapshot.content_type}
        put(connection, latest_snapshots, **described, body=pack(snapshot.body, last.body))


def list_versions(connection: Connection, page_id: int) -> list[VersionInfo]:
    """Oldest first. Imported versions can be older than their numbers say."""
    columns = [versions.c[name] for name in VersionInfo.__slots__]
    query = select(*columns).where(versions.c.page_id == page_id).order_by(versions.c.time, versions.c.number)
    return [VersionInfo(*row) for row in connection.execute(query)]


def get_edits(connection: Connection, page_id: int, number: int) -> tuple[Edit, ...]:
    packed = connection.scalar(
        select(versions.c.edits).where(_NUMBERED), {"page": page_id, "version": number}
    )
    return unpack_edits(packed) if packed else ()


def get_screenshot(connection: Connection, page_id: int, number: int) -> bytes | None:
    query = select(screenshots.c.image).join(versions).where(_NUMBERED)
    image: bytes | None = connection.scalar(query, {"page": page_id, "version": number})
    return image


def _snapshot_row(connection: Connection, page_id: int, number: int) -> Row[Any] | None:
    return connection.execute(_BY_NUMBER, {"page": page_id, "version": number}).first()


def _body(connection: Connection, row: Row[Any]) -> bytes:
    chain = [row.body]
    while row.base_id is not None:
        base = connection.execute(_BY_ID, {"id": row.base_id}).first()
        if base is None:
            raise StoreError("A stored version has lost its base. Restore the database from a backup.")
        row = base
        chain.append(row.body)
    body = b""
    for packed in reversed(chain):
        body = unpack(packed, body)
    return body
