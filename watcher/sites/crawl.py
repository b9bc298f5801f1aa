"""A site's part in each step of a check: planning its links, diffing its lists, and writing both down."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection

from watcher.model.comparison import PageDiff
from watcher.model.content import Version
from watcher.model.events import Edit, Edits, Notice
from watcher.model.pages import SOURCES, Check, Fetch, Link, Outcome, Page, Placement, Ticket, is_site
from watcher.sites import departures, list_edits
from watcher.sites.aliases import SessionIds, holder_of, original_of
from watcher.sites.filters import NO_SITE, Filters, new_stamp
from watcher.sites.imported import Imported
from watcher.sites.link_writer import LinkWriter
from watcher.sites.links import HtmlLinks
from watcher.sites.naming import opening, page_title
from watcher.sites.paging import is_later_page
from watcher.sites.placement import is_foreign, place
from watcher.sites.plan import Plan, plan_links
from watcher.sites.read import PageLinks
from watcher.sites.rescoping import rescope
from watcher.sites.scope import Scope, page_limit
from watcher.sites.template import Templates
from watcher.store import origins, sites
from watcher.store.origins import Known, Origin
from watcher.store.sites import Site
from watcher.urls import canonical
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
    origin_fields: dict[str, Any] = field(
        default_factory=dict
    )  # the fields of its origin that the page has shown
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


@dataclass(frozen=True, slots=True)
class Written:
    """What is left to do once a check's transaction has committed."""

    tickets: Sequence[Ticket] = ()  # the pages to check next
    marks: tuple[list[str], str, str] | None = None  # for the seen filter: URLs, the old stamp, the new one
    fingerprint: str | None = None  # of the content that was stored


class SiteCrawl:
    """Holds what a run keeps in memory about its sites."""

    def __init__(self, workspace: Workspace, started: float | None) -> None:
        self._workspace = workspace
        self._started = started  # of a single run, which fetches no page twice
        self.filters = Filters(workspace)
        self.templates = Templates(workspace)
        self._imported = Imported()
        self._slid: dict[tuple[int, str], list[Page]] = {}  # the pages that a list's next page should show
        # For each site, how many pages were seen to link to each URL, by its hash
        self._inlinks = lru_cache(64)(lambda watch_id: Counter[int]())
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
        since = self._started or check.started - _FRESH_SECONDS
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

    def is_outdated(self, connection: Connection, check: Check, planned: SitePlan) -> bool:
        """Whether another worker has committed a twin of this new page since it was planned."""
        return planned.unique is not None and holder_of(connection, check.page, planned.unique) is not None

    def write(
        self,
        connection: Connection,
        check: Check,
        fetch: Fetch,
        planned: SitePlan,
        diff: PageDiff,
        outcome: Outcome,
        now: float,
    ) -> Written:
        """Store the plan, inside the check's transaction."""
        watch, page, links = check.watch, check.page, planned.links_after(outcome)
        if not outcome.worked and outcome.notices and planned.placement.promised:
            origins.change_origins(connection, [page.id], held=False)
        fingerprint = (
            outcome.version.fingerprint if outcome.version and outcome.page.role not in SOURCES else None
        )
        if page.result == "removed" and outcome.worked:
            origins.change_origins(connection, [page.id], found_at=now)  # so that its lists keep quiet
        if (slid := self._slid.pop((watch.id, page.url), None)) and not links and outcome.worked:
            return Written(departures.urgent_tickets(slid))  # they have not come here, so they may be gone
        if links and links.html and links.html.pager.next and diff.slid:
            slid = [known.page for url, known in planned.leavers.items() if url in diff.slid]
            self._slid[watch.id, links.html.pager.next] = slid
        leaving = planned.placement.departure
        to = leaving.to if leaving and leaving.keeps_history and page.result != "removed" else None
        if not links and not to and not (outcome.worked and page.role == "seed"):
            is_missing = departures.is_gone(outcome.page) and not departures.is_gone(page)
            return Written([departures.retry_ticket(page)] * is_missing, fingerprint=fingerprint)
        stored = sites.get_site(connection, watch.id, lock=True)
        if not (links or stored):
            return Written(fingerprint=fingerprint)
        scope = (
            links.scope
            if links
            else Scope(watch, stored.home if stored else "", self._workspace.settings.limits)
        )
        site = stored or Site(watch.id, watch.url, scope.home, scope.key, NO_SITE)
        followed, fresh_since = links.followed if links else (), self._started or check.started
        writer = LinkWriter(connection, check, fetch, followed, site, scope, now, fresh_since)
        if page.role == "seed":
            writer.site = replace(site, seed=watch.url, home=scope.home, private=fetch.private)
            if site.scope != scope.key:
                writer.site, writer.tickets = rescope(connection, writer.site, scope, now)
                writer.shrunk = True
        if links:
            self._write_links(writer, links, planned, diff)
            if first := self.to_check(check, planned, diff):
                origins.wake(connection, [ticket.page_id for ticket in first], now)
                writer.tickets += first
        if to:
            departures.move(connection, page, to, now)
            writer.seen.append(to.url)
            if not links:  # it was found by its text, and has not been read there
                writer.tickets += origins.wake(connection, [page.id], now, afresh=True)
        if page.role == "seed":
            writer.queue_with_seed(links)
        marks = None
        if writer.shrunk:
            writer.site = replace(writer.site, stamp=new_stamp())
        elif seen := writer.seen + ([] if stored else [canonical(watch.url)]):
            writer.site = replace(writer.site, stamp=new_stamp(after=site.stamp))
            marks = seen, site.stamp, writer.site.stamp
        if writer.site != stored:
            sites.save_site(connection, writer.site)
        return Written(writer.tickets, marks, fingerprint)

    def committed(self, check: Check, written: Written) -> None:
        """Mark the links as seen, now that they have their rows."""
        if written.marks:
            self.filters.mark(check.watch, *written.marks)
        if check.page.role == "seed":
            self.filters.current(check.watch)  # a lost one comes back, though every page is a 304
        if written.fingerprint:
            self.filters.note_content(check.watch, [written.fingerprint])

    def _write_links(self, writer: LinkWriter, links: PageLinks, planned: SitePlan, diff: PageDiff) -> None:
        connection, check, plan, html = writer.connection, writer.check, planned.plan, links.html
        origin = replace(origins.get_origin(connection, check.page.id), **planned.origin_fields)
        origins.save_origin(connection, check.page, origin)
        if origin.alias_of is None:
            shown = html.listing.digests if html and html.paginated else set()
            moved = {digest for digest in shown if plan.places.get(digest) != check.page.id}
            sites.place_texts(connection, check.watch.id, check.page.id, moved | diff.departed)
        if planned.session_ids:
            learned = " ".join(sorted({*planned.session_ids, *writer.site.session_ids.split()}))
            writer.site = replace(writer.site, session_ids=learned)
        if html and not links.origin.links_read:
            writer.rank(self._inlinks(check.watch.id))
        imported = self._imported.of(connection, check.watch.id) if plan.taken else ()
        writer.take_links(links, plan, imported, diff.held)
        if check.watch.depth is not None:
            writer.update_depths()
        if links.earlier is not None:
            writer.queue_redated(links.earlier)
        if html and plan.brings_new and (links.origin.links_read or check.page.announce):
            writer.queue_next_page(links)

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
            imported = self._imported.of(connection, watch.id)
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
