"""Writing all that a check has decided, in one transaction."""

import time
from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import Connection

from watcher.items import PageItem
from watcher.model.comparison import PageDiff
from watcher.model.events import MOST_EDITS, Event, Notice
from watcher.model.pages import CheckResult, Outcome, Page, VersionInfo
from watcher.prices.alerts import next_mark
from watcher.reading import sees_whole_page
from watcher.sites.commit import SiteWriter, Written
from watcher.sites.crawl import SitePlan
from watcher.store import jobs, versions
from watcher.store.database import Database
from watcher.store.days import note_day
from watcher.store.events import add_event
from watcher.store.packing import pack_edits
from watcher.store.pages import get_page, save_page
from watcher.store.prices import record_offers


class Overtaken(Exception):
    """Another worker, or an edit of the watch, reached the page first."""


class Outdated(Exception):
    """Another worker has committed something that the plan must take into account."""


@dataclass(frozen=True, slots=True)
class Decision:
    item: PageItem
    site: SitePlan | None
    diff: PageDiff
    outcome: Outcome
    old_fingerprint: str | None  # not the old version, whose tree would take memory until the commit ends


def commit(
    database: Database, sites: SiteWriter, decision: Decision, *, notify: bool, for_others: bool
) -> tuple[CheckResult, list[Event], Written]:
    """Store a decision. `for_others` also answers the commands that wait for this page."""
    check, outcome, now = decision.item.check, decision.outcome, time.time()
    result, written = _result(decision), Written()
    # A large table's edits take a second to pack, and SQLite's other writers would wait for that.
    packed_edits = pack_edits(outcome.edits) if outcome.edits else None
    with database.write(only=f"watch {check.watch.id}") as connection:
        if not save_page(connection, outcome.page):
            raise Overtaken
        if site := decision.site:
            if sites.is_outdated(connection, check, site):
                raise Outdated
            written = sites.write(connection, check, decision.item.fetch, site, decision.diff, outcome, now)
        _store_content(connection, decision, packed_edits, now)
        if outcome.worked and outcome.page.succeeded_at != check.page.succeeded_at:
            note_day(connection, check.page.id, check.page.succeeded_at, outcome.page.succeeded_at or now)
        waiting = jobs.waiting_for(connection, check.page.id, check.started) if for_others else []
        notify = notify and not check.muted and all(job.notify for job in waiting)
        events = [
            add_event(
                connection,
                check.watch,
                _subject(connection, outcome.page, notice),
                notice,
                now,
                since=outcome.since,
                notify=notify,
            )
            for notice in outcome.notices
        ]
        goes_on = any(ticket.page_id == check.page.id for ticket in written.tickets)  # it is asked once more
        for job in () if goes_on and not events else waiting:
            jobs.answer_page(connection, job.id, check.page.id, result)
            jobs.add_pages(connection, job.id, (ticket.page_id for ticket in written.tickets))
    return result, events, written


def _subject(connection: Connection, checked: Page, notice: Notice) -> Page:
    """The page that an event is about. Another page was not checked, so none of its revisions is used."""
    other = notice.page_id and get_page(connection, notice.page_id)
    return replace(other, revision=-checked.id) if other else checked


def _store_content(
    connection: Connection, decision: Decision, packed_edits: bytes | None, now: float
) -> None:
    item, outcome, old = decision.item, decision.outcome, decision.old_fingerprint
    watch, before, page, snapshot = item.check.watch, item.check.page, outcome.page, item.fetch.snapshot
    if page.is_product and page.result == "removed" != before.result:
        record_offers(connection, page.id, (), now, partial(next_mark, watch=watch))
    if snapshot is None or page.version is None or page.result == "removed":
        return
    if old and before.version and before.fingerprint is None:  # a site knows its duplicates by it
        versions.set_fingerprint(connection, page.id, before.version, old)
    if new := outcome.version:
        summary = next((notice.summary for notice in outcome.notices if notice.edits), None)
        info = VersionInfo(page.version, now, page.result or "new", new.title, summary, new.fingerprint)
        versions.add_version(
            connection,
            page.id,
            info,
            snapshot,
            after=before.version,
            edits=outcome.edits,
            packed_edits=packed_edits,
            screenshot=item.fetch.screenshot,
        )
    elif page.body_digest != before.body_digest and not sees_whole_page(watch):
        versions.keep_latest(connection, page.id, page.version, snapshot)
    is_alias = decision.site is not None and decision.site.origin_after(outcome).alias_of is not None
    has_other_offers = page.fingerprint != before.fingerprint or before.result == "removed"
    if item.version and watch.kind == "price" and has_other_offers and not is_alias:
        record_offers(connection, page.id, item.version.offers, now, partial(next_mark, watch=watch))


def _result(decision: Decision) -> CheckResult:
    outcome, page = decision.outcome, decision.outcome.page
    edits = sorted(outcome.edits, key=lambda edit: edit.ignored is not None)[:MOST_EDITS]
    return {
        "url": page.url,
        "watch": decision.item.check.watch.label,
        "result": page.result,
        "http": page.http,
        "reason": page.reason,
        "first": page.role == "seed" and decision.item.check.page.result is None,
        "edits": [edit.as_json() for edit in edits],
        "events": [{"type": notice.type, "summary": notice.summary} for notice in outcome.notices],
    }
