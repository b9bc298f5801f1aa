"""Scrapy middlewares: conduct for every request, rendering, and the seen filter for every link."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, Self, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from watcher.actions.run import run_of
from watcher.actions.visit import Visit
from watcher.download.addresses import PinningResolver
from watcher.download.hop import Hop, Refusal, Stopping, hop_of
from watcher.download.replies import header, redirect_target, refresh_target
from watcher.download.robots import RobotsFiles
from watcher.download.turns import Turns
from watcher.errors import PageError
from watcher.model.pages import Fetch
from watcher.policy.reading import is_current
from watcher.policy.rests import REST_STATUSES
from watcher.policy.urls import canonical, host_of, join, origin_of, request_url

if TYPE_CHECKING:
    from watcher.download.render.browser import Browser

_RENDERED = "rendered"
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"


class ConductMiddleware:
    """Address rules, robots.txt, pauses, rests and validators.

    It follows redirects itself, so that each hop passes through all of these again.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._run = crawler, run_of(crawler)
        self._turns = Turns(self._run, lambda: crawler.engine.running)
        self._robots = RobotsFiles(self._run, self._turns, self._download)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        hop, host, settings = hop_of(request), host_of(request.url), self._run.workspace.settings
        hop.pause = max(hop.pause, settings.delay)
        self._turns.refuse_if_blocked(host)  # before its name is looked up; its turn asks again
        await self._judge_address(host, hop, proxied=bool(request.meta.get("proxy")))
        if not hop.is_robots:
            await self._obey_robots(request.url, host, hop)
            self._add_validators(request, hop)
        request.headers["User-Agent"] = settings.user_agent
        request.headers.setdefault("Accept", _ACCEPT)
        request.meta["download_timeout"] = settings.timeout
        request.meta["download_maxsize"] = settings.limits.body_bytes
        await self._turns.take(host, hop)

    async def process_response(self, request: Request, response: Response) -> Response:
        hop, host = hop_of(request), host_of(request.url)
        if response.status in REST_STATUSES:
            raise self._turns.rest(host, hop, response.status, header(response, "Retry-After"))
        self._turns.end(host, hop, answered=True)
        is_page = not (hop.is_robots or hop.is_part)
        if target := redirect_target(response) or (refresh_target(response) if is_page else None):
            return await self._follow(target, response, hop)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        hop = hop_of(request)
        if hop.has_turn:
            self._turns.end(host_of(request.url), hop, answered=False)

    async def _judge_address(self, host: str, hop: Hop, *, proxied: bool) -> None:
        from twisted.internet import reactor

        settings = self._run.workspace.settings
        resolver = cast(PinningResolver, cast(Any, reactor).nameResolver)
        try:
            hop.private = await resolver.look_up(host, settings.timeout, settings.public_networks)
        except (OSError, UnicodeError) as error:
            # Behind a proxy, only the proxy may be able to resolve public names.
            if not proxied:
                raise Refusal.failed(f"the name {host} cannot be resolved") from error
        if hop.private and not hop.may_be_private:
            raise Refusal.failed(f"{host} is a private address, which only the operator may name")

    async def _obey_robots(self, url: str, host: str, hop: Hop) -> None:
        robots = await self._robots.get(origin_of(url), host, hop)
        if not robots.allows(url):
            raise Refusal(Fetch(refusal="blocked", reason=f"the robots.txt of {host} forbids it"))
        hop.pause = max(hop.pause, robots.crawl_delay)
        hop.sitemaps = robots.sitemaps
        hop.visit.only_chance |= hop.visit.ticket.impatient and hop.pause > self._run.patience

    def _add_validators(self, request: Request, hop: Hop) -> None:
        page = hop.visit.page
        if hop.is_part or request.url != page.final_url or not is_current(hop.visit.watch, page):
            return
        for name, value in (("If-None-Match", page.etag), ("If-Modified-Since", page.last_modified)):
            if value:
                request.headers[name] = value.encode("latin-1")
                hop.conditional = True

    async def _follow(self, target: str, response: Response, hop: Hop) -> Response:
        most = self._run.workspace.settings.limits.max_redirects
        url = join(response.url, target)
        if url and hop.visit.watch.deny and not (hop.is_robots or hop.is_part):
            self._obey_deny(url, hop, response.status)
        if url and hop.redirects < most:
            try:
                return await self._download(hop.next().request(request_url(url)))
            except Refusal as refusal:
                hop.note_detour(refusal, request_url(url))
                raise
        if hop.is_robots:
            return response  # RFC 9309: as if there were none
        too_many = f"more than {most} redirects (max_redirects)"
        raise Refusal.failed(
            too_many if url else "it redirects to something that is no web page", response.status
        )

    def _obey_deny(self, url: str, hop: Hop, status: int) -> None:
        from watcher.policy.discovery.scope import Scope

        watch, target = hop.visit.watch, canonical(url)
        if hop.visit.page.role == "seed":
            return
        try:
            denied = Scope(watch, target, self._run.workspace.settings.limits).denies(target)
        except PageError as error:
            raise Refusal.failed(str(error), status) from None
        if denied:
            raise Refusal(
                Fetch(status, refusal="blocked", reason=f"it redirects to {target}, which is denied")
            )

    async def _download(self, request: Request) -> Response:
        return await self._crawler.engine.download_async(request)


class RenderMiddleware:
    """Hands the pages of watches with `render` to a browser. Nothing of one is loaded before that."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._run = crawler, run_of(crawler)
        self._browser: Browser | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        hop = hop_of(request)
        # After a redirect, the reply passes here once more for each hop that led to it.
        if not hop.visit.watch.render or hop.is_robots or hop.is_part or _RENDERED in response.flags:
            return response
        from watcher.download.render.parts import is_page

        if not is_page(response):
            return response
        try:
            rendered = await self._render(response.replace(request=request))
        except Refusal:
            if not self._crawler.engine.running:
                raise Stopping from None  # the signal that stops the crawl may have ended the browser
            raise
        rendered.flags.append(_RENDERED)
        return rendered

    async def _render(self, document: Response) -> Response:
        try:
            from watcher.download.render.browser import Browser
            from watcher.download.render.page import render
        except ImportError as error:
            reason = (
                'render needs an extra: run pip install ".[browser]" in the checkout, and install Chromium'
            )
            raise Refusal.failed(reason) from error
        if self._browser is None:
            self._browser = Browser(self._crawler)
            self._crawler.signals.connect(self._browser.close, signals.spider_closed)
        download = self._crawler.engine.download_async
        return await render(document, self._browser, download, self._run.workspace.settings)


class SeenMiddleware:
    """Drops the links that a site's seen filter holds. The pipeline stores and queues the rest."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = run_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Visit]
    ) -> AsyncIterator[Visit]:
        async for visit in result:
            if visit.leads:
                with self._run.guarding(visit):
                    visit.unseen = self._run.discovery.unseen(visit)
            yield visit
