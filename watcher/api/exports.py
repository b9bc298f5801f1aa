"""Exporting stored content as Markdown, WARC and evidence."""

import time
from pathlib import Path

from watcher.api.base import Part
from watcher.history import past
from watcher.history.export import Selection
from watcher.history.mirror import Mirrored, mirror
from watcher.history.past import When
from watcher.store.versions import get_snapshot
from watcher.times import moment
from watcher.watches.manage import PageRef, WatchRef, find_page, find_watch
from watcher.watches.scope import choose


class Exports(Part):
    """NumPy, Jinja and warcio are loaded on first use, which spares the other commands their import."""

    def mirror(self, watch: WatchRef, folder: str | Path) -> Mirrored:
        """Bring a folder with a Markdown file for each of the watch's pages up to date."""
        with self.workspace.database.snapshot() as connection:
            found = find_watch(connection, watch).watch
            return mirror(connection, found, Path(folder).expanduser(), self.settings)

    def markdown(self, page: PageRef, when: When | None = None) -> str:
        """A version's main content. By default the newest."""
        from watcher.history.content import main_markdown

        with self._read() as connection:
            stored, found = find_page(connection, page)
            info = past.version_at(connection, found, when)
            version = past.open_whole(connection, stored.watch, found, info, self.settings)
            snapshot = get_snapshot(connection, found.id, info.number)
        return main_markdown(version, snapshot, stored.watch, self.settings)[1]

    def evidence(self, page: PageRef, when: When | None = None) -> str:
        """An HTML document with all that is stored of a version. By default the newest."""
        from watcher.history.evidence import evidence

        with self.workspace.database.snapshot() as connection:
            stored, found = find_page(connection, page)
            info = past.version_at(connection, found, when)
            return evidence(connection, stored.watch, found, info, self.settings)

    def warc(
        self, file: str | Path, *pages: PageRef, tag: str | None = None, since: str | None = None
    ) -> int:
        """Write the stored replies, gzipped if the name ends in .gz. Returns how many."""
        from watcher.history.warc import write_warc

        start = moment(since, time.time()) if since else 0.0
        with self.workspace.database.snapshot() as connection:
            chosen = Selection(connection, self.settings, choose(connection, pages, tag), start)
            return write_warc(chosen, Path(file).expanduser())
