"""What is remembered of each channel between runs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, func, select, update

from watcher.model.alerts import Failure, Heartbeat
from watcher.model.pages import SOURCES
from watcher.model.watch import Watch
from watcher.store.database import put
from watcher.store.pages import SHOWN_URL
from watcher.store.schema import channels, deliveries, events, outbox, pages, watches

_MOST_FAILURES = 10
_HAS_OWN = watches.c.notify.is_not(None)
_IN_USE = watches.c.state.not_in(("left", "removed"))  # SQLite would walk the index for `in_`


@dataclass(frozen=True, slots=True)
class ChannelState:
    channel: str  # a digest of its address, which may hold a secret
    name: str
    gets: str  # this and `position` help to know it again when its address is edited
    position: int
    taken_out: bool = False  # no configuration or watch names it any more
    failures: int = 0  # in a row
    error: str | None = None
    retry_at: float = 0.0  # for `run`
    not_before: float = 0.0  # from its Retry-After
    gone: bool = False  # it answered 410
    released_at: float = 0.0  # when its `digest_at` last came, or was set
    heartbeat_since: float | None = None  # while a heartbeat is owed: the start of the time that it covers


def all_channels(connection: Connection, *, troubled: bool = False) -> dict[str, ChannelState]:
    """With `troubled`, only those that fail or that have alerts to take."""
    query = select(channels).order_by(channels.c.position, channels.c.channel)
    if troubled:
        query = query.where(
            channels.c.error.is_not(None) | channels.c.channel.in_(select(deliveries.c.channel))
        )
    return {row.channel: ChannelState(**row._mapping) for row in connection.execute(query)}


def save(connection: Connection, state: ChannelState) -> None:
    put(connection, channels, **asdict(state))


def forget(connection: Connection, keys: Iterable[str]) -> None:
    for key in keys:
        connection.execute(delete(channels).where(channels.c.channel == key))


def clear_errors(connection: Connection, keys: Iterable[str]) -> None:
    for key in keys:
        connection.execute(
            update(channels).where(channels.c.channel == key).values(failures=0, error=None, gone=False)
        )


def watches_with_channels(connection: Connection, most: int | None = None) -> list[Watch]:
    """Those in use, or the first `most` of them, and those whose alerts wait, even if they are removed."""
    owing = (
        select(pages.c.watch_id)
        .select_from(outbox.join(events).join(pages))
        .where(pages.c.watch_id == watches.c.id)
    )
    first = select(watches.c.id).where(_HAS_OWN, _IN_USE).order_by(watches.c.id).limit(most)
    is_listed = watches.c.id.in_(first.correlate(None)) if most else _IN_USE
    query = select(watches.c.id, watches.c.options).where(_HAS_OWN, is_listed | owing.exists())
    return [
        Watch.from_options(row.options, row.id) for row in connection.execute(query.order_by(watches.c.id))
    ]


def own_addresses(connection: Connection, most: int | None) -> dict[int, list[str]]:
    """Each watch's own channels, by its id."""
    query = select(watches.c.id, watches.c.options["notify"]).where(_HAS_OWN, _IN_USE).order_by(watches.c.id)
    return dict(connection.execute(query.limit(most)).all())


def any_watch_has_one(connection: Connection) -> bool:
    return connection.scalar(select(watches.c.id).where(_HAS_OWN, _IN_USE).limit(1)) is not None


def active_watches(connection: Connection) -> list[Watch]:
    query = select(watches.c.id, watches.c.options).where(watches.c.state == "active")
    return [Watch.from_options(row.options, row.id) for row in connection.execute(query)]


def heartbeat(connection: Connection, watch_ids: set[int], since: float) -> Heartbeat:
    """What was checked of these watches, and what fails."""
    watched = pages.c.role.not_in(("item", *SOURCES)) & pages.c.checked_at.is_not(None)
    counts = select(pages.c.watch_id, func.count(), func.count().filter(pages.c.checked_at >= since))
    rows = [
        r for r in connection.execute(counts.where(watched).group_by(pages.c.watch_id)) if r[0] in watch_ids
    ]
    # A site's dead link was never a page.
    fails = pages.c.result.in_(("failed", "blocked")) & ((pages.c.role == "seed") | (pages.c.failing_alerted))
    troubled = select(pages.c.watch_id, SHOWN_URL, pages.c.reason).where(watched, fails).order_by(pages.c.id)
    failures = [Failure(url, why or "") for id, url, why in connection.execute(troubled) if id in watch_ids]
    total, checked = (sum(row[column] for row in rows) for column in (1, 2))
    return Heartbeat(since, total, checked, len(failures), failures[:_MOST_FAILURES])
