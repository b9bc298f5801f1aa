"""One request at a time to a host, then its pause or its rest."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from watcher.actions.run import Run
from watcher.download.hop import Hop, Refusal, Stopping
from watcher.model.events import iso_time
from watcher.model.pages import Fetch, Host
from watcher.policy.rests import rest_seconds
from watcher.store import hosts

_NAP_SECONDS = 0.25  # a wait is cut into these, to notice that the crawl is stopping


class Turns:
    def __init__(self, run: Run, is_running: Callable[[], bool]) -> None:
        self._run, self._is_running = run, is_running
        self._frontier, self._database = run.frontier, run.workspace.database

    def refuse_if_blocked(self, name: str) -> Host:
        """Returns what the database knows of the host: other processes and earlier runs count too."""
        with self._database.read() as connection:
            host = hosts.get_host(connection, name)
        if host.blocked:
            reason = f"{name} is blocked here; `watcher unblock {name}` lifts that"
            raise Refusal(Fetch(refusal="blocked", reason=reason, tried=False))
        return host

    async def take(self, name: str, hop: Hop) -> None:
        while True:
            self._stop_if_void(hop)
            host = self.refuse_if_blocked(name)
            now = self._frontier.now()
            unpaced = hop.unpaced and not host.strikes
            wait = self._frontier.take_turn(name, hop.pause, unpaced=unpaced)
            if not wait:
                wait = 0.0 if unpaced else host.wait(now)
                if not wait:
                    hop.has_turn, hop.strikes = True, host.strikes
                    return
                self._frontier.end_turn(name, wait)
            # Nobody waits for `run`, so it sits out a long Crawl-delay between a page and its redirect.
            if wait > self._run.patience and (
                hop.visit.ticket.impatient or host.strikes or not hop.redirects
            ):
                why = "asked for a rest" if host.strikes else "has a long Crawl-delay, and is left alone"
                reason = f"{name} {why} until {iso_time(now + wait)}"
                raise Refusal(Fetch(refusal="deferred", reason=reason, tried=False, retry_at=now + wait))
            await asyncio.sleep(min(wait, _NAP_SECONDS))

    @asynccontextmanager
    async def alone(self, task: str, hop: Hop) -> AsyncIterator[None]:
        """A turn at a task instead of a host, for what one worker does for all."""
        while wait := self._frontier.take_turn(task):
            self._stop_if_void(hop)
            await asyncio.sleep(min(wait, _NAP_SECONDS))
        try:
            yield
        finally:
            self._frontier.end_turn(task, 0.0)

    def end(self, name: str, hop: Hop, *, answered: bool) -> None:
        # A robots.txt that answers says nothing of whether the pages have stopped asking for rests.
        self._end(name, hop, hop.pause, 0 if answered and not hop.is_robots else hop.strikes)

    async def add_crawl_delay(self, name: str, hop: Hop, crawl_delay: float, paused: float) -> None:
        """robots.txt has just been read, and the host `paused` before its Crawl-delay was known.

        One that is too long to wait for starts with the first page, or no run would get that far.
        """
        if paused < crawl_delay <= self._run.patience:
            while wait := self._frontier.take_turn(name, crawl_delay):
                if wait > self._run.patience:
                    return
                await asyncio.sleep(wait)
            self._end(name, hop, crawl_delay - paused, hop.strikes)

    def rest(self, name: str, hop: Hop, status: int, retry_after: str | None) -> Refusal:
        now = self._frontier.now()
        seconds = max(hop.pause, rest_seconds(retry_after, hop.strikes, now))
        self._end(name, hop, seconds, hop.strikes + 1)
        reason = f"HTTP {status}: {name} asked for a rest until {iso_time(now + seconds)}"
        return Refusal(Fetch(status, refusal="deferred", reason=reason, retry_at=now + seconds))

    def _stop_if_void(self, hop: Hop) -> None:
        if not self._is_running() or not self._frontier.holds(hop.visit.ticket):
            raise Stopping

    def _end(self, name: str, hop: Hop, pause: float, strikes: int) -> None:
        hop.has_turn = False
        try:
            if pause or strikes != hop.strikes:
                with self._database.write(only=f"host {name}") as connection:
                    hosts.set_pause(connection, name, self._frontier.now(), pause, strikes)
        finally:
            self._frontier.end_turn(name, pause)
