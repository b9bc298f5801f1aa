"""Scrapy middlewares. The first four serve any spider, and the others only the requests of `watch`."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.conf import build_component_list
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.misc import load_object

from watcher.config.channels import expand
from watcher.download import redirects
from watcher.download.addresses import PinningResolver
from watcher.download.backoff import BACKOFF_STATUSES
from watcher.download.hop import Refusal, Stopping, hop_of
from watcher.download.render.parts import is_page
from watcher.download.replies import header
from watcher.errors import UsageError
from watcher.extensions import Component
from watcher.model.pages import Check, Fetch
from watcher.model.watch import Watch
from watcher.urls import host_of, is_web, origin_of

if TYPE_CHECKING:
    from watcher.download.render.thread import BrowserThread

_RENDERED = "rendered"
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_CONDITIONS = ("If-None-Match", "If-Modified-Since")


class SeenMiddleware(Component):
    """A spider middleware: drops the requests that have been seen and are not due."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.services.tracker.attach()

    def process_spider_input(self, response: Response) -> None:
        self.services.tracker.begin(response)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        # All of a callback's output is judged together: whether it gave one item or several matters.
        output, failure = [], None
        try:
            async for entry in result:
                output.append(entry)
        except Exception as error:
            failure = error
        for entry in await self.services.tracker.unseen(response, output, failure):
            yield entry
        if failure:
            raise failure


class RobotsMiddleware(Component):
    """Refuses what robots.txt forbids, and passes its Crawl-delay on."""

    async def process_request(self, request: Request) -> None:
        hop = hop_of(request)
        if hop.is_robots or not is_web(request.url):
            return
        host = host_of(request.url)
        robots = await self.services.robots.get(origin_of(request.url), host, hop)
        if not robots.allows(request.url):
            raise Refusal(
                Fetch(refusal="blocked", reason=f"the robots.txt of {host} forbids it", code="robots")
            )
        hop.pause, hop.sitemaps = max(hop.pause, robots.crawl_delay), robots.sitemaps
        hop.only_chance = hop.is_urgent and hop.pause > self.services.workspace.longest_wait


class PolitenessMiddleware(Component):
    """One request at a time to a host, with its pause, its back-off and the operator's block."""

    async def process_request(self, request: Request) -> None:
        if is_web(request.url):
            hop = hop_of(request)
            hop.pause = max(hop.pause, self.services.workspace.settings.delay)
            await self.services.slots.take(host_of(request.url), hop)

    def process_response(self, request: Request, response: Response) -> Response:
        hop, slots = hop_of(request), self.services.slots
        if hop.has_slot and response.status in BACKOFF_STATUSES:
            refusal = slots.back_off(
                host_of(request.url), hop, response.status, header(response, "Retry-After")
            )
            self.services.tracker.failed(request, refusal)  # Scrapy shows it to no `process_exception`
            raise refusal
        if hop.has_slot:
            slots.free(host_of(request.url), hop, answered=True)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if (hop := hop_of(request)).has_slot:
            self.services.slots.free(host_of(request.url), hop, answered=False)
        self.services.tracker.failed(request, exception)


class NotModifiedMiddleware(Component):
    """Makes a repeated GET conditional, and answers a 304 from what is stored."""

    def process_request(self, request: Request) -> None:
        hop = hop_of(request)
        if (
            hop.is_page
            and request.method == "GET"
            and not any(name in request.headers for name in _CONDITIONS)
        ):
            for name, value in zip(_CONDITIONS, self.services.tracker.validators(request), strict=True):
                if value:
                    request.headers[name] = value.encode("latin-1")
                    hop.conditional = True

    def process_response(self, request: Request, response: Response) -> Response:
        if not self._remove_conditions(request) or response.status != 304:
            return response
        self.crawler.stats.inc_value("watcher/responses/not_modified")
        return self.services.tracker.stored_reply(request, response)

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._remove_conditions(request)

    def _remove_conditions(self, request: Request) -> bool:
        """Take off our conditions, which Scrapy would copy to a redirect or retry. True if it had any."""
        if conditional := hop_of(request).conditional:
            for name in _CONDITIONS:
                request.headers.pop(name.encode(), None)
        return conditional


