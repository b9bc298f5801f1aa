"""What the middlewares know about a request, and the two ways in which one ends without a reply."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from watcher.errors import FailureCode
from watcher.model.pages import Check, Fetch
from watcher.urls import host_of

HOP = "watcher"  # its key in the meta of watcher's own requests


@dataclass(slots=True)
class Hop:
    """One request on the wire: for a page, for a robots.txt, or for where either redirects."""

    check: Check | None = None  # None for a request of a user's spider
    may_be_private: bool = True
    is_robots: bool = False
    redirects: int = 0
    is_part: bool = False  # a rendered page asked for it
    unpaced: bool = False  # such a page's script or style, which need not wait out the pause

    behind_stub: bool = False  # a page with status 200 led here
    for_good: bool = True  # no temporary redirect led here
    cookies: CookieJar | None = None  # what the redirects before it have set

    # Filled in by the middlewares.
    private: bool = False
    pause: float = 0.0
    strikes: int = 0
    has_slot: bool = False
    conditional: bool = False
    only_chance: bool = False
    sitemaps: tuple[str, ...] = ()
    screenshot: bytes | None = None

    @classmethod
    def first(cls, check: Check) -> Request:
        """A check's first request. After a deferred redirect it starts at the target, one hop further."""
        page = check.page
        url = page.detour or page.request_url
        return cls(check, page.may_be_private and host_of(url) == host_of(page.request_url)).request(url)

    @property
    def is_page(self) -> bool:
        return not (self.is_robots or self.is_part)

    @property
    def is_urgent(self) -> bool:
        """Whether a command waits for it. None waits for `watcher run`."""
        return self.check is not None and self.check.ticket.urgent

    def next(self) -> "Hop":
        """The hop that this one redirects to. A public address may not lead to a private one."""
        return Hop(self.check, self.private, self.is_robots, self.redirects + 1, self.is_part, self.unpaced)

    def follow(self, url: str, request: Request, response: Response) -> Request:
        """The request for a redirect's target, with the cookies set on the way, which some sites demand."""
        hop = self.next()
        hop.behind_stub = self.behind_stub or response.status == 200
        hop.for_good = self.for_good and response.status in (200, 301, 308)
        following = hop.request(url)
        if self.is_page and (self.cookies is not None or "Set-Cookie" in response.headers):
            hop.cookies = CookieJar() if self.cookies is None else self.cookies
            hop.cookies.extract_cookies(response, request)
            hop.cookies.add_cookie_header(following)
        return following

    def request(self, url: str) -> Request:
        # The address is in its wire form already, and Scrapy would escape it a second way.
        return Request(url, dont_filter=True, meta={HOP: self, "verbatim_url": True})


# Not in the meta of a user's requests, which spiders copy and queues serialise.
_OTHERS: WeakKeyDictionary[Request, Hop] = WeakKeyDictionary()


def hop_of(request: Request) -> Hop:
    hop = request.meta.get(HOP)
    return hop if isinstance(hop, Hop) else _OTHERS.get(request) or _OTHERS.setdefault(request, Hop())


class Refusal(IgnoreRequest):
    """Ends a request with a result that is not a page."""

    def __init__(self, fetch: Fetch) -> None:
        super().__init__(fetch.reason)
        self.fetch = fetch

    @classmethod
    def failed(cls, reason: str, code: FailureCode | None = None, http: int | None = None) -> "Refusal":
        return cls(Fetch(http, refusal="failed", reason=reason, code=code))


class Stopping(IgnoreRequest):
    """The crawl is stopping. The page has no result, and stays due."""
