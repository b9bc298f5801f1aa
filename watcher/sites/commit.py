"""A site's part in the commit of a check: its plan is stored, and then its links are marked as seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from sqlalchemy import Connection

from watcher.model.comparison import PageDiff
from watcher.model.pages import SOURCES, Check, Fetch, Outcome, Page, Ticket
from watcher.sites import departures
from watcher.sites.aliases import holder_of
from watcher.sites.crawl import SiteCrawl, SitePlan
from watcher.sites.filters import NO_SITE, new_stamp
from watcher.sites.link_writer import LinkWriter
from watcher.sites.read import PageLinks
from watcher.sites.rescoping import rescope
from watcher.sites.scope import Scope
from watcher.store import origins, sites
from watcher.store.sites import Site
from watcher.urls import canonical
from watcher.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Written:
    """What is left to do once a check's transaction has committed."""

    tickets: Sequence[Ticket] = ()  # the pages to check next
    marks: tuple[list[str], str, str] | None = None  # for the seen filter: URLs, the old stamp, the new one
    fingerprint: str | None = None  # of the content that was stored


class SiteWriter:
    def __init__(self, workspace: Workspace, crawl: SiteCrawl) -> None:
        self._workspace, self._crawl = workspace, crawl
        self._slid: dict[tuple[int, str], list[Page]] = {}  # the pages that a list's next page should show
        # For each site, how many pages were seen to link to each URL, by its hash
        self._inlinks = lru_cache(64)(lambda watch_id: Counter[int]())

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
        followed, fresh_since = links.followed if links else (), self._crawl.started or check.started
        writer = LinkWriter(connection, check, fetch, followed, site, scope, now, fresh_since)
        if page.role == "seed":
            writer.site = replace(site, seed=watch.url, home=scope.home, private=fetch.private)
            if site.scope != scope.key:
                writer.site, writer.tickets = rescope(connection, writer.site, scope, now)
                writer.shrunk = True
        if links:
            self._write_links(writer, links, planned, diff)
            if first := self._crawl.to_check(check, planned, diff):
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
            self._crawl.filters.mark(check.watch, *written.marks)
        if check.page.role == "seed":
            self._crawl.filters.current(check.watch)  # a lost one comes back, though every page is a 304
        if written.fingerprint:
            self._crawl.filters.note_content(check.watch, [written.fingerprint])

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
        imported = self._crawl.imported.of(connection, check.watch.id) if plan.taken else ()
        writer.take_links(links, plan, imported, diff.held)
        if check.watch.depth is not None:
            writer.update_depths()
        if links.earlier is not None:
            writer.queue_redated(links.earlier)
        if html and plan.brings_new and (links.origin.links_read or check.page.announce):
            writer.queue_next_page(links)
