"""One rendered page's requests. Each goes through the downloader, and so through every rule of conduct."""

from __future__ import annotations

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import Request as Asked
from playwright.async_api import Route
from scrapy import Request
from scrapy.http import Response

from watcher.config.settings import Settings
from watcher.download.faults import fetch_for
from watcher.download.hop import Hop, Refusal, hop_of
from watcher.download.render import parts
from watcher.model.pages import Check, Fetch
from watcher.urls import host_of, join

Download = Callable[[Request], Awaitable[Response]]
MOST_REQUESTS = 500


class Traffic:
    def __init__(self, document: Response, check: Check, download: Download, settings: Settings) -> None:
        self.check = check
        self.document = document  # the last that the page went to
        self.ended = False  # it went to something that is no page
        self.error: Exception | None = None  # ends the check
        self.gap: Fetch | None = None  # a part of its own site failed, so the page may be incomplete
        self.refused: list[str] = []  # why scripts and data were not fetched
        self.pending: list[str] = []
        self.last_reply = time.monotonic()
        self.pauses = 0.0  # seconds that its requests may have to wait for their slots
        self._download, self._settings = download, settings
        self._replies: dict[str, asyncio.Task[Response | None]] = {}
        self._known: set[str] = set()  # what it has asked for, fetched or not
        self._queues: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._arriving: Response | None = document
        self._moves = self._bytes = 0
        self._closed = False

    @property
    def hop(self) -> Hop:
        assert self.document.request
        return hop_of(self.document.request)

    async def answer(self, route: Route) -> None:
        asked, reply = route.request, None
        url = join(self.document.url, asked.url)
        if url and asked.resource_type in parts.FETCHED and not self._closed:
            self._known.add(parts.without_cache_busters(url, time.time()))
            if asked.method != "GET":
                self._refuse(url, f"it is a {asked.method}, and watcher sends only GET")
            elif not asked.is_navigation_request():
                reply = await self._part(url, asked)
            elif asked.frame.parent_frame is None:
                reply = await self._navigation(url, asked)
        with suppress(Exception):  # the page may be gone, or the browser
            # Unlike other errors, "aborted" leaves the page where it is.
            await (route.fulfill(**reply) if reply else route.abort("aborted"))

    def is_loading(self, asked: Iterable[str]) -> bool:
        """Whether a request is under way. `asked` is the page's own list, which may be ahead of ours."""
        urls, now = filter(None, (join(self.document.url, url) for url in asked)), time.time()
        return bool(self.pending) or any(parts.without_cache_busters(u, now) not in self._known for u in urls)

    async def close(self) -> None:
        """Send nothing more, and let the requests that are under way free their slots."""
        self._closed = True
        await asyncio.gather(*self._replies.values())

    async def _part(self, url: str, asked: Asked) -> dict[str, Any] | None:
        if (response := await self._once(url, asked)) is None:
            return None
        return {"status": response.status, "headers": parts.passed_headers(response), "body": response.body}

    async def _navigation(self, url: str, asked: Asked) -> dict[str, Any] | None:
        response, self._arriving = self._arriving, None
        if response is None:
            self._moves += 1
            if self._moves > (most := self._settings.limits.max_redirects):
                self.error = Refusal.failed(
                    f"its scripts redirect more than {most} times (max_redirects)", "redirects"
                )
            elif response := await self._once(url, asked):
                self.document, self.ended = response, not parts.is_page(response)
            if response is None or self.ended:
                return None
            if response.url != url:
                # The browser would follow a real redirect on its own, and find no network.
                self._arriving = response
                target = json.dumps(response.url).replace("<", "\\u003c")
                return {"content_type": "text/html", "body": f"<script>location.replace({target})</script>"}
        self.last_reply = time.monotonic()
        content_type = parts.document_type(response, self.check.watch.encoding)
        return {"content_type": content_type, "body": response.body}

    async def _once(self, url: str, asked: Asked) -> Response | None:
        """The reply for an address, fetched once, so that a page that polls comes to rest."""
        key = parts.without_cache_busters(url, time.time())
        if key not in self._replies:
            if len(self._replies) >= MOST_REQUESTS:
                self.error = self.error or Refusal.failed(
                    f"the page makes more than {MOST_REQUESTS} requests"
                )
                return None
            self.pending.append(url)
            self._replies[key] = asyncio.create_task(self._fetch(url, asked))
        return await self._replies[key]

    async def _fetch(self, url: str, asked: Asked) -> Response | None:
        hop = Hop(self.check, self.hop.private, is_part=True, unpaced=parts.FETCHED[asked.resource_type])
        self.pauses += self.hop.pause
        try:
            request = hop.request(url)
            request.headers.update(parts.sent_headers(asked.headers))
            async with self._queues[host_of(url)]:
                if self._closed or self.error:
                    return None
                response = await self._download(request)
        except Exception as error:
            self._failed(url, asked, error)
            return None
        finally:
            self.pending.remove(url)
            self.last_reply = time.monotonic()
        self._bytes += len(response.body)
        if self._bytes > (limits := self._settings.limits).body_bytes:
            self.error = Refusal.failed(
                f"its parts are larger than {limits.max_body_mb:g} MB (max_body_mb)", "too_large"
            )
        if response.status >= 500 and not asked.is_navigation_request():
            self._failed(url, asked, Refusal.failed(f"HTTP {response.status}", "server"))
        return response

    def _failed(self, url: str, asked: Asked, error: Exception) -> None:
        fetch = fetch_for(error, self._settings)
        if fetch is None:
            self.error = error
        elif asked.is_navigation_request():
            self.error = Refusal(replace(fetch, reason=f"a script leads to {url[:200]}: {fetch.reason}"))
        elif asked.resource_type != "stylesheet":
            self._refuse(url, fetch.reason)
            if fetch.refusal != "blocked" and parts.is_own(host_of(url), host_of(self.document.url)):
                self.gap = self.gap or replace(fetch, reason=f"the page needs {url[:200]}: {fetch.reason}")

    def _refuse(self, url: str, why: str | None) -> None:
        if len(self.refused) < 3 and (said := f"{url[:200]} ({why})") not in self.refused:
            self.refused.append(said)
