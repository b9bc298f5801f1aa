"""Each origin's robots.txt, fetched once in a run and again every hour, by one worker for all."""

from __future__ import annotations

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.http import Response

from watcher.download.faults import fetch_for
from watcher.download.hop import Hop, Refusal, hop_of
from watcher.download.robots_txt import MOST_BYTES, Robots
from watcher.download.slots import HostSlots
from watcher.frontier.protocol import ROBOTS_SECONDS, Frontier
from watcher.model.pages import Fetch
from watcher.workspace import Workspace

_UNREACHABLE_SECONDS = 60.0  # in `run`; a single run asks once
_parse = lru_cache(32)(Robots.parse)  # many hosts have the same file, or none


@dataclass(frozen=True, slots=True)
class _Known:
    robots: Robots | Fetch  # a Fetch says why it is unreachable
    time: float


class RobotsFiles:
    def __init__(
        self,
        workspace: Workspace,
        frontier: Frontier,
        slots: HostSlots,
        download: Callable[[Request], Awaitable[Response]],
        agents: tuple[str, ...],
        *,
        retries: bool,
    ) -> None:
        """`agents` are further product tokens. With `retries`, an unreachable file is soon asked again."""
        self._workspace, self._frontier, self._slots, self._download = workspace, frontier, slots, download
        self._agents, self._retries = agents, retries
        self._known: OrderedDict[str, _Known] = OrderedDict()  # the oldest first
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def get(self, origin: str, host: str, hop: Hop) -> Robots:
        """Raises a Refusal where the file is unreachable, which allows nothing."""
        async with self._locks.setdefault(origin, asyncio.Lock()):
            since, known = (
                max(self._frontier.since, hop.check.robots_since if hop.check else 0.0),
                self._known.get(origin),
            )
            if known is None or self._is_stale(known, since):
                # Redirects bring several workers to one host.
                async with self._slots.alone(f"robots {origin}", hop):
                    known = self._recall(origin) or known
                    if known is None or self._is_stale(known, since):
                        known = _Known(await self._fetch(origin, host, hop, known), self._frontier.now())
                self._keep(origin, known)
        if isinstance(known.robots, Fetch):
            raise Refusal(known.robots)
        return known.robots

    def _parse(self, body: bytes) -> Robots:
        return _parse(body, self._workspace.settings.agent, *self._agents)

    def _is_stale(self, known: _Known, since: float = 0.0) -> bool:
        unreachable = self._retries and isinstance(known.robots, Fetch)
        now = self._frontier.now()
        # Either time can lie in the future, once a clock has been set back.
        too_old = abs(now - known.time) > (_UNREACHABLE_SECONDS if unreachable else ROBOTS_SECONDS)
        return too_old or known.time < since <= now

    def _recall(self, origin: str) -> _Known | None:
        shared = self._frontier.recall_robots(origin)
        return _Known(self._parse(shared[1]), shared[0]) if shared else None

    def _keep(self, origin: str, known: _Known) -> None:
        self._known.pop(origin, None)
        while self._known and self._is_stale(next(iter(self._known.values()))):
            self._known.popitem(last=False)
        self._known[origin] = known

    async def _fetch(self, origin: str, host: str, page_hop: Hop, last: _Known | None) -> Robots | Fetch:
        settings = self._workspace.settings
        hop = Hop(page_hop.check, page_hop.may_be_private, is_robots=True)
        if (
            last
            and isinstance(last.robots, Robots)
            and last.robots.crawl_delay <= self._workspace.longest_wait
        ):
            hop.pause = last.robots.crawl_delay  # workers that go by the last file may be next
        try:
            request = hop.request(f"{origin}/robots.txt")
            # These are for the middlewares of a user's project.
            request.meta.update(allow_offsite=True, dont_cache=True)
            response = await self._download(request)
        except Exception as error:
            fetch = fetch_for(error, settings)
            if fetch is None or fetch.refusal == "deferred" or not fetch.tried:
                raise
            return replace(fetch, reason=f"robots.txt is unreachable: {fetch.reason}")
        if response.status >= 500:
            return Fetch(
                refusal="failed", reason=f"robots.txt is unreachable: HTTP {response.status}", code="server"
            )
        body = response.body[:MOST_BYTES] if 200 <= response.status < 300 else b""
        robots = self._parse(body)
        assert response.request
        await self._slots.add_crawl_delay(host, hop, robots.crawl_delay, hop_of(response.request).pause)
        self._frontier.share_robots(origin, body)
        return robots
