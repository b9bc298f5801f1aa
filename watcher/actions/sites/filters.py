"""Keeping each site's seen set in step with the database, which is the truth."""

from __future__ import annotations

import uuid
from collections import Counter, OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from sqlalchemy import Connection

from watcher.actions.workspace import Workspace
from watcher.frontier.seen.open import open_seen
from watcher.frontier.seen.protocol import Seen
from watcher.frontier.seen.shared import Fingerprints
from watcher.model.watch import Watch
from watcher.store import origins, sites

NO_SITE = "empty"  # the stamp before the seed has been read
_MOST_OPEN = 64


def new_stamp() -> str:
    """Random, since a counter would repeat itself after a backup is restored."""
    return uuid.uuid4().hex


@dataclass(slots=True)
class _Open:
    kind: str
    seen: Seen
    inlinks: Counter[int] = field(default_factory=Counter)


class Filters:
    """The seen sets of the sites that were crawled last."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._open: OrderedDict[int, _Open] = OrderedDict()

    def current(self, connection: Connection, watch: Watch, *, rebuild: bool = False) -> Seen:
        """The watch's set, rebuilt first if it was lost, or knows more or less than the database."""
        site = sites.get_site(connection, watch.id)
        seen, stamp = self._entry(watch).seen, site.stamp if site else NO_SITE
        with self.explained():
            if rebuild or seen.stamp() != stamp:
                seen.rebuild(self._contents(connection, watch), stamp)
        return seen

    def unseen(self, watch: Watch, urls: Sequence[str]) -> list[str]:
        with self._workspace.database.read() as connection, self.explained():
            return self.current(connection, watch).unseen(urls)

    def mark(self, watch: Watch, urls: Sequence[str], old_stamp: str, stamp: str) -> None:
        """Follow a transaction that gave these URLs their rows, and the site a new stamp."""
        seen = self._entry(watch).seen
        with self.explained():
            seen.add(urls)
            seen.restamp(old_stamp, stamp)

    def note_content(self, watch: Watch, fingerprint: str, stamp: str | None) -> bool:
        """Note a fingerprint, and say whether the site may have had it before. Only Redis can say no."""
        if (redis := self._workspace.redis) is None:
            return True
        with self.explained():
            is_new = Fingerprints(redis, watch.id).add([fingerprint])
            return (
                not is_new
                or stamp is None
                or open_seen(watch, self._workspace.folder, redis).stamp() != stamp
            )

    def inlinks(self, watch: Watch) -> Counter[int]:
        """How many pages were seen to link to each URL, by its hash."""
        return self._entry(watch).inlinks

    def explained(self) -> AbstractContextManager[None]:
        if (redis := self._workspace.redis) is None:
            return nullcontext()
        from watcher.frontier.connection import explained

        return explained(redis)

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].seen.close()

    def _entry(self, watch: Watch) -> _Open:
        entry = self._open.get(watch.id)
        if entry is None or entry.kind != watch.seen:
            with self.explained():
                seen = open_seen(watch, self._workspace.folder, self._workspace.redis)
            entry = self._open[watch.id] = _Open(watch.seen, seen)
            if len(self._open) > _MOST_OPEN:
                self._open.popitem(last=False)[1].seen.close()
        self._open.move_to_end(watch.id)
        return entry

    def _contents(self, connection: Connection, watch: Watch) -> Iterator[str]:
        yield from origins.seen_urls(connection, watch.id)
        # Still inside the rebuilding, so that the stamp vouches for the fingerprints too.
        if (redis := self._workspace.redis) is not None:
            Fingerprints(redis, watch.id).add(sites.seen_fingerprints(connection, watch.id))
