"""A site's part in a check, before anything is written: planning its links, and diffing its lists."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection

from watcher.model.comparison import PageDiff
from watcher.model.content import Version
from watcher.model.events import Edit, Edits, Notice
from watcher.model.pages import SOURCES, Check, Fetch, Link, Outcome, Page, Placement, Ticket, is_site
from watcher.sites import departures, list_edits
from watcher.sites.aliases import SessionIds, holder_of, original_of
from watcher.sites.filters import Filters
from watcher.sites.imported import Imported
from watcher.sites.links import HtmlLinks
from watcher.sites.naming import opening, page_title
from watcher.sites.paging import is_later_page
from watcher.sites.placement import is_foreign, place
from watcher.sites.plan import Plan, plan_links
from watcher.sites.read import PageLinks
from watcher.sites.scope import page_limit
from watcher.sites.template import Templates
from watcher.store import origins, sites
from watcher.store.origins import Known, Origin
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)

_FRESH_SECONDS = 600.0  # in `run`, a page that was checked so lately is not made due
DEAD_END = "some of its links were not followed, since they seem to go on without end"


@dataclass(frozen=True, slots=True)
class SitePlan:
    """All that a check has found out about its site, before anything is written."""

    placement: Placement
    origin: Origin  # as it stands
    links: PageLinks | None = None
    plan: Plan = field(default_factory=Plan)
    origin_fields: dict[str, Any] = field(default_factory=dict)  # those that the page has shown
    session_ids: frozenset[str] = frozenset()
    unique: Version | None = None  # content that is announced because no other page had it
    before: HtmlLinks | None = None  # the links of its last version
    leavers: dict[str, Known] = field(default_factory=dict)  # the pages that it links to no more
    returners: Sequence[Page] = ()  # the removed ones that it links to again

    def links_after(self, outcome: Outcome) -> PageLinks | None:
        """The page's links; None for an error page, whose links are not the site's."""
        return self.links if self.links and (outcome.worked or self.links.unselected) else None

    def origin_after(self, outcome: Outcome) -> Origin:
        return replace(self.origin, **self.origin_fields) if self.links_after(outcome) else self.origin


class SiteCrawl:
    """Holds what a run keeps in memory about its sites."""

    def __init__(self, workspace: Workspace, started: float | None) -> None:
        self._workspace = workspace
        self.started = started  # of a single run, which fetches no page twice
        self.filters = Filters(workspace)
        self.templates = Templates(workspace)
        self.imported = Imported()
        self._session_ids = SessionIds()
        self._warned: set[tuple[int, str]] = set()

    def plan(
        self,
        connection: Connection,
        check: Check,
        fetch: Fetch,
        links: PageLinks | None,
        unseen: Sequence[Link],
        versions: tuple[Version | None, Version | None],
    ) -> SitePlan:
        """Decide which links to take and what the page is. `versions` are the last one and the new one."""
        page, settings, (old, new) = check.page, self._workspace.settings, versions
        # Most checks are a 304 for an ordinary page, whose origin has no say.
        is_plain = page.role == "page" and page.due_at is not None and page.version is not None
        origin = links.origin if links else Origin() if is_plain else origins.get_origin(connection, page.id)
        plan, placement, origin_fields, session_ids, unique = Plan(), Placement(), {}, set(), None
        before, was, now = None, set[str](), set[str]()
        if links and links.html and old:
            before = HtmlLinks(old, page, links.scope, settings.agent, fetch.robots_tag)
            was, now = ({url for url, _ in side.links} for side in (before, links.html))
        elif links and links.earlier and page.role == "sitemap":
            was, now = set(links.earlier), {link.url for link in links.followed}
        if links:
            alias_of = None
            if new and page.version is None and page.role != "seed" and not links.is_source:
                # Redis spares a first crawl the look-up, but an announcement must be sure.
                if page.announce or self.filters.may_hold(connection, check.watch, new.fingerprint):
                    alias_of = holder_of(connection, page, new)
                unique = new if page.announce and alias_of is None else None
                alias_of = alias_of or original_of(connection, settings.limits, check, links, new)
            plan = plan_links(connection, settings, check, links, unseen, before, alias_of)
            placement, origin_fields = (
                place(connection, check, links, plan, new),
                _origin_fields(check, links, plan),
            )
            if plan.alias_of:
                session_ids = self._session_ids.shown_by(connection, page, plan.alias_of)
            elif links.html and page.version is None:
                session_ids = self._session_ids.renewed_by(links.html)
        placement = replace(
            placement,
            problems=self._problems(connection, check, links, plan),
            may_be_gone=departures.had_content(page) or (page.role == "list" and is_later_page(page.url)),
            promised=_broken_link(page, origin, fetch) if origin.held else None,
            departure=departures.departure(connection, check, fetch, versions, settings.limits),
        )
        leavers = departures.leavers(connection, check, was - now)
        returners = departures.returners(connection, check, now - was)
        return SitePlan(
            placement,
            origin,
            links,
            plan,
            origin_fields,
            frozenset(session_ids),
            unique,
            before,
            leavers,
            returners,
        )

    def diff(
        self,
        check: Check,
        planned: SitePlan,
        compare: Callable[[Version, Version], Edits],
        old: Version,
        new: Version,
    ) -> PageDiff:
        """The page's edits, with those ignored that only reflect new and removed pages."""
        links, plan = planned.links, planned.plan
        if links is None:
            return PageDiff(compare(old, new))
        with self._workspace.database.read() as connection:
            if links.html is None or links.html.version is not new:
                return list_edits.diff_feed(connection, check, links, plan, compare(old, new))
            before = planned.before
            if before is None or before.version is not old:
                before = HtmlLinks(old, check.page, links.scope, self._workspace.settings.agent, None)
            gone = {url for url, known in planned.leavers.items() if departures.is_gone(known.page)}
            diff = list_edits.diff_html(connection, check, links, plan, before, gone, compare)
            return list_edits.without_offers(connection, check, links, diff) if check.watch.prices else diff

    def to_check(self, check: Check, planned: SitePlan, diff: PageDiff) -> list[Ticket]:
        """The pages whose links have left this one, or whose offers differ here, unless just checked."""
        since = self.started or check.started - _FRESH_SECONDS
        left = [known.page for url, known in planned.leavers.items() if url not in diff.slid]
        wanted = [page for page in left if not departures.is_gone(page)] + [
            *diff.products,
            *planned.returners,
        ]
        return departures.urgent_tickets(page for page in wanted if (page.checked_at or 0) < since)

    def named(self, check: Check, notice: Notice, version: Version) -> Notice:
        """The notice with the page's own title, and for a new page its first words."""
        if notice.page_id:
            return notice
        repeated = self.templates.repeated(check)
        title = page_title(version, repeated)
        if notice.type == "page.added":
            return replace(
                notice,
                title=title,
                summary=f"{notice.summary}: {title}",
                text=opening(version, title, repeated),
            )
        is_unnamed = notice.type == "page.removed"
        return replace(
            notice, title=title, summary=f"{notice.summary}: {title}" if is_unnamed else notice.summary
        )

    def _problems(
        self, connection: Connection, check: Check, links: PageLinks | None, plan: Plan
    ) -> tuple[str, ...]:
        """What keeps the crawl from going on. Each is logged once in a run."""
        watch, is_seed = check.watch, check.page.role == "seed"
        problems = [links.problem] if links and links.problem else []
        if plan.taken or is_seed:
            site, limit = (
                sites.get_site(connection, watch.id),
                page_limit(watch, self._workspace.settings.limits),
            )
            imported = self.imported.of(connection, watch.id)
            wanted = sum(link.role not in SOURCES and link.url not in imported for link in plan.taken)
            if wanted > max(limit - (site.taken if site else 1), 0) or (is_seed and site and site.waiting):
                problems.append(f"the site has reached its limit of {limit:,} pages (max_pages)")
        for problem in problems if links else ():
            if (watch.id, problem) not in self._warned:
                self._warned.add((watch.id, problem))
                logger.warning("%s: %s.", watch.label, problem)
        return (*problems, DEAD_END) if plan.dead_end else tuple(problems)


def _origin_fields(check: Check, links: PageLinks, plan: Plan) -> dict[str, Any]:
    html = links.html
    found: dict[str, Any] = {
        "links_read": True,
        "has_next": bool(html and html.pager.next),
        "is_hub": links.is_hub,
        "dead_end": plan.dead_end,
    }
    if is_foreign(check, links):
        found["parked"] = "language"
    elif check.page.version is None and not (links.is_source or links.unselected):
        # The link's words have served, and retention would not reach them here.
        found |= {"alias_of": plan.alias_of, "held": False, "words": None}
        # A site's files are often kept elsewhere, but another site's pages are not its own.
        if html and check.page.role != "seed" and not (html.is_own(html.here) and is_site(check.watch)):
            found["parked"] = "elsewhere"
    return found


def _broken_link(page: Page, origin: Origin, fetch: Fetch) -> Notice:
    edit = Edit("added", after=origin.words, link=page.url)
    why = fetch.reason or "it gives no usable page"
    return Notice(
        "page.changed",
        f"A new link cannot be followed ({why}): {edit.after}",
        (edit,),
        page_id=origin.referrer,
    )
