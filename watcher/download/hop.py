"""What travels with each request, and the two ways in which a request ends without a reply."""

from __future__ import annotations

from dataclasses import dataclass

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from watcher.actions.visit import Visit
from watcher.model.pages import Fetch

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
