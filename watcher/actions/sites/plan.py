"""The second step: which of a page's unseen links to take, and which of those are news. It writes nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlalchemy import Connection

from watcher.actions.sites.aliases import original_of
from watcher.actions.sites.filters import Filters
from watcher.actions.sites.survey import Survey, stored_version
from watcher.actions.visit import Visit
from watcher.config.settings import Settings
from watcher.model.content import Version
from watcher.model.pages import SOURCES, Lead
from watcher.policy.discovery import traps
from watcher.policy.discovery.links import PageLinks
from watcher.policy.discovery.paging import has_cursor
from watcher.store import origins, sites
from watcher.store.origins import UNSEEN, Known
from watcher.store.pages import get_page

_FEW_ENTRIES = 3  # more new paragraphs than this on a page of a list are entries, though nothing marks them


@dataclass(slots=True)
class Plan:
    alias_of: int | None = None
    leads: list[Lead] = field(default_factory=list)
    known: dict[str, Known] = field(default_factory=dict)  # unseen links that have rows all the same
    news: set[str] = field(default_factory=set)  # the URLs among the leads that are to be announced
    doubts: dict[str, str] = field(default_factory=dict)
    dead_end: bool = False
    places: dict[int, int] = field(default_factory=dict)  # the page where each text of a list was last seen
    brings_new: bool = False  # so the list's next page is worth a fetch


def make_plan(
    connection: Connection, filters: Filters, settings: Settings, visit: Visit, survey: Survey
) -> Plan:
    links, watch_id = survey.links, visit.watch.id
    original = original_of(connection, filters, settings.limits, visit, survey)
    plan = Plan(alias_of=original, dead_end=bool(links and links.endless))
    plan.known = origins.known_at(connection, watch_id, (lead.url for lead in visit.unseen))
    fresh = [
        lead
        for lead in visit.unseen
        if lead.url not in plan.known or plan.known[lead.url].origin.parked in UNSEEN
    ]
    gained = _gained(connection, settings, visit, survey, fresh)
    plan.brings_new = any(lead.role == "page" for lead in fresh)
    if plan.brings_new and visit.page.role == "list":
        plan.alias_of = None  # every entry may say just "Download"
    if links and links.paginated:
        plan.places = sites.where_texts_were(connection, watch_id, links.listing.digests)
        novel = [entry for entry in links.listing.content if entry.digest not in plan.places]
        plan.brings_new |= len(novel) > _FEW_ENTRIES or any(entry.is_item for entry in novel)
        fresh = [
            lead
            for lead in fresh
            if lead.url not in links.pager.urls or _turns(lead.url, links, survey, plan, lead.url in gained)
        ]
    plan.leads = _short_of_traps(connection, settings, visit, links, plan, fresh) if links else fresh
    plan.news = gained.intersection(lead.url for lead in plan.leads)
    return plan


def _gained(
    connection: Connection, settings: Settings, visit: Visit, survey: Survey, fresh: list[Lead]
) -> set[str]:
    """The links that are news.

    What the first crawl finds is not, however long that takes: neither the seed's first links, nor theirs.
    Nor is a link that the page had all along, and that only wider rules or a higher limit let in.
    """
    urls = {lead.url for lead in fresh} - {lead.url for lead in survey.searches}
    if not urls or not survey.origin.surveyed:
        return urls if visit.page.announce else set()
    if survey.earlier is not None:
        return urls - survey.earlier.keys()
    if old := stored_version(connection, visit.watch, visit.page, settings.limits):
        before = PageLinks(old, visit.page, survey.scope, settings.agent, None)
        return set() if before.found.nofollow else urls - {url for url, _ in before.links}
    return urls


def _turns(url: str, links: PageLinks, survey: Survey, plan: Plan, is_gained: bool) -> bool:
    """Whether to fetch a page of this list that is not known yet."""
    if not survey.origin.surveyed:
        in_first_crawl = not links.page.announce and any(entry.targets for entry in links.listing.content)
        return plan.alias_of is None and (links.page.role != "list" or plan.brings_new or in_first_crawl)
    if url == links.pager.next and (plan.brings_new or not survey.origin.has_next):
        return True
    return is_gained and not has_cursor(url)


def _short_of_traps(
    connection: Connection, settings: Settings, visit: Visit, links: PageLinks, plan: Plan, leads: list[Lead]
) -> list[Lead]:
    """A page that says nothing new and leads to more of its kind is believed only so many times."""
    # An alias whose text has since gone its own way is a page like any other.
    is_alias = (
        visit.survey is not None
        and visit.survey.origin.alias_of is not None
        and visit.page.fingerprint == links.version.fingerprint
    )
    if plan.alias_of is not None or is_alias:
        plan.doubts = {lead.url: f"{'query' if '?' in lead.url else 'path'} of an alias" for lead in leads}
    elif leads and visit.page.version is None:
        here, urls = visit.page.url, [lead.url for lead in leads]
        if doubt := traps.doubt(here, urls, visit.page.role == "list" and plan.brings_new):
            referrers = _referrers(connection, settings, visit, 1 if doubt.startswith("path") else 3)
            others = links.words_for(url for url in urls if not traps.is_alike(url, here))
            text = links.text_beside_known(urls) if doubt.startswith("query") else links.version.text
            if traps.is_barren(text, others.values(), referrers):
                doubted = (url for url in urls if doubt.startswith("date") or traps.is_kin(url, here))
                plan.doubts = dict.fromkeys(doubted, doubt)
    used = Counter(
        {doubt: origins.count_doubted(connection, visit.watch.id, doubt) for doubt in {*plan.doubts.values()}}
    )
    taken = []
    for lead in leads:
        if doubt := plan.doubts.get(lead.url):
            used[doubt] += 1
            if used[doubt] > traps.allowance(doubt):
                plan.dead_end = True
                continue
        taken.append(lead)
    return taken


def _referrers(connection: Connection, settings: Settings, visit: Visit, most: int) -> Iterator[Version]:
    page_id = visit.page.id
    for _ in range(most):
        referrer = origins.get_origin(connection, page_id).referrer
        page = None if referrer is None else get_page(connection, referrer)
        if page is None or page.role in SOURCES:
            return
        if version := stored_version(connection, visit.watch, page, settings.limits):
            yield version
        page_id = page.id
