"""Adding, finding, changing and removing watches."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from watcher.api.base import reads
from watcher.api.exports import Exports
from watcher.check import overview
from watcher.check.overview import Overview
from watcher.config.lists import list_path
from watcher.config.options import validate
from watcher.errors import UsageError
from watcher.history import purging
from watcher.model.watch import StoredWatch
from watcher.sites.seen import SeenSet
from watcher.sites.seen_kinds import seen_set
from watcher.store.hosts import set_blocked
from watcher.store.pages import make_blocked_due
from watcher.store.watches import set_muted
from watcher.urls import host_of, parse_address
from watcher.watches import manage
from watcher.watches.manage import WatchRef, find_watch
from watcher.watches.sync import forget_list, sync


class Watches(Exports):
    watch = reads(find_watch)
    page = reads(manage.find_page)

    def watches(self, tag: str | None = None, *, removed: bool = False) -> list[Overview]:
        with self._read() as connection:
            return list(overview.watches(connection, tag, removed, self.settings.every))

    def pages(self, watch: WatchRef) -> list[Overview]:
        """A site's pages, or a spider's items."""
        with self._read() as connection:
            return list(overview.pages(connection, find_watch(connection, watch), self.settings.every))

    def add(self, url: str, **options: Any) -> StoredWatch:
        """Watch a page, unless it is watched already. The options are the configuration's."""
        if list_path(url):
            raise UsageError(f"{url} is a list of watches. Use follow() for it.")
        return self.add_all([validate(options | {"url": url}, url)])[0][0]

    def add_all(self, validated: Iterable[Mapping[str, Any]]) -> list[tuple[StoredWatch, bool]]:
        """Add watches in one transaction. Returns each, and whether it is new."""
        with self._write() as connection:
            return [manage.add(connection, options, self.settings) for options in validated]

    def follow(self, *lists: str | Path) -> list[str]:
        """Watch what these files list, and read them again at every check. Returns their problems."""
        return sync(self.workspace, [_list(name) for name in lists])

    def unfollow(self, file: str | Path) -> int:
        """Stop following a list. Returns how many watches were paused."""
        return forget_list(self.workspace, _list(file))

    def edit(self, watch: WatchRef, *, unset: Sequence[str] = (), **options: Any) -> StoredWatch:
        with self._write() as connection:
            stored = find_watch(connection, watch)
            manage.edit(connection, stored, options, unset, self.settings)
            return find_watch(connection, stored.id)

    def pause(self, *watches: WatchRef) -> list[StoredWatch]:
        return self._each(watches, manage.pause)

    def resume(self, *watches: WatchRef) -> list[StoredWatch]:
        return self._each(watches, manage.resume)

    def mute(self, *watches: WatchRef, muted: bool = True) -> list[StoredWatch]:
        """Store these watches' events without sending them."""
        return self._each(watches, lambda connection, stored: set_muted(connection, stored.id, muted))

    def make_due(self, *watches: WatchRef) -> list[StoredWatch]:
        return self._each(watches, manage.make_due)

    def remove(self, *watches: WatchRef) -> list[StoredWatch]:
        """Stop watching. The history stays."""
        return self._each(watches, manage.remove)

    def purge(self, *watches: WatchRef, lists: Iterable[Path] = ()) -> list[StoredWatch]:
        """Erase these watches, and those of these lists, with all that is stored of them."""
        found = [self.watch(watch) for watch in watches]
        found += [stored for path in lists for stored in purging.unfollow(self.workspace, path)]
        purging.purge(self.workspace, found)
        return found

    def block(self, *hosts: str, blocked: bool = True) -> list[str]:
        """Send no more requests to these hosts, or to those of these URLs. Returns their names."""
        names = [host_of(parse_address(host if "://" in host else f"https://{host}")) for host in hosts]
        with self._write() as connection:
            for name in names:
                set_blocked(connection, name, blocked)
                if not blocked:
                    make_blocked_due(connection, name, time.time())
        return names

    def seen(self, watch: WatchRef) -> SeenSet:
        """The URLs that a site or a spider has seen. Use it in a `with`."""
        return seen_set(self.workspace, self.watch(watch).watch)

    def _each(
        self, watches: Iterable[WatchRef], act: Callable[[Connection, StoredWatch], None]
    ) -> list[StoredWatch]:
        """Apply `act` to the watches in one transaction, and return them as they are then."""
        with self._write() as connection:
            found = [find_watch(connection, watch) for watch in watches]
            for stored in found:
                act(connection, stored)
            return [find_watch(connection, stored.id) for stored in found]


def _list(name: str | Path) -> Path:
    if path := name if isinstance(name, Path) and name.is_absolute() else list_path(str(name)):
        return path
    raise UsageError(f"There is no list {name}.")
