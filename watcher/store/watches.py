"""Watches, each with its seed page."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, or_, select, update

from watcher.batches import batches
from watcher.model.pages import FAILED
from watcher.model.watch import Kind, StoredWatch, WatchState
from watcher.store.schema import COPIED_OPTIONS, latest_snapshots, pages, watches
from watcher.urls import canonical, host_of, request_url


def stored_watch(row: Row[Any]) -> StoredWatch:
    return StoredWatch(
        row.id, row.address, row.options, row.additions, row.origin, row.state, row.muted, row.was_paused
    )


def all_watches(connection: Connection) -> Iterator[StoredWatch]:
    return map(stored_watch, connection.execute(select(watches).order_by(watches.c.id)))


def get_watch(connection: Connection, watch_id: int) -> StoredWatch | None:
    return next(iter(_where(connection, watches.c.id == watch_id)), None)


def get_watches(connection: Connection, ids: Iterable[int]) -> list[StoredWatch]:
    """In the order of the ids."""
    wanted = list(ids)
    found = {one.id: one for batch in batches(wanted) for one in _where(connection, watches.c.id.in_(batch))}
    return [found[id] for id in wanted if id in found]


def watches_at(connection: Connection, url: str) -> list[StoredWatch]:
    return _where(connection, watches.c.address == canonical(url))


def spider_at(connection: Connection, address: str) -> StoredWatch | None:
    return next(iter(_where(connection, watches.c.address == address)), None)


def watches_named(connection: Connection, name: str) -> list[StoredWatch]:
    return _where(connection, watches.c.name == name)


def of_kind(kind: Kind) -> ColumnElement[bool]:
    return watches.c.kind.is_(None) | (watches.c.kind == kind) if kind == "page" else watches.c.kind == kind


def watches_of_kind(connection: Connection, *kinds: Kind) -> list[StoredWatch]:
    return _where(connection, or_(*map(of_kind, kinds)))


def count_watches(connection: Connection) -> dict[WatchState, int]:
    query = select(watches.c.state, func.count()).group_by(watches.c.state)
    return {state: count for state, count in connection.execute(query)}  # noqa: C416 (a result has keys())


def add_watches(
    connection: Connection, entries: Sequence[Mapping[str, Any]], origin: str | None, now: float
) -> list[int]:
    """Store watches from their validated options. Their seeds are due at once."""
    common = dict[str, Any](origin=origin, state="active", muted=False, additions={}, created_at=now)
    statement = insert(watches).returning(watches.c.id, sort_by_parameter_order=True)
    ids: list[int] = []
    for batch in batches(entries):
        added = connection.scalars(statement, [common | _watch_row(options) for options in batch]).all()
        seeds = [
            {"watch_id": id, "due_at": now} | _seed_row(each) for id, each in zip(added, batch, strict=True)
        ]
        connection.execute(insert(pages), seeds)
        ids += added
    return ids


def set_options(connection: Connection, watch_id: int, options: Mapping[str, Any]) -> None:
    connection.execute(update(watches).where(watches.c.id == watch_id).values(_watch_row(options)))
    seed = (pages.c.watch_id == watch_id) & (pages.c.role == "seed")
    # The new revision stops the commit of a check that is under way with the old options.
    connection.execute(update(pages).where(seed).values(revision=pages.c.revision + 1, **_seed_row(options)))


def set_additions(connection: Connection, watch_id: int, additions: Mapping[str, list[str]]) -> None:
    connection.execute(update(watches).where(watches.c.id == watch_id).values(additions=dict(additions)))


def set_state(connection: Connection, watch_id: int, state: WatchState) -> None:
    changes = {"state": state, "was_paused": watches.c.state == "paused" if state == "left" else False}
    connection.execute(update(watches).where(watches.c.id == watch_id).values(changes))


def restore_state(connection: Connection, former: StoredWatch) -> None:
    values = {"state": former.state, "was_paused": former.was_paused, "origin": former.origin}
    connection.execute(update(watches).where(watches.c.id == former.id).values(values))


def forget_failure(connection: Connection, page_id: int) -> None:
    """Clear a page's failure. `failing_alerted` stays, so that its recovery is alerted too."""
    cleared = dict[str, Any].fromkeys(["result", "http", "reason", "code"]) | {"failures": 0}
    connection.execute(update(pages).where(pages.c.id == page_id, pages.c.result.in_(FAILED)).values(cleared))


def forget_baseline(connection: Connection, page_id: int) -> None:
    """Have the page's next version compared with none. Its versions stay."""
    cleared = dict.fromkeys(["version", "alerted_version", "fingerprint", "reading", "flips"])
    connection.execute(update(pages).where(pages.c.id == page_id).values(cleared))
    connection.execute(delete(latest_snapshots).where(latest_snapshots.c.page_id == page_id))


def set_origin(connection: Connection, watch_id: int, origin: str | None) -> None:
    connection.execute(update(watches).where(watches.c.id == watch_id).values(origin=origin))


def set_muted(connection: Connection, watch_id: int, muted: bool) -> None:
    connection.execute(update(watches).where(watches.c.id == watch_id).values(muted=muted))


def _where(connection: Connection, condition: ColumnElement[bool]) -> list[StoredWatch]:
    return [stored_watch(row) for row in connection.execute(select(watches).where(condition).order_by("id"))]


def _watch_row(options: Mapping[str, Any]) -> dict[str, Any]:
    address = options["url"] if options.get("kind") == "spider" else canonical(options["url"])
    copied = {name: options.get(name) for name in COPIED_OPTIONS}
    copied |= {name: json.dumps(value) for name, value in copied.items() if isinstance(value, list | tuple)}
    return {"address": address, "name": options.get("name"), "options": dict(options), **copied}


def _seed_row(options: Mapping[str, Any]) -> dict[str, Any]:
    url = options["url"]
    if options.get("kind") == "spider":  # Scrapy runs it, so it is never due
        return {"url": url, "request_url": url, "host": "", "may_be_private": True, "due_at": None}
    return {
        "url": url,
        "request_url": request_url(url),
        "host": host_of(url),
        "may_be_private": not options.get("public_only"),
    }
