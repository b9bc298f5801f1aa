"""Where a watch's reply leads on, and whether it may."""

from dataclasses import replace

from scrapy.http import Response

from watcher.download.hop import Hop, Refusal
from watcher.download.replies import redirect_target
from watcher.download.stubs import stub_target
from watcher.errors import PageError
from watcher.model.pages import Check, Fetch
from watcher.model.watch import Limits
from watcher.sites.scope import Scope
from watcher.urls import canonical, host_of, join, request_url


def next_url(response: Response, hop: Hop, check: Check, limits: Limits) -> str | None:
    """None where this reply is the last. Raises a Refusal for a redirect that may not be followed."""
    target = redirect_target(response) or (
        stub_target(response, check, has_cookies=hop.cookies is not None) if hop.is_page else None
    )
    if not target:
        return None
    url = join(response.url, target)
    if url and check.watch.deny and hop.is_page and check.page.role != "seed":
        _obey_deny(canonical(url), check, limits, response.status)
    if url and hop.redirects < limits.max_redirects:
        return request_url(url)
    if hop.is_robots:
        return None  # RFC 9309: as if there were none
    if url is None:
        raise Refusal.failed("it redirects to something that is no web page", http=response.status)
    raise Refusal.failed(
        f"more than {limits.max_redirects} redirects (max_redirects)", "redirects", response.status
    )


def note_detour(refusal: Refusal, url: str, hop: Hop, check: Check) -> None:
    """Have the next check start at `url`, which was deferred, unless it is private by way of this hop."""
    fetch, allowed = refusal.fetch, not hop.private or host_of(url) == host_of(check.page.request_url)
    if hop.is_page and allowed and fetch.refusal == "deferred" and not fetch.detour:
        refusal.fetch = replace(fetch, detour=url)


def _obey_deny(target: str, check: Check, limits: Limits, status: int) -> None:
    try:
        denied = Scope(check.watch, target, limits).denies(target)
    except PageError as error:
        raise Refusal.failed(str(error), http=status) from None
    if denied:
        raise Refusal(Fetch(status, refusal="blocked", reason=f"it redirects to {target}, which is denied"))
