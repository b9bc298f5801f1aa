"""Scrapy middlewares: conduct for every request, and the seen filter for every link."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from watcher.actions.run import run_of
from watcher.actions.visit import Visit
from watcher.download.addresses import PinningResolver
from watcher.download.hop import Hop, Refusal, hop_of
from watcher.download.replies import header, redirect_target, refresh_target
from watcher.download.robots import RobotsFiles
from watcher.download.turns import Turns
from watcher.model.pages import Fetch
from watcher.policy.reading import is_current
from watcher.policy.rests import REST_STATUSES
from watcher.policy.urls import host_of, join, origin_of, request_url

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
        hop.pause = settings.delay
        self._turns.refuse_if_blocked(host)
        await self._judge_address(host, hop, proxied=bool(request.meta.get("proxy")))
        if not hop.is_robots:
            await self._obey_robots(request.url, host, hop)
            self._add_validators(request, hop)
        request.headers["User-Agent"] = settings.user_agent
        request.headers["Accept"] = _ACCEPT
        request.meta["download_timeout"] = settings.timeout
        request.meta["download_maxsize"] = settings.limits.body_bytes
        await self._turns.take(host, hop)

    async def process_response(self, request: Request, response: Response) -> Response:
        hop, host = hop_of(request), host_of(request.url)
        if response.status in REST_STATUSES:
            raise self._turns.rest(host, hop, response.status, header(response, "Retry-After"))
        self._turns.end(host, hop, answered=True)
        if target := redirect_target(response) or (None if hop.is_robots else refresh_target(response)):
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

    def _add_validators(self, request: Request, hop: Hop) -> None:
        page = hop.visit.page
        if request.url != page.final_url or not is_current(hop.visit.watch, page):
            return
        for name, value in (("If-None-Match", page.etag), ("If-Modified-Since", page.last_modified)):
            if value:
                request.headers[name] = value.encode("latin-1")
                hop.conditional = True

    async def _follow(self, target: str, response: Response, hop: Hop) -> Response:
        most = self._run.workspace.settings.limits.max_redirects
        url = join(response.url, target)
        if url and hop.redirects < most:
            return await self._download(hop.next().request(request_url(url)))
        if hop.is_robots:
            return response  # RFC 9309: as if there were none
        too_many = f"more than {most} redirects (max_redirects)"
        raise Refusal.failed(
            too_many if url else "it redirects to something that is no web page", response.status
        )

    async def _download(self, request: Request) -> Response:
        return await self._crawler.engine.download_async(request)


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
