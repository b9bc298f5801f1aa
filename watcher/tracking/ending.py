"""The end of a spider's run: whether it was complete, which items are gone, and the watch's result."""

import logging
import time
from dataclasses import replace

from sqlalchemy import Connection

from watcher.check.decide import decide
from watcher.documents.items import as_snapshot
from watcher.model.comparison import Comparison
from watcher.model.events import Event, Notice
from watcher.model.pages import Fetch, Page, Placement, VersionInfo
from watcher.store import items, requests, versions
from watcher.store.events import add_event, count_item_events
from watcher.store.pages import save_page, seed_of
from watcher.store.spiders import SpiderState
from watcher.tracking.commit import write_version
from watcher.tracking.judge import last_item
from watcher.tracking.run import SpiderRun

logger = logging.getLogger(__name__)
_WORDS = {"item.added": "new", "item.changed": "changed", "item.removed": "removed"}


def end_run(
    connection: Connection, run: SpiderRun, state: SpiderState, *, removes: bool, partial: bool
) -> tuple[list[Event], int]:
    """Returns the events, and how many items were removed. A `partial` run began at only some start URLs."""
    watch_id, was_baseline = run.watch.id, not state.complete_run
    # A timeline is read only as far as it has news, so a page that failed must not be left behind.
    unread = (
        []
        if state.problem
        else requests.unread_lists(
            connection, watch_id, run.number, state.complete_run, all_pages=not removes
        )
    )
    unlinked = items.unlinked(watch_id, run.number, partial=partial)
    judges = removes and not (state.problem or unread)
    gone = items.withdrawn(connection, watch_id, run.number, run.code, unlinked) if judges else []
    result, events = Fetch(), []
    if state.problem:
        result = Fetch(refusal="deferred", reason=state.problem, tried=False)
    elif unread:
        more = f" (and {len(unread) - 1:,} more)" if unread[1:] else ""
        result = Fetch(
            refusal="failed", reason=f"{unread[0].url}: {unread[0].reason or 'it was not read'}{more}"
        )
    elif items.count_items(connection, watch_id) == len(gone):
        result, gone = Fetch(refusal="failed", reason="the spider found no item"), []
    # A bad item holds back removals for as long as it is there, but not the first alert.
    if not result.refusal or (unread and all(known.state == "bad" for known in unread)):
        state.complete_run, state.code = run.number, run.code
    if result.refusal:
        held = "alerts until a run is complete" if not state.complete_run else "is taken for removed"
        logger.warning("%s: %s. Nothing %s.", run.watch.label, result.reason, held)
    elif judges:
        for page, by_code in gone:
            events += _remove(connection, run, page, alerts=not (by_code or was_baseline))
        requests.unlink(connection, watch_id, unlinked)
    return events + _write_result(connection, run, result, was_baseline), len(gone)


def _remove(connection: Connection, run: SpiderRun, page: Page, *, alerts: bool) -> list[Event]:
    item, now = last_item(connection, page), time.time()
    title = item.title if item else page.key
    page = replace(page, result="removed", version=(page.version or 0) + 1, fingerprint=None, changed_at=now)
    save_page(connection, page)
    notice = (
        Notice("item.removed", f"Removed: {title}", item=item.fields if item else None) if alerts else None
    )
    return write_version(connection, run, page, None, (), notice, title)


def _write_result(connection: Connection, run: SpiderRun, result: Fetch, was_baseline: bool) -> list[Event]:
    """Store the run's result on the watch's seed, which fails and recovers as a page does."""
    seed, now, limits = seed_of(connection, run.watch.id), time.time(), run.workspace.settings.limits
    outcome = decide(run.watch, seed, result, None, Comparison(), Placement(), limits, now)
    page, info = outcome.page, _add_run_version(connection, seed, now)
    if info:
        page = replace(
            page, version=info.number, changed_at=now if info.result == "changed" else page.changed_at
        )
    if outcome.worked:
        has_changed = info and info.result == "changed"
        page = replace(page, result="new" if was_baseline else "changed" if has_changed else "unchanged")
    save_page(connection, page)
    notify = not run.muted
    return [
        add_event(connection, run.watch, page, each, now, since=None, notify=notify)
        for each in outcome.notices
    ]


def _add_run_version(connection: Connection, seed: Page, now: float) -> VersionInfo | None:
    """Add a version to the seed if any item changed, so that runs can be listed and compared."""
    since = max((info.time for info in versions.list_versions(connection, seed.id)), default=0.0)
    if not items.changed_since(connection, seed.watch_id, since):
        return None
    counts = count_item_events(connection, seed.watch_id, since)
    summary = ", ".join(f"{counts[kind]:,} {word}" for kind, word in _WORDS.items() if kind in counts)
    result = "changed" if summary else "minor" if seed.version else "new"
    info = VersionInfo((seed.version or 0) + 1, now, result, summary=summary or None)
    versions.add_version(connection, seed.id, info, as_snapshot(None, seed.url), after=seed.version)
    return info
