"""Pages: their state, and which of them are due."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any, get_args

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    and_,
    bindparam,
    case,
    func,
    literal_column,
    or_,
    select,
    update,
)

from watcher.batches import batches
from watcher.model.pages import CLOCK_SLACK, UNREACHED, Flips, Page, Ticket, rules_for
from watcher.model.watch import Watch, WatchState
from watcher.store.schema import pages, versions, watches
from watcher.store.silences import last_silenced

EARLY_SHARE = 0.1  # cron is never exact, so a single run takes pages this close to their interval
_FIELDS = [field.name for field in fields(Page)]
_SAVED = [name for name in _FIELDS if name not in ("id", "watch_id", "url", "key", "flips")]
_NO_FLIPS = Flips()

PAGE_COLUMNS = [pages.c[name] for name in _FIELDS]
TICKET_COLUMNS = pages.c.id, pages.c.revision, pages.c.host, pages.c.priority, pages.c.role, pages.c.result
# With any of these, a check may prove a page unchanged without reading it.
SHORTCUTS = "etag", "last_modified", "body_digest", "markup_digest"
IS_LAST_VERSION = (versions.c.page_id == pages.c.id) & (versions.c.number == pages.c.version)
SHOWN_URL = case((pages.c.key.is_(None), pages.c.url), else_=pages.c.request_url)
IDLE_STATES = [state for state in get_args(WatchState) if state != "active"]
# Not `== "active"`: SQLite would expect few such watches, and walk through them all by their index.
# With parameters for the states, PostgreSQL's prepared plan would expect none.
_IS_ACTIVE = and_(*(watches.c.state != literal_column(f"'{state}'") for state in IDLE_STATES))
WITH_ACTIVE_WATCH = (pages.c.watch_id == watches.c.id) & _IS_ACTIVE
_LOAD = select(*PAGE_COLUMNS, watches.c.options, watches.c.muted).where(
    pages.c.id == bindparam("page"), WITH_ACTIVE_WATCH
)
_SAVE = update(pages).where(pages.c.id == bindparam("page"), pages.c.revision == bindparam("read_at"))


def page_of(row: Iterable[Any]) -> Page:
    """The page in a row that starts with PAGE_COLUMNS."""
    values = dict(zip(_FIELDS, row, strict=False))
    if values["key"] is not None:
        values["url"] = values["request_url"]
    flips = values["flips"]
    values["flips"] = Flips(flips["other"], tuple(flips["ages"]), flips["damped"]) if flips else _NO_FLIPS
    return Page(**values)


def get_page(connection: Connection, page_id: int) -> Page | None:
    return next(pages_where(connection, pages.c.id == page_id), None)


def seed_of(connection: Connection, watch_id: int) -> Page:
    return next(pages_where(connection, pages.c.watch_id == watch_id, pages.c.role == "seed"))


def pages_of(connection: Connection, watch_id: int) -> list[Page]:
    return list(pages_where(connection, pages.c.watch_id == watch_id))


def pages_at(connection: Connection, url: str) -> list[Page]:
    return list(pages_where(connection, pages.c.url == url))


def pages_where(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[Page]:
    return map(page_of, connection.execute(select(*PAGE_COLUMNS).where(*conditions).order_by(pages.c.id)))


def load_for_check(connection: Connection, page_id: int) -> tuple[Watch, Page, bool] | None:
    """A page of an active watch, with that watch and whether it is muted."""
    row = connection.execute(_LOAD, {"page": page_id}).first()
    if row is None:
        return None
    page, watch = page_of(row), Watch.from_options(row.options, row.watch_id)
    if watch.quiet:
        watch = replace(watch, last_silenced=last_silenced(connection, page_id))
    return rules_for(watch, page), page, row.muted


def save_page(connection: Connection, page: Page) -> bool:
    """Write a page's next revision. False, and nothing written, if someone else did so first."""
    values = {name: getattr(page, name) for name in _SAVED}
    flips = page.flips
    packed = {"other": flips.other_version, "ages": flips.ages, "damped": flips.damped}
    values |= {"flips": None if flips == _NO_FLIPS else packed, "revision": page.revision + 1}
    return connection.execute(_SAVE, values | {"page": page.id, "read_at": page.revision}).rowcount == 1


