"""The edits of a site's page, with those marked that only reflect the site's new pages."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from sqlalchemy import Connection

from watcher.model.comparison import PageDiff
from watcher.model.content import Version
from watcher.model.events import Edit, Edits, counted
from watcher.model.pages import FAILURES_TO_ALERT, Check
from watcher.sites import list_diff
from watcher.sites.links import HtmlLinks
from watcher.sites.paging import is_same_list
from watcher.sites.plan import Plan
from watcher.sites.read import PageLinks
from watcher.store import origins, sites
from watcher.store.origins import Known
from watcher.store.pages import get_page
from watcher.urls import join

_NEW_FOR = 7 * 86400.0  # a list may be slower than the sitemap to show a page


def diff_html(
    connection: Connection,
    check: Check,
    links: PageLinks,
    plan: Plan,
    old: HtmlLinks,
    gone_pages: set[str],
    compare: Callable[[Version, Version], Edits],
) -> PageDiff:
    """The page's edits. Entries that new and removed pages explain are taken out before the diff."""
    new = links.html
    assert new
    gained = {url for url, _ in new.links} - {url for url, _ in old.links}
    new_pages = _announced(connection, check, links, plan, gained) if gained else set()
    paginated = old.paginated or new.paginated
    if not new_pages and not gone_pages and not paginated:
        return PageDiff(compare(old.version, new.version))
    was, now = old.listing, new.listing
    places = (
        sites.where_texts_were(connection, check.watch.id, was.digests | now.digests) if paginated else {}
    )
    departed = frozenset(was.digests - now.digests - places.keys() if paginated else ())
    elsewhere = {digest: page_id for digest, page_id in places.items() if page_id != check.page.id}
    others = filter(None, (get_page(connection, page_id) for page_id in set(elsewhere.values())))
    kin = {page.id for page in others if is_same_list(page.url, new.here)}
    in_same_list = {digest for digest, page_id in elsewhere.items() if page_id in kin}
    context = list_diff.Context(
        new_pages,
        elsewhere,
        in_same_list,
        paginated,
        check.page.role == "list",
        bool(new.pager.next),
        gone_pages,
    )
    found = list_diff.explain(was, now, context)
    edits = (
        *compare(list_diff.remainder(was, found.old), list_diff.remainder(now, found.new)),
        *list_diff.as_edits("added", now, found.new, was.texts),
        *list_diff.as_edits("removed", was, found.old, now.texts),
    )
    return PageDiff(edits, found.links, departed, frozenset(found.slid))


def without_offers(connection: Connection, check: Check, links: PageLinks, diff: PageDiff) -> PageDiff:
    """Ignore the edits of product cards, since each product's own page alerts of them."""
    urls = _linked_urls(links, (edit for edit in counted(diff.edits) if not edit.whole))
    known = origins.known_at(connection, check.watch.id, set(urls.values()))
    products = {url: page for url, (page, _) in known.items() if page.is_product}
    edits = (
        replace(edit, ignored=list_diff.PRODUCT) if urls.get(edit) in products else edit
        for edit in diff.edits
    )
    return replace(diff, edits=tuple(edits), products=tuple(products.values()))


def diff_feed(connection: Connection, check: Check, links: PageLinks, plan: Plan, edits: Edits) -> PageDiff:
    urls = _linked_urls(links, (edit for edit in edits if edit.op == "added"))
    new_pages = _announced(connection, check, links, plan, urls.values())
    held = {edit: url for edit, url in urls.items() if url in new_pages}
    marked = (replace(edit, ignored=list_diff.NEW_PAGE) if edit in held else edit for edit in edits)
    return PageDiff(tuple(marked), {url: edit.after or "" for edit, url in held.items()})


def _linked_urls(links: PageLinks, edits: Iterable[Edit]) -> dict[Edit, str]:
    return {edit: links.scope.canonical(url) for edit in edits if edit.link and (url := join(edit.link, ""))}


def _announced(
    connection: Connection, check: Check, links: PageLinks, plan: Plan, urls: Iterable[str]
) -> set[str]:
    """The URLs of new pages that have been announced or will be. Imported ones count as announced."""
    wanted = set(urls)
    site = sites.get_site(connection, check.watch.id)
    room = links.scope.limit - (site.taken if site else 1)
    fetched = (link for link in plan.taken if link.role != "document" or check.watch.documents)
    coming = sorted(fetched, key=lambda link: -link.priority)[: max(room, 0)]
    since = (check.page.succeeded_at or time.time()) - _NEW_FOR

    def is_announced(known: Known) -> bool:
        page, origin = known
        given_up = page.version is None and (page.result == "blocked" or page.failures >= FAILURES_TO_ALERT)
        is_news = page.announce and page.result != "removed" and origin.found_at > since and not given_up
        return origin.parked == "imported" or (is_news and origin.parked in (None, "language", "elsewhere"))

    known = origins.known_at(connection, check.watch.id, wanted)
    announced = {url for url in known if is_announced(known[url])}
    return announced | {link.url for link in coming if link.url in plan.news and link.url in wanted}
