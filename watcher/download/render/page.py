"""Running a page's scripts until it has come to rest, and taking what they built."""

from __future__ import annotations

import asyncio
import time
from contextlib import suppress
from urllib.parse import urldefrag

from playwright.async_api import Error, Page
from scrapy.http import Response

from watcher.config.settings import Settings
from watcher.documents.decode import codec_name
from watcher.documents.html.parse import parse
from watcher.documents.html.selectors import find
from watcher.download.hop import Refusal
from watcher.download.render import scripts
from watcher.download.render.browser import INSTALL, WIDTH, Browser, Tab, first_line
from watcher.download.render.traffic import Download, Traffic
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.pages import Check
from watcher.reading import same_bytes
from watcher.urls import join

_LOOK_SECONDS = 0.1
_QUIET_SECONDS = 0.5
_RESTLESS_SECONDS = scripts.LONGEST_TIMER_SECONDS + _QUIET_SECONDS  # clocks and tickers never stop
_MOST_TIMEOUTS = 5  # however many pauses its requests wait out
_LAST_LOOK_SECONDS = 5.0
_TALLEST_SCREENSHOT = 4000


async def render(
    document: Response, check: Check, browser: Browser, download: Download, settings: Settings
) -> Response:
    """The document as its scripts leave it. Raises a Refusal where there is none."""
    async with browser.tab(settings) as tab:
        traffic = Traffic(document, check, download, settings)
        try:
            return await _Rendering(traffic, settings).run(tab)
        except Exception as error:
            if error is traffic.error or isinstance(error, Refusal):
                raise
            if isinstance(error, PageError):
                raise Refusal.failed(str(error), error.code) from error
            advice = f"if that repeats, give it more memory, or {INSTALL}"
            raise Refusal.failed(f"the browser crashed ({first_line(error)}); {advice}") from error
        finally:
            await traffic.close()


class _Rendering:
    def __init__(self, traffic: Traffic, settings: Settings) -> None:
        self._traffic, self._settings = traffic, settings
        self._check = traffic.check
        self._page: Page | None = None

    async def run(self, tab: Tab) -> Response:
        traffic, watch = self._traffic, self._check.watch
        snapshot = await self._settle_in_time(tab)
        if traffic.error:
            raise traffic.error
        if traffic.ended:
            return traffic.document
        if snapshot is None:
            raise Refusal(traffic.gap) if traffic.gap else Refusal.failed(self._timeout_reason(), "timeout")
        # A match of wait_for is the user's word that the page is whole.
        if traffic.gap and not watch.wait_for:
            raise Refusal(traffic.gap)
        if self._check.stores and not same_bytes(watch, self._check.page, snapshot):
            traffic.hop.screenshot = await self._screenshot()
        # No validators: they speak of the shell, and not of what its scripts fetch.
        headers = {
            "Content-Type": snapshot.content_type,
            "X-Robots-Tag": traffic.document.headers.getlist("X-Robots-Tag"),
        }
        return Response(snapshot.url, headers=headers, body=snapshot.body, request=traffic.document.request)

    async def _settle_in_time(self, tab: Tab) -> Snapshot | None:
        """The settled page, or None if late. It is timed from outside, as a script can block any call."""
        traffic, timeout, start = self._traffic, self._settings.timeout, time.monotonic()
        settling = asyncio.create_task(self._settle(tab))
        try:
            while time.monotonic() - start < min(timeout + traffic.pauses, timeout * _MOST_TIMEOUTS):
                await asyncio.wait([settling], timeout=_LOOK_SECONDS)
                if settling.done():
                    return settling.result()
                if traffic.error or traffic.ended:
                    return None
        finally:
            settling.cancel()
        if self._page and self._check.watch.wait_for:
            with suppress(TimeoutError):
                return await asyncio.wait_for(self._take(self._page), _LAST_LOOK_SECONDS)
        return None

    async def _settle(self, tab: Tab) -> Snapshot:
        traffic = self._traffic
        route = urldefrag(self._check.page.url).fragment  # many applications keep their place there
        page = self._page = await tab.open(traffic.document.url + (route and f"#{route}"), traffic.answer)
        last_text, active_at, loaded = None, 0.0, 0.0
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            try:
                loading, asked, timers, text = await page.evaluate(scripts.PROGRESS)
                now = time.monotonic()
                loaded = (
                    now
                    if loading or traffic.is_loading(asked) or not loaded
                    else max(loaded, traffic.last_reply)
                )
                active_at = now if timers or text != last_text else max(active_at, loaded)
                last_text = text
                at_rest = now - active_at >= _QUIET_SECONDS or now - loaded >= _RESTLESS_SECONDS
                if at_rest and (snapshot := await self._take(page)):
                    return snapshot
                if at_rest:
                    await asyncio.sleep(_QUIET_SECONDS)
            except Error as error:
                # Playwright has no class for this error.
                if "navigat" not in error.message:
                    raise

    async def _take(self, page: Page) -> Snapshot | None:
        """None until `wait_for` matches."""
        watch = self._check.watch
        markup: str = await page.evaluate(scripts.MARKUP)
        # The watch's encoding overrides the header whenever these bytes are read.
        codec = codec_name(watch.encoding) if watch.encoding else None
        body = markup.encode(codec or "utf-8", "xmlcharrefreplace")
        url = join(self._traffic.document.url, page.url) or self._traffic.document.url
        snapshot = Snapshot(url, body, f"text/html; charset={watch.encoding or 'utf-8'}")

        def is_ready(selector: str) -> bool:
            return bool(find(parse(snapshot, watch, self._settings.limits), selector))

        return snapshot if not watch.wait_for or await asyncio.to_thread(is_ready, watch.wait_for) else None

    async def _screenshot(self) -> bytes | None:
        """A picture of the page, or None. The text is what is watched, so that is no failure."""
        assert self._page
        with suppress(Error):
            return await self._page.screenshot(
                full_page=True,
                clip={"x": 0, "y": 0, "width": WIDTH, "height": _TALLEST_SCREENSHOT},
                animations="disabled",
                timeout=self._settings.timeout * 1000,
            )
        return None

    def _timeout_reason(self) -> str:
        traffic, wait_for = self._traffic, self._check.watch.wait_for
        late = f"within {self._settings.timeout:g} s (timeout)"
        if wait_for:
            refused = f"; not fetched: {', '.join(traffic.refused)}" if traffic.refused else ""
            return f"wait_for '{wait_for}' matched nothing {late}{refused}"
        busy = (
            f"it was waiting for {traffic.pending[0][:200]}" if traffic.pending else "its scripts never ended"
        )
        return f"the page did not come to rest {late}: {busy}; wait_for can name what is enough"
