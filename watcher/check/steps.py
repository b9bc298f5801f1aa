"""The steps of one check: read, plan links, compare, decide, commit. Each returns a value."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from watcher import tuning
from watcher.check import rotation
from watcher.check.commit import Decision, Outdated, Overtaken, commit
from watcher.check.compare import compare_page, if_whole, next_version, stored
from watcher.check.decide import decide, failure_of
from watcher.check.network import Network
from watcher.check.pacing import Pacing, learn
from watcher.errors import DamagedError, PageError, WatcherError
from watcher.items import PageItem
from watcher.model.comparison import Comparison, PageDiff
from watcher.model.content import Snapshot, Version
from watcher.model.events import Edit, Edits, Event, Notice, counted
from watcher.model.pages import Check, CheckResult, Fetch, Outcome, Page, Placement, follows_links, rules_for
from watcher.model.watch import Watch
from watcher.reading import Reading, is_current, read_snapshot, same_bytes, same_markup
from watcher.sites.commit import SiteWriter, Written
from watcher.sites.crawl import SiteCrawl, SitePlan
from watcher.sites.read import read_site_page
from watcher.store import versions
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Finished:
    """What came of a check. With neither a result nor a glimpse, another worker reached the page first."""

    result: CheckResult | None = None
    events: Sequence[Event] = ()
    written: Written = field(default_factory=Written)
    glimpse: rotation.Glimpse | None = None  # the page must be fetched again before it is believed


class Steps:
    """One for each run."""

    def __init__(self, workspace: Workspace, started: float | None) -> None:
        """`started` is the time of a single run."""
        self._workspace, self._pacing, self._network = workspace, Pacing(), Network(workspace)
        self.started, self.sites = started, SiteCrawl(workspace, started)
        self.site_writer = SiteWriter(workspace, self.sites)

    def unread(self, check: Check, fetch: Fetch) -> PageItem | None:
        """The item of a reply that needs no parsing: it has no body, or is proved to be unchanged."""
        if fetch.snapshot is None or not check.stores:
            return PageItem(check, fetch)
        reading = same_bytes(check.watch, check.page, fetch.snapshot)
        return PageItem(check, fetch, reading) if reading else None

    def with_same_markup(self, check: Check, fetch: Fetch, snapshot: Snapshot) -> PageItem | None:
        """The item of a reply whose markup digest is unchanged. It spares a heavy page a reader process."""
        reading = same_markup(check.watch, check.page, snapshot, self._workspace.settings.limits)
        return PageItem(check, fetch, reading) if reading else None

    def read(self, check: Check, fetch: Fetch, snapshot: Snapshot) -> PageItem:
        tuning.for_parsing(len(snapshot.body))
        try:
            if follows_links(check.watch):
                return PageItem(
                    check, fetch, *read_site_page(self._workspace, check, snapshot, fetch.robots_tag)
                )
            limits = self._workspace.settings.limits
            return PageItem(check, fetch, read_snapshot(check.watch, check.page, snapshot, limits))
        except WatcherError:
            raise
        except Exception as error:
            return PageItem(check, fetch, Reading(None, error=_our_fault(check, error)))

    def finish(
        self, item: PageItem, glimpse: rotation.Glimpse, *, notify: bool, for_others: bool
    ) -> Finished:
        """Judge and commit, and do both again if another worker's commit has outdated the plan."""
        while True:
            with suppress(Outdated):
                return self.commit(self.judge(item, glimpse), notify=notify, for_others=for_others)

    def judge(self, item: PageItem, glimpse: rotation.Glimpse) -> Decision | Finished:
        """Plan links, compare and decide. `glimpse` is what the last fetch showed, if it was not believed."""
        try:
            return self._judge(item, glimpse)
        except WatcherError:
            raise
        except Exception as error:
            return self._judge(
                PageItem(item.check, failure_of(item.fetch, _our_fault(item.check, error))), {}
            )

    def commit(self, decision: Decision | Finished, *, notify: bool, for_others: bool) -> Finished:
        if isinstance(decision, Finished):
            return decision
        database, writer = self._workspace.database, self.site_writer
        try:
            return Finished(*commit(database, writer, decision, notify=notify, for_others=for_others))
        except Overtaken:
            return Finished()

    def save_filters(self) -> None:
        self.sites.filters.close()

    def _judge(self, item: PageItem, glimpse: rotation.Glimpse) -> Decision | Finished:
        item = _as_product(item)
        workspace, check, fetch, links = self._workspace, item.check, item.fetch, item.links
        new, is_source = item.version, bool(links and links.is_source)
        differs = _reads_differently(item)
        needs_old = (differs or bool(item.unseen)) and not is_source and not _was_stub(check, fetch)
        try:
            old, site, damage = (
                stored(workspace, check, check.page.version) if needs_old else None,
                None,
                False,
            )
        except DamagedError:
            logger.warning("The last version of %s is damaged in the database.", check.page.url)
            old, site, damage = None, None, True
        if follows_links(check.watch):
            with workspace.database.read() as connection:
                site = self.sites.plan(connection, check, fetch, links, item.unseen, (old, new))
        leaving = site and site.placement.departure
        if fetch.refusal or (item.reading and item.reading.error) or (leaving and not leaving.keeps_history):
            comparison = Comparison()
        elif is_source and new:
            comparison = replace(next_version(workspace, check), is_source=True)
        else:
            comparison = self._compare(item, site, old, new if differs else None, glimpse)
        if comparison.to_confirm is not None:
            return Finished(glimpse=comparison.to_confirm)
        # A list's edits wait for the pages whose links have left it, since those may explain them.
        may_wait = (
            site
            and (site.leavers or site.returners)
            and counted(comparison.diff.edits)
            and not _is_last_fetch(item)
        )
        if site and may_wait and (first := self.sites.to_check(check, site, comparison.diff)):
            return Finished(written=Written(first), glimpse={})
        placement, now = site.placement if site else Placement(), time.time()
        comparison = replace(comparison, is_damaged=damage, outage=self._network.outage(check.page, fetch))
        limits = workspace.settings.limits
        outcome = decide(check.watch, check.page, fetch, item.reading, comparison, placement, limits, now)
        notices = tuple(self._named(item, notice) for notice in outcome.notices)
        scheduled = self._scheduled(item, site, outcome, now)
        outcome = replace(outcome, page=scheduled, notices=notices)
        old_fingerprint = comparison.old.fingerprint if comparison.old else None
        return Decision(item, site, comparison.diff, outcome, old_fingerprint)

    def _named(self, item: PageItem, notice: Notice) -> Notice:
        """The notice with the page's title."""
        check, version = item.check, item.version
        if notice.type in ("page.added", "page.removed", "page.moved"):
            version = version or if_whole(self._workspace, check, check.page.version)
        if version is None:
            return notice
        return (
            self.sites.named(check, notice, version)
            if follows_links(check.watch)
            else replace(notice, title=version.title)
        )

    def _compare(
        self,
        item: PageItem,
        site: SitePlan | None,
        old: Version | None,
        new: Version | None,
        glimpse: rotation.Glimpse,
    ) -> Comparison:
        check, recent = item.check, list[Edits]()
        if old and new:
            with self._workspace.database.read() as connection:
                recent = versions.recent_edits(connection, check.page.id)
        past = [edit for edits in recent for edit in edits]
        differ = partial(self._diff, item, site, past, glimpse)
        is_last_fetch = _is_last_fetch(item)
        comparison = compare_page(self._workspace, check, old, new, differ, past, confirming=is_last_fetch)
        may_rotate = recent and not is_last_fetch and _is_judged(check.watch)
        if may_rotate and (glimpse := rotation.suspects(comparison.diff.edits, recent[0], check.page.result)):
            return Comparison(to_confirm=dict(glimpse))
        return comparison

    def _diff(
        self,
        item: PageItem,
        site: SitePlan | None,
        past: Sequence[Edit],
        glimpse: rotation.Glimpse,
        old: Version,
        new: Version,
    ) -> PageDiff:
        from watcher.noise.compare import compare  # most runs find no edit, and are spared the import
        from watcher.noise.judge import Context

        watch = item.check.watch
        texts = {text for edit in past for text in (edit.before, edit.after, edit.link) if text}
        repeated = self.sites.templates.repeated(item.check) if site else None
        judged = partial(
            compare, watch=watch, context=Context(self._workspace.settings.model, repeated, texts)
        )
        diff = self.sites.diff(item.check, site, judged, old, new) if site else PageDiff(judged(old, new))
        if (past or glimpse) and _is_judged(watch):
            edits = rotation.without_rotation(diff.edits, past, glimpse, item.check.page.result)
            return replace(diff, edits=edits)
        return diff

    def _scheduled(self, item: PageItem, site: SitePlan | None, outcome: Outcome, now: float) -> Page:
        """The page with what this check teaches of its rate of change, and its next due time."""
        watch, links = item.check.watch, site and site.links_after(outcome)
        page = learn(item.check.page, outcome.page, now, found_news=bool(site and links and site.plan.news))
        if item.fetch.retry_at is not None:
            return replace(page, due_at=item.fetch.retry_at)
        fixed = True
        if site and page.role != "seed":
            origin = site.origin_after(outcome)
            if origin.parked or (watch.new_pages_only and not origin.is_hub):
                return replace(page, due_at=None)
            fixed = origin.with_seed or bool(links and links.unselected)
        return replace(page, due_at=self._pacing.due_at(self._workspace, watch, page, now, fixed=fixed))


