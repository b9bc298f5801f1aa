"""The thread in which pages are read and compared: beside the crawl, and one at a time."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from watcher.model.pages import Check

T = TypeVar("T")


class ParserThread:
    def __init__(self) -> None:
        # Reading and diffing can take seconds, in which replies must not time out.
        self._thread = ThreadPoolExecutor(1, "parser")
        self._room = asyncio.Lock()  # a parsed page takes ten times its bytes
        self._holder: Check | None = None

    async def do(self, check: Check, work: Callable[..., T], *args: object) -> T:
        """The check keeps the thread to itself until `release`."""
        if check is not self._holder:
            await self._room.acquire()
            self._holder = check
        return await asyncio.wrap_future(self._thread.submit(work, *args))

    def release(self, check: Check) -> None:
        if check is self._holder:
            self._holder = None
            self._room.release()

    def close(self) -> None:
        self._thread.shutdown()
