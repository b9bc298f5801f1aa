"""The inside of a reader process. It takes one page at a time through the same steps as any other."""

import logging
import os
import signal
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from watcher import tuning
from watcher.check import wire
from watcher.check.rotation import Glimpse
from watcher.check.steps import Finished, Steps
from watcher.config.settings import Settings
from watcher.errors import WatcherError
from watcher.items import PageItem
from watcher.model.content import Snapshot, Version
from watcher.model.pages import Check, Fetch, Link
from watcher.model.watch import Limits, Watch
from watcher.parent import end_with
from watcher.reading import read
from watcher.store.database import Database, locate
from watcher.workspace import Workspace


class Reader:
    _item: PageItem

    def read(
        self, place: tuple[Path, str, float | None], settings: Settings, check: Check, fetch: Fetch
    ) -> Sequence[Link]:
        """Returns the page's links, and keeps the rest for `finish`."""
        workspace, self._steps = _opened(*place)
        workspace.settings = settings
        assert fetch.snapshot
        self._item = self._steps.read(check, fetch, fetch.snapshot)
        return self._item.followed

    def finish(self, unseen: list[Link], glimpse: Glimpse, notify: bool, for_others: bool) -> Finished:
        item = self._item
        del self._item
        item.unseen.extend(unseen)
        return self._steps.finish(item, glimpse, notify=notify, for_others=for_others)

    def version(self, snapshot: Snapshot, watch: Watch, limits: Limits) -> Version:
        return read(snapshot, watch, limits)


@cache
def _opened(folder: Path, url: str, started: float | None) -> tuple[Workspace, Steps]:
    workspace = Workspace(folder, None, Settings(), Database(locate(url, folder)), {})
    return workspace, Steps(workspace, started)


class _Log(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[str, int, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append((record.name, record.levelno, self.format(record)))


def serve() -> None:
    # A library that prints must not write into the pipe.
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a supervisor sends it to all, and the crawl ends this one
    os.environ.pop("WATCHER_REDIS_URL", None)  # the seen sets are the crawl's
    tuning.for_starting()
    tuning.for_crawling()
    end_with(wire.receive(requests), grace=0)
    if hasattr(os, "nice"):
        os.nice(5)
    reader, log = Reader(), _Log()
    logging.getLogger("watcher").addHandler(log)
    wire.send(replies, os.getpid())
    while True:
        method, *arguments = wire.receive(requests)
        value, error, log.lines = None, None, []
        try:
            value = getattr(reader, method)(*arguments)
        except WatcherError as refusal:
            error = refusal
        wire.send(replies, [value, error, log.lines])
        del value, arguments
