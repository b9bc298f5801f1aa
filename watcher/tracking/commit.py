"""Writing what a reply gave: its items' versions and events, and that its request is seen, all together."""

import time
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from watcher.check.pacing import Pacing
from watcher.check.revisits import Record, observe
from watcher.documents.items import as_snapshot
from watcher.model.events import Edits, Event, Notice
from watcher.model.items import Item
from watcher.model.pages import FAILURES_TO_ALERT, Page, VersionInfo
from watcher.store import items, requests, versions
from watcher.store.events import add_event
from watcher.store.pages import save_page
from watcher.store.requests import KnownRequest
from watcher.tracking.run import SpiderRun
from watcher.tracking.visit import Finding, Unwritten, Visit


def write_findings(connection: Connection, run: SpiderRun, findings: Sequence[Finding]) -> list[Event]:
    """Store the items, and return their events. One that another process wrote meanwhile is skipped."""
    events, shared = [], run.workspace.uses_redis
    for finding in findings:
        page = finding.page
        found = {
            "source": finding.source,
            "found_run": run.number,
            "code": run.code,
            "pending": finding.pending,
        }
        if not page.id:
            page = replace(
                page, id=items.add_item(connection, finding.identity, page, found, shared=shared) or 0
            )
        elif save_page(connection, page):
            items.note_found(connection, page.id, **found)
        else:
            continue
        if page.id and page.result != "unchanged":
            events += write_version(connection, run, page, finding.item, finding.edits, finding.notice)
    return events


def write_version(
    connection: Connection,
    run: SpiderRun,
    page: Page,
    item: Item | None,
    edits: Edits,
    notice: Notice | None,
    title: str | None = None,
) -> list[Event]:
    """Store an item's version, and return its event, if any. `item` is None for one that was removed."""
    number, now = page.version or 1, time.time()
    result = "new" if number == 1 else "changed" if notice else "minor"
    info = VersionInfo(
        number,
        now,
        result,
        item.title if item else title,
        notice.summary if notice else None,
        page.fingerprint,
    )
    last = number - 1 or None
    versions.add_version(connection, page.id, info, as_snapshot(item, page.url), after=last, edits=edits)
    if notice is None:
        return []
    since = None if notice.type == "item.added" else last
    return [add_event(connection, run.watch, page, notice, now, since=since, notify=not run.muted)]


def outcome_of(run: SpiderRun, pacing: Pacing, visit: Visit, *, is_list: bool) -> KnownRequest:
    """The request's next state."""
    tag, now = visit.tag, time.time()
    assert tag
    before = visit.known or KnownRequest(
        run.watch.id, tag.key, tag.url, first_run=run.number, quiet=visit.quiet
    )
    state, reason = visit.fault or (None, None)
    is_list = is_list or tag.parent is None or visit.item_count > 1
    after = replace(
        before, callback=visit.callback, parent=tag.parent, state=state, reason=reason, is_list=is_list
    )
    after.linked_run, after.linked_code, after.checked_at = run.number, run.code, None
    if state:
        after.failures, after.failed_run = before.failures + (before.failed_run != run.number), run.number
    # A list that answers 404 would take all its items along, so it is believed only in time.
    if state == "gone" and is_list and before.item_count != 1 and after.failures < FAILURES_TO_ALERT:
        after.state = "refused"
    if visit.item_count or visit.link_count:
        after.quiet = False
    if state in (None, "bad"):
        after.read_run, after.code, after.kwargs = run.number, run.code, tag.kwargs
        after.item_count, after.quiet, after.parked = visit.item_count, False, None
    if state is None:
        record = Record(before.changes, before.quiet_seconds, before.changed_seconds)
        record = observe(record, now - before.checked_at, visit.has_changes) if before.checked_at else record
        after.changes, after.quiet_seconds, after.changed_seconds = record
        after.failures, after.checked_at = 0, now
        after.due_at = None if is_list else now + pacing.interval(run.workspace, run.watch, record, now)
    return after


def write_request(connection: Connection, run: SpiderRun, entry: Unwritten) -> None:
    if (known := entry.known) is None:
        return
    requests.save_request(connection, known)
    if entry.reply and known.state in (None, "bad"):
        reply, body = entry.reply
        if entry.is_first or requests.get_reply(connection, run.watch.id, known.key) != reply:
            requests.save_reply(connection, run.watch.id, known.key, reply, body)
    if replay := entry.replay:
        # The new code would have found these too, so their going is news.
        items.change_items(connection, run.watch.id, replay.before, code=run.code)
        requests.change_requests(connection, run.watch.id, replay.links, linked_code=run.code)
