"""The browser's own event loop. On Windows, that of the crawl cannot start a process."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from watcher.config.settings import Settings
from watcher.download.render.browser import Browser
from watcher.download.render.page import render
from watcher.model.pages import Check

T = TypeVar("T")


class BrowserThread:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._browser, self._crawl_loop = crawler, Browser(crawler), asyncio.get_running_loop()
        self._loop = getattr(asyncio, "ProactorEventLoop", asyncio.SelectorEventLoop)()
        self._thread = threading.Thread(target=self._loop.run_forever, name="browser", daemon=True)
        self._thread.start()

    async def render(self, document: Response, check: Check, settings: Settings) -> Response:
        return await _on(self._loop, render(document, check, self._browser, self._download, settings))

    async def close(self) -> None:
        await _on(self._loop, self._browser.close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _download(self, request: Request) -> Response:
        return await _on(self._crawl_loop, self._crawler.engine.download_async(request))


async def _on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))
