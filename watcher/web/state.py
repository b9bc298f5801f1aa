"""What all requests of one server share."""

from __future__ import annotations

import logging
import secrets
import threading
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Request

from watcher import locks
from watcher.api import Watcher
from watcher.api.browse import Browse
from watcher.api.channels import Destination
from watcher.config.settings import Settings
from watcher.errors import WatcherError
from watcher.model.pages import Fetch
from watcher.watches.actions import Change
from watcher.web import children
from watcher.web.access import Access
from watcher.web.attempts import Attempts
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)
T = TypeVar("T")
CANNOT_UNDO = "That was undone already, or is too long ago to be undone."


class BoundedStore(Generic[T]):
    """Keeps the latest `size` values, each under a random key."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._items: dict[str, T] = {}
        self._lock = threading.Lock()

    def put(self, item: T) -> str:
        key = secrets.token_urlsafe(12)
        with self._lock:
            self._items[key] = item
            if len(self._items) > self._size:
                del self._items[next(iter(self._items))]
        return key

    def get(self, key: str) -> T | None:
        return self._items.get(key)

    def take(self, key: str) -> T | None:
        with self._lock:
            return self._items.pop(key, None)


@dataclass(frozen=True, slots=True)
class Note:
    """A flash message: shown once, at the top of the next screen."""

    text: str
    problem: bool = False
    details: tuple[str, ...] = ()
    undo: str | None = None  # an address to post to
    see: tuple[str, str] | None = None  # a link's words and address


@dataclass(frozen=True, slots=True)
class Draft:
    """A watch that is being previewed. Ticks in its form count the lines that these options give."""

    options: Mapping[str, Any]
    fetch: Future[Fetch]


@dataclass
class Server:
    watcher: Watcher
    access: Access
    host: str = "127.0.0.1"
    exposed: bool = False  # it listens beyond loopback, so it is never open, whatever becomes of the password
    checks: bool = False  # it keeps a `run` of its own at work
    attempts: Attempts = field(default_factory=Attempts)
    notes: BoundedStore[Note] = field(default_factory=lambda: BoundedStore(200))
    undos: BoundedStore[list[Change]] = field(default_factory=lambda: BoundedStore(20))
    drafts: BoundedStore[Draft] = field(default_factory=lambda: BoundedStore(20))
    removed_channels: BoundedStore[Destination] = field(default_factory=lambda: BoundedStore(20))  # for Undo
    _fetching: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(2, "preview"))
    _config_stamp: object = None

    @property
    def workspace(self) -> Workspace:
        return self.watcher.workspace

    @property
    def browse(self) -> Browse:
        return self.watcher.browse

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    def follow_settings(self) -> None:
        """Take up changes to the file and to the saved settings. A fault leaves them as they were."""
        try:
            self.workspace.follow_saved()
            stat = self.workspace.config.stat() if self.workspace.config else None
            stamp = stat and (stat.st_mtime_ns, stat.st_size)
            if stamp != self._config_stamp:
                self._config_stamp = stamp
                self.workspace.reload_settings()
        except (OSError, WatcherError) as error:
            logger.debug("The settings stay as they were: %s", error)

    def is_checking(self) -> bool:
        """Whether a page that falls due is taken up without waiting for cron."""
        return self.checks or self.workspace.uses_redis or locks.is_taken(self.workspace, "run")

    def fetch(self, options: Mapping[str, Any]) -> Future[Fetch]:
        return self._fetching.submit(children.fetch, options)

    def close(self) -> None:
        self._fetching.shutdown(wait=False, cancel_futures=True)
        children.end_fetches()


async def _server_of(request: Request) -> Server:
    server: Server = request.app.state.server
    return server


Shared = Annotated[Server, Depends(_server_of)]
