"""Each origin's robots.txt, fetched once in a run and again every hour."""

from __future__ import annotations

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from scrapy import Request
from scrapy.http import Response

from watcher.actions.run import Run
from watcher.download.faults import fetch_for
from watcher.download.hop import Hop, Refusal
from watcher.download.turns import Turns
from watcher.model.pages import Fetch
from watcher.policy.robots import Robots

_FRESH_SECONDS = 3600.0
_UNREACHABLE_SECONDS = 60.0  # in `run`; a single run asks once


@dataclass(frozen=True, slots=True)
class _Known:
    robots: Robots | Fetch  # a Fetch says why it is unreachable
    time: float


class RobotsFiles:
    def __init__(self, run: Run, turns: Turns, download: Callable[[Request], Awaitable[Response]]) -> None:
        self._run, self._turns, self._download = run, turns, download
        self._known: dict[str, _Known] = {}
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(self, origin: str, host: str, hop: Hop) -> Robots:
        """Raises a Refusal where the file is unreachable, which allows nothing."""
        async with self._locks[origin]:
            known = self._known.get(origin)
            if known is None or self._is_stale(known, host):
                known = self._known[origin] = _Known(await self._fetch(origin, host, hop), time.monotonic())
        if isinstance(known.robots, Fetch):
            raise Refusal(known.robots)
        return known.robots

    def _is_stale(self, known: _Known, host: str) -> bool:
        unreachable = self._run.forever and isinstance(known.robots, Fetch)
        life = _UNREACHABLE_SECONDS if unreachable else _FRESH_SECONDS
        return known.time < max(time.monotonic() - life, self._run.robots_stale.get(host, -float("inf")))

    async def _fetch(self, origin: str, host: str, page_hop: Hop) -> Robots | Fetch:
        settings = self._run.workspace.settings
        hop = Hop(page_hop.visit, page_hop.may_be_private, is_robots=True)
        try:
            response = await self._download(hop.request(f"{origin}/robots.txt"))
        except Exception as error:
            fetch = fetch_for(error, settings)
            if fetch is None or fetch.refusal == "deferred" or not fetch.tried:
                raise
            return replace(fetch, reason=f"robots.txt is unreachable: {fetch.reason}")
        if response.status >= 500:
            return Fetch(refusal="failed", reason=f"robots.txt is unreachable: HTTP {response.status}")
        robots = Robots.parse(response.body if 200 <= response.status < 300 else b"", settings.agent)
        await self._turns.add_crawl_delay(host, hop, robots.crawl_delay)
        return robots
