"""Reading and pruning what is stored."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from watcher.api.base import Part
from watcher.errors import UsageError
from watcher.history import past, pruning, report, search
from watcher.history import prices as series
from watcher.history.backup import back_up
from watcher.history.export import EXPORTS, Selection
from watcher.history.indexing import catch_up
from watcher.history.past import Diff, When
from watcher.history.retention import Retention
from watcher.model.content import Version
from watcher.model.events import Edit, Event, counted
from watcher.model.pages import VersionInfo
from watcher.prices.comparing import Match
from watcher.store.events import recent_events
from watcher.store.scrubbing import scrub
from watcher.store.versions import list_versions
from watcher.times import moment
from watcher.watches.manage import PageRef, WatchRef, find_page, find_watch
from watcher.watches.scope import choose


class History(Part):
    def events(self, watch: PageRef | None = None, *, limit: int = 50) -> list[Event]:
        """The latest events of all watches, of one, or of one item, oldest first."""
        with self._read() as connection:
            return recent_events(connection, limit, find_page(connection, watch)[1] if watch else None)[::-1]

    def versions(self, page: PageRef) -> list[VersionInfo]:
        """A page's versions, oldest first. A spider's own are its runs in which an item changed."""
        with self._read() as connection:
            return list_versions(connection, find_page(connection, page)[1].id)

    def version_info(self, page: PageRef, when: When | None = None) -> VersionInfo:
        with self._read() as connection:
            return past.version_at(connection, find_page(connection, page)[1], when)

    def version(self, page: PageRef, when: When | None = None, *, whole: bool = False) -> Version:
        """A stored version, by default the newest. With `whole`, no rule of the watch leaves text out."""
        with self._read() as connection:
            stored, found = find_page(connection, page)
            info = past.version_at(connection, found, when)
            watch = past.unnarrowed(stored.watch) if whole else stored.watch
            return past.open_whole(connection, watch, found, info, self.settings)

    def diff(self, page: PageRef, old: When | None = None, new: When | None = None) -> list[Edit]:
        """The edits that count between two versions. By default those of the last change."""
        return list(counted(self.full_diff(page, old, new).edits))

    def full_diff(
        self,
        page: PageRef,
        old: When | None = None,
        new: When | None = None,
        *,
        newest: bool = False,
        whole: bool = False,
    ) -> Diff:
        """As `diff`, with the ignored edits. With `newest`, the default is the last two versions."""
        with self._read() as connection:
            stored, found = find_page(connection, page)
            pair = past.pick_two(past.all_versions(connection, found), old, new, newest=newest)
            watch = past.unnarrowed(stored.watch) if whole else stored.watch
            return Diff(*pair, past.edits_between(connection, watch, found, *pair, self.settings))

    def index(
        self, watch: PageRef | None = None, tag: str | None = None, seconds: float | None = None
    ) -> int:
        """Make new versions searchable, for so many seconds at most. Returns how many pages are left."""
        with self._read() as connection:
            scope = choose(connection, [watch] if watch else [], tag)
        return catch_up(self.workspace, seconds, watch_ids=scope.watch_ids)

    def search(
        self,
        text: str,
        *,
        watch: PageRef | None = None,
        tag: str | None = None,
        any_order: bool = False,
        each: bool = False,
        whole: bool = False,
        limit: int = 50,
        offset: int = 0,
        index: bool = True,
    ) -> list[search.Hit]:
        """Where and when any version held the text. Without `index`, the newest may be missed."""
        search.needles_of(text, any_order=any_order)
        if index:
            self.index(watch, tag)
        with self._read() as connection:
            scope = choose(connection, [watch] if watch else [], tag)
            return search.search(
                connection, text, limit, offset, scope=scope, any_order=any_order, each=each, whole=whole
            )

    @contextmanager
    def export(
        self, what: str = "changes", *pages: PageRef, tag: str | None = None, since: str | None = None
    ) -> Iterator[Iterator[Mapping[str, object]]]:
        """Rows of "changes", "versions", "prices" or "pages", all of one moment, while the block lasts."""
        if what not in EXPORTS:
            raise UsageError(f"There is no export {what!r}; there are {', '.join(EXPORTS)}.")
        kind, start = EXPORTS[what], moment(since, time.time()) if since else 0.0
        with self.workspace.database.snapshot() as connection:
            rows = kind.rows(Selection(connection, self.settings, choose(connection, pages, tag), start))
            yield ({name: row.get(name) for name in kind.columns} for row in rows)

    def report(
        self, watch: WatchRef | None = None, *, tag: str | None = None, since: str = "7d"
    ) -> list[report.WatchReport]:
        start = moment(since, time.time())
        with self._read() as connection:
            only = find_watch(connection, watch) if watch else None
            return report.report(connection, start, only, tag, self.settings)

    def prices(
        self,
        watch: WatchRef | None = None,
        *,
        tag: str | None = None,
        item: str | None = None,
        history: bool = False,
    ) -> list[series.Series]:
        """The offers that have the words of `item`: those on offer now, or all with their whole history."""
        with self._read() as connection:
            watches = series.price_watches(connection, watch, tag)
            return list(series.price_series(connection, watches, item, history=history))

    def compare_prices(
        self, watch: WatchRef | None = None, *, tag: str | None = None, item: str | None = None
    ) -> list[Match]:
        """The products that several shops offer, matched by GTIN or by a tag."""
        with self._read() as connection:
            return series.compare_prices(connection, watch, tag=tag, item=item)

    def prune(
        self,
        *pages: PageRef,
        tag: str | None = None,
        keep_days: int | None = None,
        keep_versions: int | None = None,
        dry_run: bool = False,
    ) -> pruning.Pruned:
        """Erase old versions for good, as the arguments or else the watches' retention say."""
        with self._read() as connection:
            scope = choose(connection, pages, tag)
        pruned = pruning.prune(self.workspace, scope, Retention(keep_days, keep_versions), dry_run=dry_run)
        if not dry_run:
            scrub(self.workspace.database)
        return pruned

    def backup(self, target: str | Path) -> Path:
        """Back the database up, and return the file. In a folder, it is named by the time."""
        return back_up(self.workspace, Path(target).expanduser())
