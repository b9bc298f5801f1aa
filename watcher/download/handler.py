"""Scrapy's HTTP handler, with watcher's trust in certificates, and a prompt end when the crawl stops."""

from __future__ import annotations

import asyncio

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from watcher import compat
from watcher.download.hop import Stopping
from watcher.extensions import services

_LOOK_SECONDS = 1.0
_GRACE_SECONDS = 4.0  # Docker and most supervisors kill what has not stopped within 10 s


class Handler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.crawler = crawler
        self._limits: set[asyncio.Timeout] = set()  # one for each download under way
        self._timer: asyncio.TimerHandle | None = None
        compat.equip(self, services(crawler).workspace.settings.ca_file)

    async def download_request(self, request: Request) -> Response:
        limit = asyncio.timeout(None)
        self._limits.add(limit)
        self._timer = self._timer or asyncio.get_running_loop().call_later(_LOOK_SECONDS, self._look)
        try:
            async with limit:
                return await super().download_request(request)
        except TimeoutError:
            if limit.expired():
                raise Stopping from None
            raise
        finally:
            self._limits.remove(limit)

    async def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        await super().close()

    def _look(self) -> None:
        """Gives the downloads a deadline once the crawl is stopping, for which Scrapy has no signal."""
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(_LOOK_SECONDS, self._look) if self._limits else None
        for limit in () if self.crawler.engine.running else self._limits:
            if limit.when() is None:
                limit.reschedule(loop.time() + _GRACE_SECONDS)
