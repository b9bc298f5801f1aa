"""The fourth step, inside the check's transaction: giving leads rows, and calling pages forward."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from watcher.actions.sites.plan import Plan
from watcher.actions.sites.survey import Survey
from watcher.actions.visit import Visit
from watcher.model.pages import SOURCES, Lead, Ticket
from watcher.policy.decide import FAILURES_TO_TELL
from watcher.policy.discovery.links import source_leads
from watcher.policy.discovery.priority import for_links, priority
from watcher.policy.discovery.scope import Scope
from watcher.policy.urls import join
from watcher.store import origins
from watcher.store.origins import UNSEEN, Arrival, Known, Origin, Parked
from watcher.store.pages import tickets_for_pages
from watcher.store.sites import Site

_MOST_SOURCES = 1000
_FEWEST_WAITING = 1000  # pages beyond the limit are remembered too, up to the limit again or this many
_LONGEST_WORDS = 200
_NAMED = "named in robots.txt or by the watch"
_CREDIBLE_HINTS = 20  # a sitemap that dates more pages anew than this, and most of them, only dates itself


@dataclass(slots=True)
class Intake:
    """One check's changes to its site."""

    connection: Connection
    visit: Visit
    site: Site
    scope: Scope
    now: float
    fresh_since: float  # a page that was checked after this is not called forward
    tickets: list[Ticket] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)  # for the filter, once the rows are committed
    turned_away: bool = False
    shrunk: bool = False  # some URLs are seen no more, so the filter must be rebuilt

    def take_leads(self, survey: Survey, plan: Plan, imported: Container[str]) -> None:
        page = self.visit.page
        words = survey.links.words_for(plan.news) if survey.links and plan.news else {}
        searches = {lead.url for lead in survey.searches}
        arrivals = []
        for lead in plan.leads:
            # One that has a row was forgotten, which outweighs a filter.
            is_imported = lead.role == "page" and lead.url not in plan.known and lead.url in imported
            origin = Origin(
                found_at=self.now,
                referrer=page.id,
                words=words.get(lead.url, "")[:_LONGEST_WORDS] or None,
                parked="imported" if is_imported else None,
                doubt=plan.doubts.get(lead.url),
                is_news=lead.url in plan.news,
                direct=lead.role == "list"
                or page.role == "seed"
                or (page.depth == 0 and not survey.is_source),
                with_seed=lead.url in searches or (lead.role in SOURCES and not self._is_dated(lead)),
            )
            arrivals.append(Arrival(lead, origin, self._may_be_private(lead)))
        self._admit(arrivals)
        self.seen += [url for url, known in plan.known.items() if known.origin.parked not in UNSEEN]
        for url, known in self._known(survey.held).items():
            if known.page.version is None:
                origins.change_origins(
                    self.connection, [known.page.id], held=True, words=survey.held[url][:_LONGEST_WORDS]
                )

    def attend_seed(self, survey: Survey | None) -> None:
        """Whenever the seed is checked, so are the site's sitemaps, feeds and searches."""
        visit = self.visit
        # A sitemap that robots.txt names counts as one link from the seed.
        named = source_leads(
            (join(self.site.home, url) for url in visit.fetch.sitemaps), "sitemap", 1, self.scope
        )
        given = source_leads((join(url, "") for url in visit.watch.sitemaps), "sitemap", 0, self.scope)
        leads = {lead.url: lead for lead in (*named, *given)}
        origin = Origin(self.now, visit.page.id, words=_NAMED, direct=True, with_seed=True)
        # The first sitemap of a site lists what was there all along. A further one lists what is new.
        further = replace(origin, is_news=self._has_named_sitemap(leads))
        self._admit(
            [
                Arrival(lead, origin if self.scope.is_given(url) else further, self._may_be_private(lead))
                for url, lead in leads.items()
            ]
        )

        offered = {*leads, *(lead.url for lead in visit.leads)}
        companions: list[Known] = []
        dropped: list[Known] = []
        for known in origins.companions(self.connection, visit.watch.id, FAILURES_TO_TELL):
            page, origin = known
            # What the seed's own markup offers is known only when that was read.
            can_tell = survey is not None or (page.role == "sitemap" and origin.words == _NAMED)
            is_own = origin.with_seed and origin.referrer == visit.page.id
            (dropped if is_own and can_tell and page.url not in offered else companions).append(known)
        self._call(companions)
        if dropped:
            origins.park(self.connection, [page.id for page, _ in dropped], "scope")
            sources = sum(page.role in SOURCES for page, _ in dropped)
            taken = self.site.taken - (len(dropped) - sources)
            self.site = replace(self.site, sources=self.site.sources - sources, taken=taken)
            self.shrunk = True

    def turn_page(self, survey: Survey) -> None:
        """Call forward the list's next page, since this one brought something new."""
        assert survey.links
        pager = survey.links.pager
        neighbours = self._known(filter(None, [pager.next, pager.previous]))
        self._call(
            known
            for url, known in neighbours.items()
            if url == pager.next
            or (known.origin.alias_of is None and known.origin.referrer == self.visit.page.id)
        )

    def follow_dates(self, earlier: dict[str, float | None]) -> None:
        """A new `lastmod` calls a page forward. Being only a hint, an old one never holds it back."""
        leads = [lead for lead in self.visit.leads if lead.url in earlier]
        redated = [lead for lead in leads if lead.modified_at not in (None, earlier[lead.url])]
        if len(redated) > max(_CREDIBLE_HINTS, len(leads) / 2):
            redated = [lead for lead in redated if lead.role == "sitemap"]
        self._call(self._known(lead.url for lead in redated).values())
        undated = {lead.url: not self._is_dated(lead) for lead in leads if lead.role == "sitemap"}
        for url, known in self._known(undated).items():
            if known.origin.referrer == self.visit.page.id and known.origin.with_seed != undated[url]:
                origins.change_origins(self.connection, [known.page.id], with_seed=undated[url])

    def rank(self, inlinks: Counter[int]) -> None:
        """Move up the unfetched pages that many others link to, or that this one's words speak for."""
        bonuses = {}
        for lead in self.visit.leads:
            count = inlinks[hash(lead.url)] = inlinks[hash(lead.url)] + 1
            on_topic = lead.priority - priority(lead.role, lead.depth)
            # Only at powers of two, so that a menu's links cost a few look-ups in all.
            if (count > 1 and count.bit_count() == 1) or on_topic:
                bonuses[lead.url] = on_topic + for_links(count)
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
        promoted = [page.id for page in waiting[: self._oust([page.priority for page in waiting])]]
        origins.change_origins(self.connection, promoted, parked=None)
        self.tickets += origins.wake(self.connection, promoted, self.now)

    def shorten_paths(self) -> None:
        """A page that turns out to be nearer the seed may have links that `depth` now lets in."""
        depths = {lead.url: lead.depth for lead in self.visit.leads}
        nearer = [known for url, known in self._known(depths).items() if depths[url] < known.page.depth]
        origins.change_pages(self.connection, {page.id: {"depth": depths[page.url]} for page, _ in nearer})
        read = [page.id for page, _ in nearer if page.due_at is not None and page.version is not None]
        self.tickets += origins.wake(self.connection, read, self.now, afresh=True)

    def _has_named_sitemap(self, urls: Iterable[str]) -> bool:
        known = self._known(url for url in urls if not self.scope.is_given(url))
        return not self.shrunk and any(page.version is not None for page, _ in known.values())

    def _admit(self, arrivals: Sequence[Arrival]) -> None:
        known = self._known(arrival.lead.url for arrival in arrivals)
        fresh = [a for a in arrivals if a.lead.url not in known or known[a.lead.url].origin.parked in UNSEEN]
        if not fresh:
            return
        placed = self._within_limits(sorted(fresh, key=lambda arrival: -arrival.lead.priority))
        rows = [arrival for arrival in placed if arrival.lead.url not in known]
        self.tickets += origins.add_pages(self.connection, self.site.watch_id, rows, self.now)
        for arrival in placed:
            if arrival.lead.url in known:
                self._take_up(known[arrival.lead.url], arrival)
        self.seen += [arrival.lead.url for arrival in placed]

    def _within_limits(self, arrivals: list[Arrival]) -> list[Arrival]:
        """The best come first. Those past max_pages wait, unless they promise more than others."""
        site, limit = self.site, self.scope.limit
        sources = [a for a in arrivals if a.lead.role in SOURCES][: max(_MOST_SOURCES - site.sources, 0)]
        imported = [a for a in arrivals if a.origin.parked]
        wanted = [a for a in arrivals if a.lead.role not in SOURCES and not a.origin.parked]
        room = max(limit - site.taken, 0)
        surplus = wanted[room:]
        ousted = self._oust([arrival.lead.priority for arrival in surplus])
        taken, surplus = wanted[: room + ousted], surplus[ousted:]
        self.turned_away |= bool(surplus or ousted)
        waiting = surplus[: max(max(limit, _FEWEST_WAITING) - site.waiting, 0)]
        self.site = replace(
            site,
            taken=site.taken + len(taken) - ousted,
            waiting=site.waiting + len(waiting) + ousted,
            sources=site.sources + len(sources),
        )
        return [*sources, *imported, *taken, *(_parked(arrival, "limit") for arrival in waiting)]

    def _oust(self, priorities: list[float]) -> int:
        """With a topic, make room for the first of these that promise more than pages yet to be fetched."""
        if not (priorities and self.visit.watch.topic):
            return 0
        weakest = origins.least_wanted(self.connection, self.visit.page, len(priorities))
        ousted = [
            page.id for (page, _), rival in zip(weakest, priorities, strict=False) if rival > page.priority
        ]
        origins.park(self.connection, ousted, "limit")
        return len(ousted)

    def _take_up(self, known: Known, arrival: Arrival) -> None:
        page, lead = known.page, arrival.lead
        found = {
            "parked": arrival.origin.parked,
            "direct": arrival.origin.direct,
            "referrer": arrival.origin.referrer,
        }
        origins.change_origins(self.connection, [page.id], **found)
        # An imported URL has a row, but was never linked to.
        place = {"role": lead.role, "depth": lead.depth, "priority": lead.priority}
        request = {"request_url": lead.request_url, "may_be_private": arrival.may_be_private}
        origins.change_pages(self.connection, {page.id: place | request})
        if arrival.origin.parked is None:
            self.tickets += origins.wake(self.connection, [page.id], self.now, afresh=True)

    def _call(self, wanted: Iterable[Known]) -> None:
        ids = [
            page.id
            for page, _ in wanted
            if page.due_at is not None
            and page.id != self.visit.page.id
            and (page.checked_at or 0) < self.fresh_since
        ]
        self.tickets += origins.wake(self.connection, ids, self.now)

    def _known(self, urls: Iterable[str]) -> dict[str, Known]:
        return origins.known_at(self.connection, self.site.watch_id, urls)

    def _is_dated(self, lead: Lead) -> bool:
        """Whether its index will show the next change. A bare date cannot until that day is over."""
        return lead.modified_at is not None and lead.modified_at <= self.now

    def _may_be_private(self, lead: Lead) -> bool:
        watch = self.visit.watch
        if self.scope.is_given(lead.url):
            return not watch.public_only
        on_site = self.site.private and self.scope.is_on_host(lead.url)
        return not watch.public_only and (on_site or self.visit.fetch.private)


def _parked(arrival: Arrival, why: Parked) -> Arrival:
    return arrival._replace(origin=replace(arrival.origin, parked=why))
