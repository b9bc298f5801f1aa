"""Which of a page's unseen links to take, and which of those are news. It writes nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.model.content import Version
from watcher.model.pages import SOURCES, Check, Link, is_site
from watcher.sites import traps
from watcher.sites.links import HtmlLinks
from watcher.sites.paging import has_cursor
from watcher.sites.read import PageLinks, stored_version
from watcher.store import origins, sites
from watcher.store.origins import UNSEEN, Known
from watcher.store.pages import get_page

_FEW_ENTRIES = 3  # more new paragraphs than this on a page of a list are entries, though nothing marks them


@dataclass(slots=True)
class Plan:
    alias_of: int | None = None
    taken: list[Link] = field(default_factory=list)
    known: dict[str, Known] = field(default_factory=dict)  # unseen links that have rows all the same
    news: dict[str, str] = field(default_factory=dict)  # the URLs to announce, with their links' words
    doubts: dict[str, str] = field(default_factory=dict)
    dead_end: bool = False
    places: dict[int, int] = field(default_factory=dict)  # the page where each text of a list was last seen
    brings_new: bool = False  # so the list's next page is worth a fetch


def plan_links(
    connection: Connection,
    settings: Settings,
    check: Check,
    links: PageLinks,
    unseen: Sequence[Link],
    before: HtmlLinks | None,
    alias_of: int | None,
) -> Plan:
    """Choose the links. `before` has the last version's, and `alias_of` is the page that this one repeats."""
    html, watch_id = links.html, check.watch.id
    plan = Plan(alias_of, dead_end=bool(html and html.endless))
    plan.known = origins.known_at(connection, watch_id, (link.url for link in unseen))
    fresh = [
        one for one in unseen if one.url not in plan.known or plan.known[one.url].origin.parked in UNSEEN
    ]
    gained = _gained(check, links, fresh, before)
    plan.brings_new = any(link.role == "page" for link in fresh)
    if plan.brings_new and check.page.role == "list":
        plan.alias_of = None  # every entry may say just "Download"
    if html and html.paginated:
        plan.places = sites.where_texts_were(connection, watch_id, html.listing.digests)
        novel = [entry for entry in html.listing.content if entry.digest not in plan.places]
        plan.brings_new |= len(novel) > _FEW_ENTRIES or any(entry.is_item for entry in novel)
        fresh = [
            link
            for link in fresh
            if link.url not in html.pager.urls
            or _wants_list_page(link.url, html, links, plan, link.url in gained)
        ]
    if html and fresh and is_site(check.watch):
        plan.doubts = _doubts(connection, settings, check, links, plan, [link.url for link in fresh])
    plan.taken = list(_within_allowance(connection, watch_id, fresh, plan.doubts))
    plan.dead_end |= len(plan.taken) < len(fresh)
    news = gained.intersection(link.url for link in plan.taken)
    plan.news = html.words_for(news) if html and news else dict.fromkeys(news, "")
    return plan


def _gained(check: Check, links: PageLinks, fresh: list[Link], before: HtmlLinks | None) -> set[str]:
    """The links that are news.

    What the first crawl finds is not, however long that takes: neither the seed's first links, nor theirs.
    Nor is a link that the page had all along, and that only wider rules or a higher limit let in.
    """
    urls = {link.url for link in fresh} - {link.url for link in links.searches}
    if not urls or not links.origin.links_read:
        return urls if check.page.announce else set()
    if links.earlier is not None:
        return urls - links.earlier.keys()
    if before:
        return set() if before.found.nofollow else urls - {url for url, _ in before.links}
    return urls


def _wants_list_page(url: str, html: HtmlLinks, links: PageLinks, plan: Plan, is_gained: bool) -> bool:
    """Whether to fetch a page of this list that is not known yet."""
    if not links.origin.links_read:
        in_first_crawl = not html.page.announce and any(entry.targets for entry in html.listing.content)
        return plan.alias_of is None and (html.page.role != "list" or plan.brings_new or in_first_crawl)
    if url == html.pager.next and (plan.brings_new or not links.origin.has_next):
        return True
    return is_gained and not has_cursor(url)


def _doubts(
    connection: Connection, settings: Settings, check: Check, links: PageLinks, plan: Plan, urls: list[str]
) -> dict[str, str]:
    """The URLs that may be a trap, each with its family: the page says nothing new, and leads to its like."""
    html, page = links.html, check.page
    assert html
    # An alias whose text has since gone its own way is a page like any other.
    is_alias = links.origin.alias_of is not None and page.fingerprint == html.version.fingerprint
    if plan.alias_of is not None or is_alias:
        return {url: f"{'query' if '?' in url else 'path'} of an alias" for url in urls}
    doubt = page.version is None and traps.suspect_family(
        page.url, urls, page.role == "list" and plan.brings_new
    )
    if not doubt:
        return {}
    referrers = _referrers(connection, settings, check, 1 if doubt.startswith("path") else 3)
    others = html.words_for(url for url in urls if not traps.is_alike(url, page.url))
    text = html.text_beside_known(urls) if doubt.startswith("query") else html.version.text
    if not traps.adds_nothing(text, others.values(), referrers):
        return {}
    return {url: doubt for url in urls if doubt.startswith("date") or traps.is_derived(url, page.url)}


def _within_allowance(
    connection: Connection, watch_id: int, links: list[Link], doubts: dict[str, str]
) -> Iterator[Link]:
    used = Counter(
        {doubt: origins.count_doubted(connection, watch_id, doubt) for doubt in {*doubts.values()}}
    )
    for link in links:
        if doubt := doubts.get(link.url):
            used[doubt] += 1
        if not doubt or used[doubt] <= traps.allowance(doubt):
            yield link


def _referrers(connection: Connection, settings: Settings, check: Check, most: int) -> Iterator[Version]:
    page_id = check.page.id
    for _ in range(most):
        referrer = origins.get_origin(connection, page_id).referrer
        page = None if referrer is None else get_page(connection, referrer)
        if page is None or page.role in SOURCES:
            return
        if version := stored_version(connection, check.watch, page, settings.limits):
            yield version
        page_id = page.id
