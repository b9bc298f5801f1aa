"""A site's pages that are removed or have moved, and the links that leave a page."""

from collections.abc import Iterable

from sqlalchemy import Connection

from watcher.model.content import Version
from watcher.model.pages import GONE, HEAD_START, Check, Departure, Fetch, Link, Page, Ticket
from watcher.model.watch import Limits
from watcher.noise.error_pages.detect import error_page
from watcher.reading import is_current
from watcher.sites.aliases import text_share
from watcher.sites.naming import page_title
from watcher.sites.scope import Scope
from watcher.store import origins, sites
from watcher.store.origins import Arrival, Known, Origin
from watcher.store.pages import seed_of
from watcher.urls import host_of

_CONTENT = ("page", "document")
_FIRST, _LAST = 3 * HEAD_START, -HEAD_START  # priorities
_OLD_ADDRESS_SECONDS = 30 * 86400.0


def had_content(page: Page) -> bool:
    return page.role in _CONTENT and page.version is not None


def is_gone(page: Page) -> bool:
    """Whether its last check found it gone, be that confirmed or not."""
    return page.result == "removed" or (had_content(page) and page.result == "failed" and page.http in GONE)


def departure(
    connection: Connection,
    check: Check,
    fetch: Fetch,
    versions: tuple[Version | None, Version | None],
    limits: Limits,
) -> Departure | None:
    """Whether the page is removed or has moved. That takes two 404s, while the seed gives none."""
    page, watch = check.page, check.watch
    is_missing = fetch.http in GONE and is_gone(page)
    if not (is_missing or (fetch.moved and fetch.snapshot)) or not (
        had_content(page) or page.result == "removed"
    ):
        return None
    site = sites.get_site(connection, watch.id)
    if site is None or seed_of(connection, watch.id).http in GONE:
        return None
    scope, origin = Scope(watch, site.home, limits, site.session_ids), origins.get_origin(connection, page.id)
    has_alerted = page.failing_alerted and page.http in GONE and not is_current(watch, page)  # by release 1.0
    is_silent = has_alerted or watch.new_pages_only or scope.is_waypoint(page.url, "html")
    if origin.alias_of is not None and origins.twin_showing(connection, page, origin.alias_of):
        return Departure(is_silent=True) if is_missing else None
    if is_missing:
        heir = origins.heir_of(connection, page)
        if heir is None:
            return Departure(is_silent=is_silent)
        return Departure(Link(heir.url, heir.request_url), heir.version == 1, is_silent)
    assert fetch.snapshot
    to = Link(scope.canonical(fetch.snapshot.url), fetch.snapshot.url)
    stayed = {_place(url) for url in (page.url, page.result != "removed" and page.final_url) if url}
    if _place(to.url) in stayed or _place(to.request_url) in stayed or not scope.is_on_host(to.url):
        return None
    old, new = versions
    if new and error_page(new, None, watch):
        return None
    if to.url in scope.own_urls:  # some sites send all that they do not have to their start page
        return Departure(is_silent=is_silent)
    there = origins.known_at(connection, watch.id, [to.url]).get(to.url)
    is_free = (
        there is None
        or there.page.version is None
        or (there.origin.alias_of, there.page.version) == (page.id, 1)
    )
    is_itself = not (old and new) or page_title(old) == page_title(new) or text_share(new, old) >= 0.5
    return Departure(to, is_free and is_itself, is_silent)


def _place(url: str) -> str:
    """The address without its scheme, a `www.` and a closing slash, a change in which is no move."""
    return url.partition("://")[2].removeprefix("www.").removesuffix("/")


def move(connection: Connection, page: Page, to: Link, now: float) -> None:
    """Give the page its new address. The old one gets an empty row, in case a page comes to be there."""
    if there := origins.known_at(connection, page.watch_id, [to.url]).get(to.url):
        origins.drop_page(connection, there.page.id)
    # As news, so that the lists which link to it anew keep quiet.
    address = {"url": to.url, "request_url": to.request_url, "host": host_of(to.url), "announce": True}
    origins.change_pages(connection, {page.id: address})
    origins.change_origins(connection, [page.id], found_at=now)
    left = Arrival(Link(page.url, page.request_url, page.role, page.depth), Origin(now), page.may_be_private)
    (ticket,) = origins.add_pages(connection, page.watch_id, [left], now + _OLD_ADDRESS_SECONDS)
    origins.change_pages(
        connection, {ticket.page_id: {"result": "removed", "announce": True, "checked_at": now}}
    )


def retry_ticket(page: Page) -> Ticket:
    """The ticket that confirms a first 404. It goes last, so that a new address is known by then."""
    return Ticket(page.id, page.revision + 1, host_of(page.request_url), _LAST)


def leavers(connection: Connection, check: Check, urls: Iterable[str]) -> dict[str, Known]:
    """The watched pages among those that a page no longer links to."""
    known = origins.known_at(connection, check.watch.id, urls)
    return {
        url: each
        for url, each in known.items()
        if each.page.id != check.page.id
        and (is_gone(each.page) or (had_content(each.page) and each.page.due_at))
    }


def returners(connection: Connection, check: Check, urls: Iterable[str]) -> list[Page]:
    """The removed pages and vacated addresses among those that a page links to anew."""
    known = origins.known_at(connection, check.watch.id, urls).values()
    return [page for page, _ in known if page.result == "removed" and page.due_at]


def urgent_tickets(pages: Iterable[Page]) -> list[Ticket]:
    """Tickets that go before those of new pages, one of which may be where a page has moved."""
    return [Ticket(page.id, page.revision, host_of(page.request_url), _FIRST) for page in pages]