def _reads_differently(item: PageItem) -> bool:
    """Whether the text that was read may differ from the last version's."""
    new, check = item.version, item.check
    return bool(
        new and (new.fingerprint != check.page.fingerprint or not is_current(check.watch, check.page))
    )


def _is_last_fetch(item: PageItem) -> bool:
    return item.check.ticket.confirming or item.fetch.only_chance


def _as_product(item: PageItem) -> PageItem:
    """The item under a price watch's rules, if a shop's page has turned out to be a product's."""
    check = item.check
    if not (check.watch.prices and item.version and item.version.offers) or check.page.is_product:
        return item
    page = replace(check.page, is_product=True)
    return replace(item, check=replace(check, page=page, watch=rules_for(check.watch, page)))


def _was_stub(check: Check, fetch: Fetch) -> bool:
    """Whether an earlier release stored a stub that this one follows. What it leads to is no change."""
    is_elsewhere = fetch.snapshot is not None and fetch.snapshot.url != check.page.final_url
    return fetch.behind_stub and is_elsewhere and not is_current(check.watch, check.page)


def _is_judged(watch: Watch) -> bool:
    return watch.noise != "off" and not watch.select


def _our_fault(check: Check, error: Exception) -> PageError:
    """Log a bug, and return it as the page's error, so that one page does not end the run."""
    logger.error("Could not read %s", check.page.url, exc_info=error)
    return PageError(f"watcher could not read this page ({type(error).__name__}); please report it")
