"""Where pages are read and compared: beside the crawl, and one at a time."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from watcher.actions.visit import Visit
from watcher.model.pages import Fetch

T = TypeVar("T")


class Desk:
    def __init__(self) -> None:
        # Reading and diffing can take seconds, in which replies must not time out.
        self._thread = ThreadPoolExecutor(1, "reading")
        self._room = asyncio.Lock()  # a parsed page takes ten times its bytes
        self._open: Visit | None = None

    async def make_room(self, visit: Visit) -> None:
        await self._room.acquire()
        self._open = visit

    async def do(self, work: Callable[..., T], *args: object) -> T:
        return await asyncio.wrap_future(self._thread.submit(work, *args))

    def clear(self, visit: Visit) -> None:
        # Reference cycles in Twisted keep a visit until the collector comes by.
        visit.fetch, visit.reading, visit.survey = Fetch(), None, None
        if visit is self._open:
            self._open = None
            self._room.release()

    def close(self) -> None:
        self._thread.shutdown()
