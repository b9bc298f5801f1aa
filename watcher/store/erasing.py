"""Deleting history, with every row that quotes it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    bindparam,
    delete,
    false,
    func,
    or_,
    select,
    true,
    union,
    update,
)

from watcher.store.packing import pack_edits
from watcher.store.schema import events, hosts, judgements, observations, outbox, pages, versions, watches

ERASED = "The version before this change is no longer kept."


def retentions(connection: Connection, *, all_watches: bool) -> dict[int, tuple[int | None, int | None]]:
    """Each watch's own `keep_days` and `keep_versions`."""
    own = [watches.c.options[key].as_integer() for key in ("keep_days", "keep_versions")]
    query = select(watches.c.id, *own).where(
        true() if all_watches else or_(*(each.is_not(None) for each in own))
    )
    return {watch_id: (days, versions) for watch_id, days, versions in connection.execute(query)}


def watches_to_prune(connection: Connection, most: int | None, cutoff: float | None) -> set[int]:
    """All that may have something to erase under this retention."""
    stale = _stale(cutoff)[1]
    found = [
        _too_long(select(pages.c.watch_id), most, cutoff),
        select(pages.c.watch_id).join(events).where(stale),
    ]
    if cutoff is not None:
        ended = observations.c.time < cutoff, observations.c.gone | ~observations.c.latest
        found.append(select(pages.c.watch_id).join(observations).where(*ended))
    return set(connection.scalars(union(*found)))


def pages_to_prune(
    connection: Connection, watch_id: int, most: int | None, cutoff: float | None
) -> list[int]:
    """Those with more than `most` versions, or with two from before the cutoff."""
    return list(
        connection.scalars(_too_long(select(pages.c.id).where(pages.c.watch_id == watch_id), most, cutoff))
    )


def _too_long(query: Select[Any], most: int | None, cutoff: float | None) -> Select[Any]:
    too_many = [] if most is None else [func.count() > most]
    too_old = [] if cutoff is None else [func.count().filter(versions.c.time < cutoff) > 1]
    return query.join(versions).group_by(pages.c.id).having(or_(false(), *too_many, *too_old))


def blank_versions(connection: Connection, page_id: int, gone: Collection[int], next_ones: set[int]) -> None:
    """Clear the edits and summaries that quote a version which is gone."""
    alerted = select(events.c.since, events.c.version).where(events.c.page_id == page_id)
    quoting = next_ones | {version for since, version in connection.execute(alerted) if since in gone}
    if rows := [{"kept": number} for number in quoting.difference(gone)]:
        one = (versions.c.page_id == page_id) & (versions.c.number == bindparam("kept"))
        connection.execute(update(versions).where(one).values(summary=None, edits=pack_edits(())), rows)


def stale_events(connection: Connection, watch_id: int, cutoff: float | None) -> dict[int, bool]:
    """Delivered events to erase: each with True if it goes whole, and False if only its edits do."""
    whole, stale = _stale(cutoff)
    query = select(events.c.number, whole).join(pages).where(pages.c.watch_id == watch_id, stale)
    return {number: bool(goes) for number, goes in connection.execute(query)}


def _stale(cutoff: float | None) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    """Whether an event goes whole, and whether anything of it goes."""

    def is_gone(number: ColumnElement[int]) -> ColumnElement[bool]:
        stored = select(versions.c.id).where(
            versions.c.page_id == events.c.page_id, versions.c.number == number
        )
        return number.is_not(None) & ~stored.correlate(events).exists()

    whole = or_(is_gone(events.c.version), *([] if cutoff is None else [events.c.time < cutoff]))
    return whole, or_(whole, is_gone(events.c.since)) & events.c.number.not_in(select(outbox.c.event))


def erase_events(connection: Connection, stale: Mapping[int, bool]) -> None:
    one = events.c.number == bindparam("event")
    blank = update(events).values(
        since=None, summary=ERASED, edits=pack_edits(()), more_edits=0, item=None, text=None
    )
    if whole := [{"event": number} for number, goes in stale.items() if goes]:
        connection.execute(delete(events).where(one), whole)
    if quoting := [{"event": number} for number, goes in stale.items() if not goes]:
        connection.execute(blank.where(one), quoting)
        connection.execute(delete(judgements).where(judgements.c.event == bindparam("event")), quoting)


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
    """Delete a watch, and by foreign keys all its rows. Its hosts stay only if blocked or backing off."""
    own = select(pages.c.host).where(pages.c.watch_id == watch_id)
    others = select(pages.c.host).where(pages.c.watch_id != watch_id)
    unowed = ~hosts.c.blocked & (hosts.c.ready_at <= now)
    connection.execute(delete(hosts).where(unowed, hosts.c.name.in_(own.except_(others))))
    connection.execute(delete(watches).where(watches.c.id == watch_id))