def set_due_times(connection: Connection, due: Mapping[int, float | None]) -> None:
    if due:
        statement = update(pages).where(pages.c.id == bindparam("page"))
        connection.execute(statement, [{"page": id, "due_at": time} for id, time in due.items()])


def make_blocked_due(connection: Connection, host: str, now: float) -> None:
    blocked = (pages.c.host == host) & (pages.c.result == "blocked") & (pages.c.due_at > now)
    connection.execute(update(pages).where(blocked).values(due_at=now))


def forget_shortcuts(connection: Connection, watch_id: int) -> None:
    """Have each page of a watch fetched and read in full at its next check."""
    cleared = dict.fromkeys([*SHORTCUTS, "detour"])
    connection.execute(update(pages).where(pages.c.watch_id == watch_id).values(cleared))


def nearly_due(now: float) -> ColumnElement[bool]:
    """The condition for the pages that a single run takes."""
    early = (pages.c.due_at - func.coalesce(pages.c.checked_at, pages.c.due_at)) * EARLY_SHARE
    return or_(pages.c.due_at - early <= now, pages.c.result == "deferred", checked_in_the_future(now))


def tickets(connection: Connection, *conditions: ColumnElement[bool]) -> list[Ticket]:
    """Tickets for the pages of active watches that meet the conditions, the longest unchecked first."""
    query = select(*TICKET_COLUMNS).where(WITH_ACTIVE_WATCH, *conditions)
    rows = connection.execute(query.order_by(func.coalesce(pages.c.checked_at, 0), pages.c.id))
    return [Ticket.for_page(*row) for row in rows]


def tickets_for_pages(connection: Connection, page_ids: Iterable[int]) -> list[Ticket]:
    return tickets(connection, pages.c.id.in_(page_ids))


def tickets_for_all(connection: Connection) -> list[Ticket]:
    return tickets(connection, pages.c.due_at.is_not(None))


def tickets_nearly_due(connection: Connection, now: float) -> list[Ticket]:
    return tickets(connection, nearly_due(now))


def tickets_for_watches(connection: Connection, watch_ids: Iterable[int], now: float | None) -> list[Ticket]:
    """Each watch's seed, and its other pages that are due at `now` (all of them for None)."""
    others = pages.c.due_at.is_not(None) if now is None else nearly_due(now)
    wanted = or_(pages.c.role == "seed", others)
    return [
        ticket
        for batch in batches(sorted(set(watch_ids)), 5000)
        for ticket in tickets(connection, pages.c.watch_id.in_(batch), wanted)
    ]


def checked_in_the_future(now: float | ColumnElement[float]) -> ColumnElement[bool]:
    """The pages checked before the clock was set back, whose due time may be years away."""
    return pages.c.due_at.is_not(None) & (pages.c.checked_at > now + CLOCK_SLACK)


def reach(connection: Connection, since: float) -> Row[int, int, int, int]:
    """Counts the silent hosts and pages that have not alerted, and the hosts that have answered since."""
    silent = pages.c.code.in_(UNREACHED) & (~pages.c.failing_alerted | (pages.c.code == "offline"))
    answering = (pages.c.checked_at >= since) & pages.c.http.is_not(None)
    counts = (
        func.count(pages.c.host.distinct()).filter(silent).label("silent_hosts"),
        func.count().filter(silent).label("silent_pages"),
        func.count(pages.c.host.distinct()).filter(answering).label("answering_hosts"),
        func.count().filter(pages.c.code == "offline").label("alerted"),
    )
    return connection.execute(select(*counts).where(WITH_ACTIVE_WATCH, silent | answering)).one()
