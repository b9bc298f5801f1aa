"""Where a run's pages are read and compared: in its own process, one at a time, or in one of a few others."""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

from watcher.check.reader_process import ReaderProcess
from watcher.model.pages import Check
from watcher.model.watch import Limits

T = TypeVar("T")
_MOST_PROCESSES = 4
_IDLE_SECONDS = 60.0
_SLOW_SECONDS = 0.1


class Pool(Generic[T]):
    """Places to read in. A check keeps one until released, since a parsed page takes ten times its bytes."""

    def __init__(self, places: list[T]) -> None:
        self._all, self._held = places, dict[Check, T]()
        self._free = asyncio.LifoQueue[T]()  # the last one used is warm
        for place in places:
            self._free.put_nowait(place)

    async def hold(self, check: Check) -> T:
        if check not in self._held:
            self._held[check] = await self._free.get()
        return self._held[check]

    def release(self, check: Check) -> None:
        if check in self._held:
            self._free.put_nowait(self._held.pop(check))


class OwnProcess(Pool[None]):
    """The one place in the crawl's own process. In a thread beside the crawl, an edit took a fifth more CPU.

    No socket is read while a page is, so a slow page is followed by a pause in which downloads catch up.
    """

    def __init__(self) -> None:
        super().__init__([None])
        self._began = self._pause = 0.0

    async def hold(self, check: Check) -> None:
        await super().hold(check)
        if self._pause:
            await asyncio.sleep(self._pause)
        self._began = time.thread_time()

    def release(self, check: Check) -> None:
        if check in self._held:
            spent = time.thread_time() - self._began
            self._pause = spent / 4 if spent > _SLOW_SECONDS else 0.0
        super().release(check)


class Readers(Pool[ReaderProcess]):
    def __init__(self, is_stopping: Callable[[], bool]) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        # Two at least, so that one slow document holds up no other.
        super().__init__([ReaderProcess(is_stopping) for _ in range(max(2, min(cores, _MOST_PROCESSES)))])
        self._threads = ThreadPoolExecutor(len(self._all), "reader")
        self._idle: asyncio.TimerHandle | None = None

    async def call(self, check: Check, limits: Limits, method: str, *arguments: object) -> Any:
        process = await self.hold(check)
        return await asyncio.wrap_future(self._threads.submit(process.call, limits, method, *arguments))

    def release(self, check: Check) -> None:
        if process := self._held.get(check):
            process.tidy()
            if self._idle:
                self._idle.cancel()
            self._idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._end_idle)
        super().release(check)

    def close(self) -> None:
        self._threads.shutdown()
        self._held.clear()
        self._end_idle()

    def _end_idle(self) -> None:
        for process in {*self._all} - {*self._held.values()}:
            process.close()
