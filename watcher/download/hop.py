"""What travels with each request, and the two ways in which a request ends without a reply."""

from __future__ import annotations

from dataclasses import dataclass, replace

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from watcher.actions.visit import Visit
from watcher.model.pages import Fetch
from watcher.policy.urls import host_of

_KEY = "watcher"


@dataclass(slots=True)
class Hop:
    """One request of a visit: for the page, for a robots.txt, or for where either redirects."""

    visit: Visit
    may_be_private: bool
    is_robots: bool = False
    redirects: int = 0
    is_part: bool = False  # a rendered page asked for it
    unpaced: bool = False  # such a page's script or style, which need not wait out the pause
    # Filled in by the middleware.
    private: bool = False
    pause: float = 0.0
    strikes: int = 0
    has_turn: bool = False
    conditional: bool = False
    sitemaps: tuple[str, ...] = ()
    screenshot: bytes | None = None

    @classmethod
    def first(cls, visit: Visit) -> Request:
        """Where Crawl-delay is longer than a run may wait, each run gets one redirect further."""
        page = visit.page
        url = page.detour or page.request_url
        return cls(visit, page.may_be_private and host_of(url) == host_of(page.request_url)).request(url)

    def note_detour(self, refusal: Refusal, url: str) -> None:
        """This hop redirects to `url`, which was refused. `first` takes no other host for private."""
        fetch, is_page = refusal.fetch, not (self.is_robots or self.is_part)
        allowed = not self.private or host_of(url) == host_of(self.visit.page.request_url)
        if is_page and allowed and fetch.refusal == "deferred" and not fetch.detour:
            refusal.fetch = replace(fetch, detour=url)

    def next(self) -> Hop:
        """Where this one redirects. A public address may not lead to a private one."""
        return Hop(
            self.visit, self.private, self.is_robots, self.redirects + 1, self.is_part, unpaced=self.unpaced
        )

    def request(self, url: str) -> Request:
        # The address is in its wire form already, and Scrapy would escape it a second way.
        return Request(url, dont_filter=True, meta={_KEY: self, "verbatim_url": True})


def hop_of(request: Request) -> Hop:
    hop: Hop = request.meta[_KEY]
    return hop


class Refusal(IgnoreRequest):
    """The visit has its result, and it is no page."""

    def __init__(self, fetch: Fetch) -> None:
        super().__init__(fetch.reason)
        self.fetch = fetch

    @classmethod
    def failed(cls, reason: str, http: int | None = None) -> Refusal:
        return cls(Fetch(http, refusal="failed", reason=reason))


class Stopping(IgnoreRequest):
    """The crawl is stopping. The page has no result, and stays due."""
