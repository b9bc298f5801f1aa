"""Keeping each site's seen set in step with the database, which is the truth."""

from __future__ import annotations

import uuid
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass

from sqlalchemy import Connection

from watcher.errors import StoreError
from watcher.frontier.connection import explained
from watcher.frontier.seen.open import erase_seen, open_seen
from watcher.frontier.seen.protocol import Seen
from watcher.frontier.seen.shared import Fingerprints
from watcher.model.watch import Watch
from watcher.store import origins, requests, sites
from watcher.store.watches import get_watch
from watcher.urls import canonical
from watcher.workspace import Workspace

NO_SITE = "empty"  # the stamp before the seed has been read
_MOST_OPEN = 64


def new_stamp(after: str | None = None) -> str:
    """A name for a state of a seen set. It is random, since a counter would repeat after a restore.

    Where URLs were only added, it names the stamp that it comes `after`.
    """
    return uuid.uuid4().hex + (f".{_own_part(after)}" if after else "")


def _own_part(stamp: str) -> str:
    return stamp.partition(".")[0]


@dataclass(slots=True)
class _Open:
    kind: str
    seen: Seen


class Filters:
    """The seen sets of the sites that were crawled last."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._open: OrderedDict[int, _Open] = OrderedDict()

    def current(self, watch: Watch, *, rebuild: bool = False) -> Seen:
        """The watch's set, rebuilt first if it was lost, or knows more or less than the database."""
        seen, database = self._entry(watch).seen, self._workspace.database
        with database.read() as connection, self.explained():
            if not rebuild and seen.stamp() == _stamp(connection, watch):
                return seen
        # Under the watch's lock, so that of several workers one rebuilds, and none adds pages meanwhile.
        with database.write(only=f"watch {watch.id}") as connection, self.explained():
            stamp = _stamp(connection, watch)
            if rebuild or seen.stamp() != stamp:
                seen.rebuild(self._contents(connection, watch), stamp)
        return seen

    def unseen(self, watch: Watch, urls: Sequence[str]) -> list[str]:
        seen = self._entry(watch).seen
        with self.explained():
            with self._workspace.database.read() as connection:
                held, wanted = seen.stamp(), _stamp(connection, watch)
            # One step behind, another worker is about to mark its URLs. Until then their rows stop them.
            is_close = held == wanted or (held is not None and wanted.endswith(f".{_own_part(held)}"))
            return (seen if is_close else self.current(watch)).unseen(urls)

    def mark(self, watch: Watch, urls: Sequence[str], old_stamp: str, stamp: str) -> None:
        """Follow a transaction that gave these URLs their rows, and the site a new stamp."""
        seen = self._entry(watch).seen
        with self.explained():
            seen.add(urls)
            seen.restamp(old_stamp, stamp)

    def may_hold(self, connection: Connection, watch: Watch, fingerprint: str) -> bool:
        """Whether the site may have had this content before. Only Redis can say no."""
        if (redis := self._workspace.redis) is None:
            return True
        with self.explained():
            is_stale = open_seen(watch, self._workspace.folder, redis).stamp() != _stamp(connection, watch)
            return is_stale or fingerprint in Fingerprints(redis, watch.id)

    def note_content(self, watch: Watch, fingerprints: Sequence[str]) -> None:
        if (redis := self._workspace.redis) is not None:
            with self.explained():
                Fingerprints(redis, watch.id).add(fingerprints)

    def is_current(self, watch: Watch) -> bool:
        with self._workspace.database.read() as connection, self.explained():
            return self._entry(watch).seen.stamp() == _stamp(connection, watch)

    def explained(self) -> AbstractContextManager[None]:
        return explained(self._workspace.redis)

    def close(self) -> None:
        while self._open:
            self._close_set(*self._open.popitem())

    def _close_set(self, watch_id: int, entry: _Open) -> None:
        entry.seen.close()
        # If the database is away, that has been said, and must not be said again in place of the cause.
        with suppress(StoreError), self._workspace.database.read() as connection, self.explained():
            if get_watch(connection, watch_id) is None:  # purged while it was open
                erase_seen(watch_id, self._workspace.folder, self._workspace.redis)

    def _entry(self, watch: Watch) -> _Open:
        entry = self._open.get(watch.id)
        if entry is None or entry.kind != watch.seen:
            with self.explained():
                seen = open_seen(watch, self._workspace.folder, self._workspace.redis)
            entry = self._open[watch.id] = _Open(watch.seen, seen)
            if len(self._open) > _MOST_OPEN:
                self._close_set(*self._open.popitem(last=False))
        self._open.move_to_end(watch.id)
        return entry

    def _contents(self, connection: Connection, watch: Watch) -> Iterator[str]:
        yield from seen_urls(connection, watch)
        # Still inside the rebuilding, so that the stamp vouches for the fingerprints too.
        if (redis := self._workspace.redis) is not None:
            Fingerprints(redis, watch.id).add(sites.seen_fingerprints(connection, watch.id))


def seen_urls(connection: Connection, watch: Watch) -> Iterator[str]:
    """What a watch's set must hold."""
    if watch.kind == "spider":
        yield from requests.seen_urls(connection, watch.id)
    elif site := sites.get_site(connection, watch.id):
        yield canonical(site.seed)
        yield from origins.seen_urls(connection, watch.id)


def _stamp(connection: Connection, watch: Watch) -> str:
    site = sites.get_site(connection, watch.id)
    return site.stamp if site else NO_SITE
