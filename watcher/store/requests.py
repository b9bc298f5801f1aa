"""The requests of a user's spider: what came of each, and its last reply."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, or_, select, update
from xxhash import xxh3_128_hexdigest

from watcher.batches import batches
from watcher.errors import DamagedError
from watcher.model.pages import FAILURES_TO_ALERT
from watcher.store.database import put
from watcher.store.packing import pack, unpack
from watcher.store.schema import replies, requests

# "failed" may pass; "refused" is a client error or a rule of conduct; "bad" was read, and gave a bad item.
State = Literal["failed", "refused", "gone", "bad"]


@dataclass(slots=True)
class KnownRequest:
    watch_id: int
    key: str
    url: str  # canonical
    callback: str | None = None
    parent: str | None = None  # the key of the request whose callback gave it; None for a start request
    kwargs: str | None = None  # a digest of its cb_kwargs
    code: str | None = None  # a digest of the spider's source when it was last read
    linked_code: str | None = None  # and when it was last linked
    state: State | None = None  # None where its last try worked
    reason: str | None = None
    parked: Literal["imported", "forgotten"] | None = None  # by `watcher seen`
    first_run: int = 0
    linked_run: int = 0
    read_run: int = 0
    failed_run: int = 0
    failures: int = 0  # runs in a row
    item_count: int = 0
    is_list: bool = False
    quiet: bool = False  # it was there all along, so what its first reading finds is no news
    checked_at: float | None = None  # None: it is due, whatever the schedule
    due_at: float | None = None  # under "auto"
    changes: float = 0.0
    quiet_seconds: float = 0.0
    changed_seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class StoredReply:
    url: str  # after redirects
    variant: str  # a digest of the request's headers that the reply depends on
    digest: str  # of the body
    headers: dict[str, list[str]]


_FIELDS = [field.name for field in fields(KnownRequest)]
_KEYS = requests.c.watch_id == bindparam("watch"), requests.c.key.in_(bindparam("keys", expanding=True))
_KNOWN = select(*(requests.c[name] for name in _FIELDS))
_BY_KEYS = _KNOWN.where(*_KEYS)
_BY_KEY = _KNOWN.where(_KEYS[0], requests.c.key == bindparam("one"))
_CHANGE = update(requests).where(*_KEYS)
_ONE_REPLY = replies.c.watch_id == bindparam("watch"), replies.c.key == bindparam("one")
_REPLY = select(*(replies.c[field.name] for field in fields(StoredReply))).where(*_ONE_REPLY)
_BODY = select(replies.c.body).where(*_ONE_REPLY)


def request_key(*parts: str) -> str:
    return xxh3_128_hexdigest(" ".join(parts).encode())


def get_request(connection: Connection, watch_id: int, key: str) -> KnownRequest | None:
    row = connection.execute(_BY_KEY, {"watch": watch_id, "one": key}).first()
    return KnownRequest(*row) if row else None


def known_requests(connection: Connection, watch_id: int, keys: Iterable[str]) -> dict[str, KnownRequest]:
    results = (connection.execute(_BY_KEYS, {"watch": watch_id, "keys": batch}) for batch in batches(keys))
    return {row.key: KnownRequest(*row) for rows in results for row in rows}


def requests_where(
    connection: Connection, watch_id: int, *conditions: ColumnElement[bool]
) -> list[KnownRequest]:
    return [
        KnownRequest(*row)
        for row in connection.execute(_KNOWN.where(requests.c.watch_id == watch_id, *conditions))
    ]


def requests_at(connection: Connection, watch_id: int, urls: Iterable[str]) -> list[KnownRequest]:
    return [
        known
        for batch in batches(urls)
        for known in requests_where(connection, watch_id, requests.c.url.in_(batch))
    ]


def imported_urls(connection: Connection, watch_id: int) -> list[str]:
    return [known.url for known in requests_where(connection, watch_id, requests.c.parked == "imported")]


def save_request(connection: Connection, known: KnownRequest) -> None:
    put(connection, requests, **{name: getattr(known, name) for name in _FIELDS})


def change_requests(connection: Connection, watch_id: int, keys: Iterable[str], **values: Any) -> None:
    for batch in batches(keys):
        connection.execute(_CHANGE, {"watch": watch_id, "keys": batch, **values})


def seen_urls(connection: Connection, watch_id: int) -> Iterator[str]:
    is_seen = or_(requests.c.parked == "imported", requests.c.parked.is_(None) & (requests.c.read_run > 0))
    return iter(connection.scalars(select(requests.c.url).where(requests.c.watch_id == watch_id, is_seen)))


def unseen_keys(connection: Connection, watch_id: int) -> set[str]:
    """The requests that have a row, and are not in the seen set: never read, or forgotten."""
    unseen = or_(requests.c.parked == "forgotten", requests.c.parked.is_(None) & (requests.c.read_run == 0))
    return set(connection.scalars(select(requests.c.key).where(requests.c.watch_id == watch_id, unseen)))


def listing_callbacks(connection: Connection, watch_id: int) -> list[str]:
    """Those that mostly give several items. Their other pages are lists that happen to be short."""
    several, few = (
        func.count().filter(test) for test in (requests.c.item_count > 1, requests.c.item_count <= 1)
    )
    read = select(requests.c.callback).where(requests.c.watch_id == watch_id, requests.c.read_run > 0)
    return list(connection.scalars(read.group_by(requests.c.callback).having(several >= few)))


def unread_lists(
    connection: Connection, watch_id: int, run: int, complete_run: int, *, all_pages: bool
) -> list[KnownRequest]:
    """Those that were linked in this run and not read whole, but for links that have never worked.

    A new link that is refused counts where a list of its kind has lost its link: it may be its new address.
    """
    row, old = requests.c, requests.alias().c
    unread = or_(row.read_run != run, row.state.is_not(None)) & row.state.is_distinct_from("gone")
    may_yet_work = (row.state == "failed") & (row.failures < FAILURES_TO_ALERT)
    lost = (
        old.watch_id == watch_id,
        old.is_list,
        old.item_count != 1,
        old.linked_run != run,
        old.code.is_not(None),
    )
    is_successor = (row.first_run > complete_run) & row.callback.in_(select(old.callback).where(*lost))
    matters = or_(
        row.is_list & or_(row.read_run > 0, is_successor),
        may_yet_work if all_pages else row.is_list & may_yet_work,
    )
    return requests_where(connection, watch_id, row.linked_run == run, unread, matters)


def failure_at(connection: Connection, watch_id: int, run: int, url: str) -> KnownRequest | None:
    """A request that failed in this run at this address, or after a redirect to it."""
    there = (requests.c.url == url) | requests.c.reason.endswith(f" at {url}", autoescape=True)
    failed = requests.c.watch_id == watch_id, requests.c.failed_run == run, requests.c.state != "bad"
    row = connection.execute(_KNOWN.where(*failed, there).limit(1)).first()
    return KnownRequest(*row) if row else None


def unlink(connection: Connection, watch_id: int, which: ColumnElement[bool]) -> None:
    """Requests that nothing leads to any more lose their replies, and are due if they come back."""
    chosen = requests.c.watch_id == watch_id, which, requests.c.code.is_not(None)
    keys = select(requests.c.key).where(*chosen)
    connection.execute(delete(replies).where(replies.c.watch_id == watch_id, replies.c.key.in_(keys)))
    connection.execute(update(requests).where(*chosen).values(checked_at=None, code=None))


def get_reply(connection: Connection, watch_id: int, key: str) -> StoredReply | None:
    row = connection.execute(_REPLY, {"watch": watch_id, "one": key}).first()
    return StoredReply(*row) if row else None


def get_body(connection: Connection, watch_id: int, key: str) -> bytes | None:
    """None where it is damaged."""
    with suppress(DamagedError):
        return unpack(connection.execute(_BODY, {"watch": watch_id, "one": key}).scalar_one())
    return None


def save_reply(connection: Connection, watch_id: int, key: str, reply: StoredReply, body: bytes) -> None:
    described = {field.name: getattr(reply, field.name) for field in fields(reply)}
    put(connection, replies, watch_id=watch_id, key=key, **described, body=pack(body))
