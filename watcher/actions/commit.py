"""Deciding what a visit means, and writing all of it in one transaction."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import cache
from typing import Any

from sqlalchemy import Connection

from watcher.actions.discovery import Discovery
from watcher.actions.visit import Visit
from watcher.actions.workspace import Workspace
from watcher.documents.read import read
from watcher.errors import PageError
from watcher.model.content import Version
from watcher.model.events import MOST_EDITS
from watcher.model.offers import Offer
from watcher.model.pages import Outcome, Ticket
from watcher.policy.decide import decide
from watcher.policy.history import Edits, History
from watcher.policy.reading import sees_whole_page
from watcher.store import errands, versions
from watcher.store.errands import Line
from watcher.store.events import add_event
from watcher.store.pages import save_page


class Overtaken(Exception):
    """Another worker, or an edit of the watch, reached the page first."""


def judge(workspace: Workspace, discovery: Discovery, visit: Visit) -> Outcome | None:
    """None means that the page must be fetched again before it is believed."""
    watch, page, settings = visit.watch, visit.page, workspace.settings

    @cache
    def version(number: int) -> Version | None:
        load = versions.get_baseline if number == page.version else versions.get_snapshot
        with workspace.database.read() as connection:
            snapshot = load(connection, page.id, number)
        try:
            return read(snapshot, watch, settings.limits) if snapshot else None
        except PageError:
            return None

    def compare_versions(old: Version, new: Version) -> Edits:
        from watcher.changes.compare import compare

        edits = compare(old, new, watch, model_path=settings.model, repeated=discovery.repeated(visit))
        return discovery.sift(visit, old, new, edits)

    def next_number() -> int:
        with workspace.database.read() as connection:
            return versions.next_number(connection, page.id)

    def told_offers() -> tuple[Offer, ...]:
        from watcher.store import prices

        with workspace.database.read() as connection:
            return prices.told_offers(connection, page.id)

    history = History(version, compare_versions, next_number, told_offers)
    now, confirming = time.time(), visit.ticket.confirming or visit.only_chance
    return decide(
        watch, page, visit.fetch, visit.reading, history, settings.limits, now, confirming=confirming
    )


def commit(
    workspace: Workspace,
    discovery: Discovery,
    visit: Visit,
    outcome: Outcome,
    *,
    notify: bool,
    for_others: bool,
) -> tuple[Line, list[Ticket]]:
    """Returns the result line, and the pages to check next. `for_others` answers waiting commands too."""
    now, page_id = time.time(), visit.page.id
    with workspace.database.write(only=f"watch {visit.page.watch_id}") as connection:
        outcome, next_pages = discovery.record(connection, visit, outcome, now)
        if visit.fetch.retry_at is not None:
            outcome = replace(outcome, page=replace(outcome.page, due_at=visit.fetch.retry_at))
        if not save_page(connection, outcome.page):
            raise Overtaken
        _store_content(connection, visit, outcome, now)
        waiting = errands.waiting_for(connection, page_id, visit.started) if for_others else []
        notify = notify and not visit.muted and all(errand.notify for errand in waiting)
        for notice in outcome.notices:
            add_event(connection, outcome.page, notice, now, since=outcome.since, notify=notify)
        line = _line(visit, outcome)
        for errand in waiting:
            errands.answer_page(connection, errand.id, page_id, line)
            errands.add_pages(connection, errand.id, (ticket.page_id for ticket in next_pages))
    return line, next_pages


def _store_content(connection: Connection, visit: Visit, outcome: Outcome, now: float) -> None:
    page, snapshot, new = outcome.page, visit.fetch.snapshot, outcome.version
    if snapshot is None or page.version is None:
        return
    if new:
        summary = next((notice.summary for notice in outcome.notices if notice.edits), None)
        info = versions.VersionInfo(
            page.version, now, page.result or "new", new.title, summary, new.fingerprint
        )
        last, screenshot = visit.page.version, visit.fetch.screenshot
        versions.add_version(
            connection, page.id, info, snapshot, after=last, edits=outcome.edits, screenshot=screenshot
        )
    elif page.body_digest != visit.page.body_digest and not sees_whole_page(visit.watch):
        versions.keep_latest(connection, page.id, page.version, snapshot)
    read_now = visit.reading.version if visit.reading else None
    if read_now and visit.watch.kind == "price" and page.fingerprint != visit.page.fingerprint:
        from watcher.store.prices import record_offers

        record_offers(connection, page.id, read_now.offers, now, visit.watch)


def _line(visit: Visit, outcome: Outcome) -> dict[str, Any]:
    page = outcome.page
    edits = sorted(outcome.edits, key=lambda edit: edit.ignored is not None)[:MOST_EDITS]
    return {
        "url": page.url,
        "watch": visit.watch.label,
        "result": page.result,
        "http": page.http,
        "reason": page.reason,
        "edits": [edit.as_json() for edit in edits],
        "events": [{"type": notice.type, "summary": notice.summary} for notice in outcome.notices],
    }
