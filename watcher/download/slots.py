"""One request at a time to a host, then its pause or its back-off."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from weakref import WeakValueDictionary

from watcher.download.backoff import backoff_seconds
from watcher.download.hop import Hop, Refusal, Stopping
from watcher.frontier.protocol import Frontier
from watcher.model.events import iso_time
from watcher.model.pages import Fetch, Host
from watcher.store import hosts
from watcher.workspace import Workspace

_NAP_SECONDS = 0.25  # a wait is cut into these, to notice that the crawl is stopping


class HostSlots:
    def __init__(self, workspace: Workspace, frontier: Frontier, is_running: Callable[[], bool]) -> None:
        self._workspace, self._frontier, self._is_running = workspace, frontier, is_running
        # Requests of this process queue up here, so that only the first asks the database and Redis.
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._held: dict[str, asyncio.Lock] = {}

    def refuse_if_blocked(self, name: str) -> Host:
        """Returns what the database knows of the host: other processes and earlier runs count too."""
        with self._workspace.database.read() as connection:
            host = hosts.get_host(connection, name)
        if host.blocked:
            reason = f"{name} is blocked here; `watcher unblock {name}` lifts that"
            raise Refusal(Fetch(refusal="blocked", reason=reason, code="blocked", tried=False))
        return host

    async def take(self, name: str, hop: Hop) -> None:
        """Wait for the host's slot. `free` or `back_off` must follow."""
        queue = self._queues.setdefault(name, asyncio.Lock())
        await queue.acquire()
        try:
            await self._wait_for_slot(name, hop)
        except BaseException:
            queue.release()
            raise
        self._held[name] = queue

    @asynccontextmanager
    async def alone(self, task: str, hop: Hop) -> AsyncIterator[None]:
        """The slot of a task instead of a host, for what one worker does for all."""
        while wait := self._frontier.take_slot(task):
            self._stop_if_aborted(hop)
            await asyncio.sleep(min(wait, _NAP_SECONDS))
        try:
            yield
        finally:
            self._frontier.free_slot(task, 0.0)

    def free(self, name: str, hop: Hop, *, answered: bool) -> None:
        # A robots.txt that answers says nothing of whether the pages need a further back-off.
        self._free(name, hop, hop.pause, 0 if answered and not hop.is_robots else hop.strikes)

    async def add_crawl_delay(self, name: str, hop: Hop, crawl_delay: float, paused: float) -> None:
        """robots.txt has just been read, and the host `paused` before its Crawl-delay was known.

        One that is too long to wait for starts with the first page, or no run would get that far.
        """
        if paused < crawl_delay <= self._workspace.longest_wait:
            while wait := self._frontier.take_slot(name, crawl_delay):
                if wait > self._workspace.longest_wait:
                    return
                await asyncio.sleep(wait)
            self._free(name, hop, crawl_delay - paused, hop.strikes)

    def back_off(self, name: str, hop: Hop, status: int, retry_after: str | None) -> Refusal:
        now = self._frontier.now()
        seconds = max(hop.pause, backoff_seconds(retry_after, hop.strikes, now))
        self._free(name, hop, seconds, hop.strikes + 1)
        reason = f"HTTP {status}: {name} asked for a rest until {iso_time(now + seconds)}"
        return Refusal(Fetch(status, refusal="deferred", reason=reason, code="rest", retry_at=now + seconds))

    async def _wait_for_slot(self, name: str, hop: Hop) -> None:
        while True:
            self._stop_if_aborted(hop)
            host, now = self.refuse_if_blocked(name), self._frontier.now()
            unpaced = hop.unpaced and not host.strikes
            wait = self._frontier.take_slot(name, hop.pause, unpaced=unpaced)
            if not wait:
                wait = 0.0 if unpaced else host.wait(now)
                if not wait:
                    hop.has_slot, hop.strikes = True, host.strikes
                    return
                self._frontier.free_slot(name, wait)
            # `run` sits out a long Crawl-delay between a page and its redirect, and a user's spider any:
            # its run starts from the top each time, and would never get further.
            sits_out = not host.strikes and (hop.check is None or (hop.redirects and not hop.is_urgent))
            if wait > self._workspace.longest_wait and not sits_out:
                why = "asked for a rest" if host.strikes else "has a long Crawl-delay, and is left alone"
                reason = f"{name} {why} until {iso_time(now + wait)}"
                deferred = Fetch(refusal="deferred", reason=reason, tried=False, retry_at=now + wait)
                raise Refusal(replace(deferred, code="rest") if host.strikes else deferred)
            await asyncio.sleep(min(wait, _NAP_SECONDS))

    def _stop_if_aborted(self, hop: Hop) -> None:
        if not self._is_running() or (hop.check and not self._frontier.holds(hop.check.ticket)):
            raise Stopping

    def _free(self, name: str, hop: Hop, pause: float, strikes: int) -> None:
        try:
            if pause or strikes != hop.strikes:
                with self._workspace.database.write(only=f"host {name}") as connection:
                    hosts.set_pause(connection, name, self._frontier.now(), pause, strikes)
        finally:
            self._frontier.free_slot(name, pause)
            if hop.has_slot:
                hop.has_slot = False
                self._held.pop(name).release()
