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
        compat.equip(self, services(crawler).workspace.settings.ca_file)

    async def download_request(self, request: Request) -> Response:
        loop, limit = asyncio.get_running_loop(), asyncio.timeout(None)
        timer: asyncio.TimerHandle

        def look() -> None:  # Scrapy has no signal for the beginning of a stop
            nonlocal timer
            if self.crawler.engine.running:
                timer = loop.call_later(_LOOK_SECONDS, look)
            else:
                limit.reschedule(loop.time() + _GRACE_SECONDS)

        timer = loop.call_later(_LOOK_SECONDS, look)
        try:
            async with limit:
                return await super().download_request(request)
        except TimeoutError:
            if limit.expired():
                raise Stopping from None
            raise
        finally:
            timer.cancel()
