"""Where pages are read and compared: one at a time, and the heavy ones beside the crawl.

Light ones are spared the thread, since moving to another core and back costs them a seventh more CPU.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from watcher.actions.visit import Visit
from watcher.model.pages import Fetch

T = TypeVar("T")
_STAND_STILL_SECONDS = 0.1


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
        doing = self._thread.submit(work, *args)
        # Two busy threads pass the interpreter back and forth, which costs a fifth more CPU.
        if wait([doing], _STAND_STILL_SECONDS).done:
            return doing.result()
        return await asyncio.wrap_future(doing)

    def clear(self, visit: Visit) -> None:
        # Reference cycles in Twisted keep a visit until the collector comes by.
        visit.fetch, visit.reading, visit.survey = Fetch(), None, None
        if visit is self._open:
            self._open = None
            self._room.release()

    def close(self) -> None:
        self._thread.shutdown()
