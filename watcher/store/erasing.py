"""Deleting history, with every row that quotes it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, or_, select, update

from watcher.store.packing import pack_edits
from watcher.store.schema import events, hosts, observations, outbox, pages, versions, watches

ERASED = "The version before this change is no longer kept."


def options_with_retention(connection: Connection, *, all_watches: bool) -> dict[int, Mapping[str, Any]]:
    query = select(watches.c.id, watches.c.options)
    if not all_watches:
        named = (watches.c.options[key].as_string().is_not(None) for key in ("keep_days", "keep_versions"))
        query = query.where(or_(*named))
    return {row.id: row.options for row in connection.execute(query)}


def pages_to_prune(
    connection: Connection, watch_id: int, most: int | None, cutoff: float | None
) -> list[int]:
    """Those with more than `most` versions, or with two from before the cutoff."""
    too_many = [] if most is None else [func.count() > most]
    too_old = [] if cutoff is None else [func.count().filter(versions.c.time < cutoff) > 1]
    query = select(versions.c.page_id).join(pages).where(pages.c.watch_id == watch_id)
    return list(connection.scalars(query.group_by(versions.c.page_id).having(or_(*too_many, *too_old))))


def blank_versions(connection: Connection, page_id: int, gone: Collection[int], next_ones: set[int]) -> None:
    """Edits and summaries quote the version that they start from: the one before, or the one last told."""
    alerted = select(events.c.since, events.c.version).where(events.c.page_id == page_id)
    quoting = next_ones | {version for since, version in connection.execute(alerted) if since in gone}
    if rows := [{"kept": number} for number in quoting.difference(gone)]:
        one = (versions.c.page_id == page_id) & (versions.c.number == bindparam("kept"))
        connection.execute(update(versions).where(one).values(summary=None, edits=pack_edits(())), rows)


def stale_events(connection: Connection, watch_id: int, cutoff: float | None) -> dict[int, bool]:
    """Delivered events to erase: each with True if it goes whole, and False if only its edits do."""

    def is_gone(number: ColumnElement[int]) -> ColumnElement[bool]:
        stored = select(versions.c.id).where(
            versions.c.page_id == events.c.page_id, versions.c.number == number
        )
        return number.is_not(None) & ~stored.correlate(events).exists()

    whole = or_(is_gone(events.c.version), *([] if cutoff is None else [events.c.time < cutoff]))
    query = select(events.c.number, whole).join(pages).where(pages.c.watch_id == watch_id)
    query = query.where(or_(whole, is_gone(events.c.since)), events.c.number.not_in(select(outbox)))
    return {number: bool(goes) for number, goes in connection.execute(query)}


def erase_events(connection: Connection, stale: Mapping[int, bool]) -> None:
    one = events.c.number == bindparam("event")
    blank = update(events).values(since=None, summary=ERASED, edits=pack_edits(()), more_edits=0, item=None)
    if whole := [{"event": number} for number, goes in stale.items() if goes]:
        connection.execute(delete(events).where(one), whole)
    if quoting := [{"event": number} for number, goes in stale.items() if not goes]:
        connection.execute(blank.where(one), quoting)


def erase_observations(connection: Connection, watch_id: int, cutoff: float) -> int:
    """Delete the prices that had been replaced or withdrawn by the cutoff."""

    def is_old(table: Any) -> ColumnElement[bool]:
        of_watch = table.c.page_id.in_(select(pages.c.id).where(pages.c.watch_id == watch_id))
        old: ColumnElement[bool] = of_watch & (table.c.time < cutoff)
        return old

    other = observations.alias()
    in_force = select(func.max(other.c.id)).where(is_old(other)).group_by(other.c.page_id, other.c.item)
    replaced = select(observations.c.id).where(is_old(observations)).except_(in_force)
    ended = observations.c.gone | observations.c.id.in_(replaced)
    return connection.execute(delete(observations).where(is_old(observations), ended)).rowcount


def erase_watch(connection: Connection, watch_id: int, now: float) -> None:
    """Every table follows by its foreign key. A host is remembered only while something is owed to it."""
    own = select(pages.c.host).where(pages.c.watch_id == watch_id)
    others = select(pages.c.host).where(pages.c.watch_id != watch_id)
    unowed = ~hosts.c.blocked & (hosts.c.ready_at <= now)
    connection.execute(delete(hosts).where(unowed, hosts.c.name.in_(own.except_(others))))
    connection.execute(delete(watches).where(watches.c.id == watch_id))
