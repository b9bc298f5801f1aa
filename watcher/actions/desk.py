"""Where pages are read and compared: beside the crawl, and one at a time."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property
from typing import TypeVar

from watcher.actions.cores import sharing_core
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

    @cached_property
    def _thread_id(self) -> int:
        return self._thread.submit(threading.get_native_id).result()

    async def make_room(self, visit: Visit) -> None:
        await self._room.acquire()
        self._open = visit

    async def do(self, work: Callable[..., T], *args: object) -> T:
        with sharing_core(self._thread_id):
            doing = self._thread.submit(work, *args)
            # Two busy threads pass the interpreter back and forth, which costs a fifth more CPU.
            wait([doing], _STAND_STILL_SECONDS)
        return doing.result() if doing.done() else await asyncio.wrap_future(doing)

    def clear(self, visit: Visit) -> None:
        # Reference cycles in Twisted keep a visit until the collector comes by.
        visit.fetch, visit.reading, visit.survey = Fetch(), None, None
        if visit is self._open:
            self._open = None
            self._room.release()

    def close(self) -> None:
        self._thread.shutdown()
