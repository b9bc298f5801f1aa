"""Chromium under scrapy-playwright: started for the first page, and stopped when it has been idle."""

from __future__ import annotations

import asyncio
import logging
import os
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path

from playwright.async_api import Error, Page, Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from watcher.config.settings import Settings
from watcher.download.hop import Refusal
from watcher.download.render.scripts import PREPARE

logger = logging.getLogger(__name__)

WIDTH = 1280
INSTALL = "install Chromium (apt install chromium), or name one in the setting `browser`"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
# Playwright's own flags turn off updates, sync and reports. With these, whatever still tries finds no host.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ^NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy",
)
_PAGES_AT_ONCE = 4
_IDLE_SECONDS = 60.0
_ANSWER_SECONDS = 60.0  # for a browser that is in order to start, or to open or close a page


def find_browser(named: Path | None) -> str:
    if found := shutil.which(named) if named else next(filter(None, map(shutil.which, _NAMES)), None):
        return found
    missing = f"there is no browser at {named}" if named else "no browser was found on PATH"
    raise Refusal.failed(f"{missing}: {INSTALL}")


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


class _Handler(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]  # it ships no types
    """scrapy-playwright's handler, started on demand instead of with the engine."""

    async def start(self, executable: str) -> None:
        self.config.use_threaded_loop = False  # all of this runs in a thread already
        self.config.target_closed_max_retries = 0
        self.config.restart_disconnected_browser = False
        options = {"executable_path": executable, "args": list(_NO_NETWORK), "handle_sigint": False}
        await self._launch()
        if os.name != "posix" or os.geteuid():  # Chromium refuses its sandbox to root
            try:
                self.config.launch_options = options | {"chromium_sandbox": True}
                await self._maybe_launch_browser()
            except Error as error:
                logger.info("Chromium runs without its sandbox, which failed: %s", first_line(error))
        self.config.launch_options = options
        await self._maybe_launch_browser()

    async def close(self) -> None:
        await self._close()  # it has made no connection of Twisted's, which is not for this thread


class Browser:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._handler: _Handler | None = None
        self._changing, self._places = asyncio.Lock(), asyncio.Semaphore(_PAGES_AT_ONCE)
        self._numbers, self._open = count(), 0
        self._idle: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def tab(self, settings: Settings) -> AsyncIterator[Tab]:
        """A tab in a context of its own, so that no cookie or storage passes from one check to another."""
        self._open += 1
        try:
            async with self._places:
                handler = await self._started(settings)
                tab = Tab(handler, f"page {next(self._numbers)}", settings.user_agent)
                try:
                    yield tab
                finally:
                    if not await _succeeds(tab.close()):
                        async with self._changing:
                            if handler is self._handler:
                                await self._stop()
        finally:
            self._open -= 1
            if self._idle:
                self._idle.cancel()
            self._idle = asyncio.create_task(self._stop_when_idle())

    async def close(self) -> None:
        async with self._changing:
            if self._idle:
                self._idle.cancel()
            await self._stop()

    async def _started(self, settings: Settings) -> _Handler:
        async with self._changing:
            if self._handler and not self._handler.browser.is_connected():
                await self._stop()
            if self._handler is None:
                executable, handler = find_browser(settings.browser), _Handler(self._crawler)
                try:
                    await asyncio.wait_for(handler.start(executable), _ANSWER_SECONDS)
                except Exception as error:  # Playwright raises a bare Exception when its driver is gone
                    await _succeeds(handler.close())
                    raise Refusal.failed(
                        f"{executable} did not start ({first_line(error)}): {INSTALL}"
                    ) from error
                self._handler = handler
            return self._handler

    async def _stop_when_idle(self) -> None:
        await asyncio.sleep(_IDLE_SECONDS)
        async with self._changing:
            if not self._open:
                await self._stop()

    async def _stop(self) -> None:
        handler, self._handler = self._handler, None
        if handler and not await _succeeds(handler.close()):
            await _succeeds(handler.browser_provider.close())


class Tab:
    def __init__(self, handler: _Handler, name: str, user_agent: str) -> None:
        self._handler, self._name, self._user_agent = handler, name, user_agent

    async def open(self, url: str, answer: Callable[[Route], Awaitable[None]]) -> Page:
        """Returns once the document has begun. `answer` gets each of its requests."""

        async def prepare(page: Page, _: Request) -> None:
            await page.context.add_init_script(PREPARE)
            await page.route("**", answer)  # the later route is asked first

        context = {
            "user_agent": self._user_agent,
            "viewport": {"width": WIDTH, "height": 1024},
            "service_workers": "block",
            "accept_downloads": False,
            # A page that writes dates and prices must write them alike on every worker.
            "locale": "en-US",
            "timezone_id": "UTC",
        }
        meta = {
            "playwright": True,
            "playwright_context": self._name,
            "playwright_context_kwargs": context,
            "playwright_include_page": True,
            "playwright_page_init_callback": prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit", "timeout": 0},
            "verbatim_url": True,
        }
        request = Request(url, meta=meta)
        try:
            await self._handler.download_request(request)
        except Error:
            # It reads the page at once, which fails if a script has already sent that elsewhere.
            if "playwright_page" not in request.meta:
                raise
        page: Page = request.meta["playwright_page"]
        return page

    async def close(self) -> None:
        """Fails if the browser is of no more use. Playwright does not notice that its driver has died."""
        opened = self._handler.context_wrappers.get(self._name)
        await (opened.context if opened else await self._handler.browser.new_context()).close()


async def _succeeds(work: Awaitable[None]) -> bool:
    with suppress(Exception):
        await asyncio.wait_for(work, _ANSWER_SECONDS)
        return True
    return False