class AddressMiddleware(Component):
    """Refuses private addresses where a watch may not reach them, and sets a watch's headers and limits."""

    def __init__(self, crawler: Crawler) -> None:
        from twisted.internet import reactor

        super().__init__(crawler)
        self._resolver = cast(Any, reactor).nameResolver
        wanted = load_object(crawler.settings["TWISTED_DNS_RESOLVER"])
        # Only Scrapy's commands install a resolver, and another project's is not ours.
        if self.services.checks and type(self._resolver) is not wanted:
            self._resolver = (wanted if issubclass(wanted, PinningResolver) else PinningResolver)(reactor)
            self._resolver.install_on_reactor()

    async def process_request(self, request: Request) -> None:
        hop, settings = hop_of(request), self.services.workspace.settings
        if hop.check is None:
            return
        host = host_of(request.url)
        self.services.slots.refuse_if_blocked(host)  # before its name is looked up
        try:
            hop.private = await self._resolver.look_up(host, settings.timeout, settings.public_networks)
        except (OSError, UnicodeError) as error:
            # Behind a proxy, only the proxy may be able to resolve public names.
            if not request.meta.get("proxy"):
                raise Refusal.failed(f"the name {host} cannot be resolved", "dns") from error
        if hop.private and not hop.may_be_private:
            raise Refusal.failed(f"{host} is a private address, which only the operator may name", "private")
        request.headers["User-Agent"] = settings.user_agent
        if (
            (watch := hop.check.watch).headers
            and not hop.is_robots
            and origin_of(request.url) == origin_of(watch.url)
        ):
            _add_headers(request, watch)
        request.headers.setdefault("Accept", _ACCEPT)
        request.meta.update(download_timeout=settings.timeout, download_maxsize=settings.limits.body_bytes)


def _add_headers(request: Request, watch: Watch) -> None:
    for name, written in (watch.headers or {}).items():
        try:
            value = (written if watch.public_only else expand(written)).encode()
        except UsageError as error:
            raise Refusal.failed(f"the header {name} cannot be sent: {error}") from None
        from_redirect = request.headers.get(name) if name.lower() == "cookie" else None
        request.headers[name] = b"; ".join(dict.fromkeys(filter(None, (value, from_redirect))))


class RedirectMiddleware(Component):
    """Follows a watch's redirects within its check, so that each hop passes all the rules again."""

    async def process_response(self, request: Request, response: Response) -> Response:
        hop, limits = hop_of(request), self.services.workspace.settings.limits
        if hop.check is None or (url := redirects.next_url(response, hop, hop.check, limits)) is None:
            return response
        try:
            return await self.crawler.engine.download_async(hop.follow(url, request, response))
        except Refusal as refusal:
            redirects.note_detour(refusal, url, hop, hop.check)
            raise


class RenderMiddleware(Component):
    """Hands the pages of watches with `render` to a browser. Nothing of one is loaded before that."""

    _browser: "BrowserThread | None" = None

    async def process_response(self, request: Request, response: Response) -> Response:
        hop = hop_of(request)
        # After a redirect, the reply passes here once more for each hop that led to it.
        wanted = hop.check and hop.check.watch.render and hop.is_page and _RENDERED not in response.flags
        if not (hop.check and wanted and is_page(response)):
            return response
        try:
            rendered = await self._render(response.replace(request=response.request or request), hop.check)
        except Refusal:
            if not self.crawler.engine.running:
                raise Stopping from None  # the signal that stops the crawl may have ended the browser
            raise
        rendered.flags.append(_RENDERED)
        return rendered

    async def _render(self, document: Response, check: Check) -> Response:
        try:
            from watcher.download.render.thread import BrowserThread
        except ImportError as error:
            advice = 'run pip install ".[browser]" in the checkout, and install Chromium'
            raise Refusal.failed(f"render needs an extra: {advice}") from error
        if self._browser is None:
            self._browser = BrowserThread(self.crawler)
            self.crawler.signals.connect(self._browser.close, signals.spider_closed)
        return await self._browser.render(document, check, self.services.workspace.settings)


class ConductMiddleware(Component):
    """The rules of conduct in one middleware, as release 1.0 named it: those that are not enabled singly."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        listed = crawler.settings.get_component_priority_dict_with_base("DOWNLOADER_MIDDLEWARES")
        enabled = tuple(map(load_object, build_component_list(listed)))
        rules = (
            AddressMiddleware,
            RobotsMiddleware,
            RedirectMiddleware,
            NotModifiedMiddleware,
            PolitenessMiddleware,
        )
        self._parts: list[Any] = [rule(crawler) for rule in rules if rule not in enabled]

    async def process_request(self, request: Request) -> None:
        for part in self._parts:
            if hasattr(part, "process_request"):
                await ensure_awaitable(part.process_request(request))

    async def process_response(self, request: Request, response: Response) -> Response:
        for part in reversed(self._parts):
            if hasattr(part, "process_response"):
                response = await ensure_awaitable(part.process_response(request, response))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        for part in reversed(self._parts):
            if hasattr(part, "process_exception"):
                part.process_exception(request, exception)
