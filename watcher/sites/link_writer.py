"""Inside a check's transaction: giving its links rows, and making pages due early."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from watcher.model.pages import FAILURES_TO_ALERT, SOURCES, Check, Fetch, Link, Ticket, is_site
from watcher.sites.links import source_links
from watcher.sites.plan import Plan
from watcher.sites.priority import for_links, priority
from watcher.sites.read import PageLinks
from watcher.sites.scope import Scope
from watcher.store import origins
from watcher.store.origins import UNSEEN, Arrival, Known, Origin, Parked
from watcher.store.pages import tickets_for_pages
from watcher.store.sites import Site
from watcher.urls import join

_MOST_SOURCES = 1000
_FEWEST_WAITING = 1000  # pages beyond the limit are remembered too, up to the limit again or this many
_LONGEST_WORDS = 200
_NAMED = "named in robots.txt or by the watch"
_CREDIBLE_HINTS = 20  # with more new dates than this, on most pages, they are a sitemap's build time


@dataclass(slots=True)
class LinkWriter:
    """One check's changes to its site."""

    connection: Connection
    check: Check
    fetch: Fetch
    followed: Sequence[Link]  # all that the page links to within its site
    site: Site
    scope: Scope
    now: float
    fresh_since: float  # a page that was checked after this is not made due
    tickets: list[Ticket] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)  # for the filter, once the rows are committed
    shrunk: bool = False  # some URLs are seen no more, so the filter must be rebuilt

    def take_links(
        self, page_links: PageLinks, plan: Plan, imported: Container[str], held: Mapping[str, str]
    ) -> None:
        page, watch = self.check.page, self.check.watch
        searches = {link.url for link in page_links.searches}
        arrivals = []
        for link in plan.taken:
            # One that has a row was forgotten, which outweighs a filter.
            is_imported = link.role == "page" and link.url not in plan.known and link.url in imported
            is_left_out = link.role == "document" and not watch.documents
            origin = Origin(
                found_at=self.now,
                referrer=page.id,
                words=plan.news.get(link.url, "")[:_LONGEST_WORDS] or None,
                parked="imported" if is_imported else "other host" if is_left_out else None,
                doubt=plan.doubts.get(link.url),
                is_news=link.url in plan.news,
                direct=link.role == "list"
                or page.role == "seed"
                or (page.depth == 0 and not page_links.is_source),
                with_seed=link.url in searches
                or not is_site(watch)
                or (link.role in SOURCES and not self._is_dated(link)),
            )
            arrivals.append(Arrival(link, origin, self._may_be_private(link)))
        admitted = self._admit(arrivals)
        if page_links.is_source:
            origins.change_origins(self.connection, [page.id], left_out=len(arrivals) - admitted)
        self.seen += [url for url, known in plan.known.items() if known.origin.parked not in UNSEEN]
        for url, known in self._known(held).items():
            if known.page.version is None:
                origins.change_origins(
                    self.connection, [known.page.id], held=True, words=held[url][:_LONGEST_WORDS]
                )

    def queue_with_seed(self, page_links: PageLinks | None) -> None:
        """Make the site's sitemaps, feeds and searches due, and park those that the seed has dropped."""
        check = self.check
        # A sitemap that robots.txt names counts as one link from the seed.
        named = source_links(
            (join(self.site.home, url) for url in self.fetch.sitemaps), "sitemap", 1, self.scope
        )
        given = source_links((join(url, "") for url in check.watch.sitemaps), "sitemap", 0, self.scope)
        links = {link.url: link for link in (*named, *given)}
        origin = Origin(self.now, check.page.id, words=_NAMED, direct=True, with_seed=True)
        # The first sitemap of a site lists what was there all along. A further one lists what is new.
        further = replace(origin, is_news=self._has_named_sitemap(links))
        self._admit(
            [
                Arrival(link, origin if self.scope.is_given(url) else further, self._may_be_private(link))
                for url, link in links.items()
            ]
        )

        offered = {*links, *(link.url for link in self.followed)}
        companions: list[Known] = []
        dropped: list[Known] = []
        for known in origins.companions(self.connection, check.watch.id, FAILURES_TO_ALERT):
            page, origin = known
            # What the seed's own markup offers is known only when that was read.
            can_tell = page_links is not None or (page.role == "sitemap" and origin.words == _NAMED)
            is_own = origin.with_seed and origin.referrer == check.page.id
            (dropped if is_own and can_tell and page.url not in offered else companions).append(known)
        self._make_due(companions)
        if dropped:
            origins.park(self.connection, [page.id for page, _ in dropped], "scope")
            sources = sum(page.role in SOURCES for page, _ in dropped)
            taken = self.site.taken - (len(dropped) - sources)
            self.site = replace(self.site, sources=self.site.sources - sources, taken=taken)
            self.shrunk = True

    def queue_next_page(self, page_links: PageLinks) -> None:
        """Make the list's next page due, since this one brought something new."""
        assert page_links.html
        pager = page_links.html.pager
        neighbours = self._known(filter(None, [pager.next, pager.previous]))
        self._make_due(
            known
            for url, known in neighbours.items()
            if url == pager.next
            or (known.origin.alias_of is None and known.origin.referrer == self.check.page.id)
        )

    def queue_redated(self, earlier: dict[str, float | None]) -> None:
        """Make the pages due whose `lastmod` is new. An old one never delays a page, being only a hint."""
        links = [link for link in self.followed if link.url in earlier]
        redated = [link for link in links if link.modified_at not in (None, earlier[link.url])]
        if len(redated) > max(_CREDIBLE_HINTS, len(links) / 2):
            redated = [link for link in redated if link.role == "sitemap"]
        self._make_due(self._known(link.url for link in redated).values())
        undated = {link.url: not self._is_dated(link) for link in links if link.role == "sitemap"}
        for url, known in self._known(undated).items():
            if known.origin.referrer == self.check.page.id and known.origin.with_seed != undated[url]:
                origins.change_origins(self.connection, [known.page.id], with_seed=undated[url])

    def rank(self, inlinks: Counter[int]) -> None:
        """Move up the unfetched pages that many others link to, or that this one's words speak for."""
        bonuses = {}
        for link in self.followed:
            count = inlinks[hash(link.url)] = inlinks[hash(link.url)] + 1
            on_topic = link.priority - priority(link.role, link.depth)
            # Only at powers of two, so that a menu's links cost a few look-ups in all.
            if (count > 1 and count.bit_count() == 1) or on_topic:
                bonuses[link.url] = on_topic + for_links(count)
        raised = [
            Known(replace(page, priority=wanted), origin)
            for page, origin in self._known(bonuses).values()
            if (wanted := priority(page.role, page.depth) + bonuses[page.url]) > page.priority
            and page.checked_at is None
        ]
        origins.change_pages(self.connection, {page.id: {"priority": page.priority} for page, _ in raised})
        if queued := [page.id for page, origin in raised if origin.parked is None]:
            self.tickets += tickets_for_pages(self.connection, queued)
        waiting = [page for page, origin in raised if origin.parked == "limit"]
        waiting.sort(key=lambda page: -page.priority)
        promoted = [page.id for page in waiting[: self._evict([page.priority for page in waiting])]]
        origins.change_origins(self.connection, promoted, parked=None)
        self.tickets += origins.wake(self.connection, promoted, self.now)

    def update_depths(self) -> None:
        """Lower the depth of pages that are found nearer the seed, and read their links again."""
        depths = {link.url: link.depth for link in self.followed}
        nearer = [known for url, known in self._known(depths).items() if depths[url] < known.page.depth]
        origins.change_pages(self.connection, {page.id: {"depth": depths[page.url]} for page, _ in nearer})
        read = [page.id for page, _ in nearer if page.due_at is not None and page.version is not None]
        self.tickets += origins.wake(self.connection, read, self.now, afresh=True)

    def _has_named_sitemap(self, urls: Iterable[str]) -> bool:
        known = self._known(url for url in urls if not self.scope.is_given(url))
        return not self.shrunk and any(page.version is not None for page, _ in known.values())

    def _admit(self, arrivals: Sequence[Arrival]) -> int:
        """Give new links their rows. Returns how many of them all have one now."""
        known = self._known(arrival.link.url for arrival in arrivals)
        fresh = [a for a in arrivals if a.link.url not in known or known[a.link.url].origin.parked in UNSEEN]
        if not fresh:
            return len(arrivals)
        placed = self._within_limits(sorted(fresh, key=lambda arrival: -arrival.link.priority))
        rows = [arrival for arrival in placed if arrival.link.url not in known]
        self.tickets += origins.add_pages(self.connection, self.site.watch_id, rows, self.now)
        for arrival in placed:
            if arrival.link.url in known:
                self._reactivate(known[arrival.link.url], arrival)
        self.seen += [arrival.link.url for arrival in placed]
        return len(arrivals) - len(fresh) + len(placed)

    def _within_limits(self, arrivals: list[Arrival]) -> list[Arrival]:
        """The arrivals that get a row. Those past max_pages are parked, unless they evict others."""
        site, limit = self.site, self.scope.limit
        sources = [a for a in arrivals if a.link.role in SOURCES][: max(_MOST_SOURCES - site.sources, 0)]
        imported = [a for a in arrivals if a.origin.parked]
        wanted = [a for a in arrivals if a.link.role not in SOURCES and not a.origin.parked]
        room = max(limit - site.taken, 0)
        surplus = wanted[room:]
        evicted = self._evict([arrival.link.priority for arrival in surplus])
        taken, surplus = wanted[: room + evicted], surplus[evicted:]
        waiting = surplus[: max(max(limit, _FEWEST_WAITING) - site.waiting, 0)]
        self.site = replace(
            site,
            taken=site.taken + len(taken) - evicted,
            waiting=site.waiting + len(waiting) + evicted,
            sources=site.sources + len(sources),
        )
        return [*sources, *imported, *taken, *(_parked(arrival, "limit") for arrival in waiting)]

    def _evict(self, priorities: list[float]) -> int:
        """With a topic, park unfetched pages of a lower priority than these. Returns how many."""
        if not (priorities and self.check.watch.topic):
            return 0
        weakest = origins.least_wanted(self.connection, self.check.page, len(priorities))
        evicted = [
            page.id for (page, _), rival in zip(weakest, priorities, strict=False) if rival > page.priority
        ]
        origins.park(self.connection, evicted, "limit")
        return len(evicted)

    def _reactivate(self, known: Known, arrival: Arrival) -> None:
        page, link = known.page, arrival.link
        found = {
            "parked": arrival.origin.parked,
            "direct": arrival.origin.direct,
            "referrer": arrival.origin.referrer,
        }
        origins.change_origins(self.connection, [page.id], **found)
        # An imported URL has a row, but was never linked to.
        place = {"role": link.role, "depth": link.depth, "priority": link.priority}
        request = {"request_url": link.request_url, "may_be_private": arrival.may_be_private}
        origins.change_pages(self.connection, {page.id: place | request})
        if arrival.origin.parked is None:
            self.tickets += origins.wake(self.connection, [page.id], self.now, afresh=True)

    def _make_due(self, wanted: Iterable[Known]) -> None:
        ids = [
            page.id
            for page, _ in wanted
            if page.due_at is not None
            and page.id != self.check.page.id
            and (page.checked_at or 0) < self.fresh_since
        ]
        self.tickets += origins.wake(self.connection, ids, self.now)

    def _known(self, urls: Iterable[str]) -> dict[str, Known]:
        return origins.known_at(self.connection, self.site.watch_id, urls)

    def _is_dated(self, link: Link) -> bool:
        """Whether its index will show the next change. A bare date cannot until that day is over."""
        return link.modified_at is not None and link.modified_at <= self.now

    def _may_be_private(self, link: Link) -> bool:
        watch = self.check.watch
        if self.scope.is_given(link.url):
            return not watch.public_only
        on_site = self.site.private and self.scope.is_on_host(link.url)
        return not watch.public_only and (on_site or self.fetch.private)


def _parked(arrival: Arrival, why: Parked) -> Arrival:
    return arrival._replace(origin=replace(arrival.origin, parked=why))
