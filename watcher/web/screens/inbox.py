"""The inbox, and search through history."""

from __future__ import annotations

import re
from functools import partial

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api.browse import Entry, Scope
from watcher.documents.folding import fold
from watcher.web import inbox_rows
from watcher.web.inbox_filter import Filtered
from watcher.web.lookup import Id, Number, Offset, Words
from watcher.web.screen import Screen, Viewing
from watcher.web.screens.changes import View
from watcher.web.wording import link
from watcher.words.plurals import count_of

router = APIRouter()
_HITS_A_SCREEN = 20
_MOST_NAMED = 50  # of the pages or items for which one row stands


@router.get("/")
def show_inbox(screen: Viewing, chosen: Filtered, before: Number = None, read: bool = False) -> Response:
    """The unread rows, and then the read. With `read`, `before` counts among the read ones."""
    scope = chosen.scope

    def fetch(limit: int) -> list[Entry]:
        found = [] if read else screen.browse.entries(scope, limit, unread=True, before=before)
        if room := limit - len(found):
            found += screen.browse.entries(scope, room, unread=False, before=before if read else None)
        return found

    rows, last = inbox_rows.screenful(fetch)
    named = [entry.page_id for row in rows if not row.edits for entry, _ in row.pages[:_MOST_NAMED]]
    tags = screen.browse.tags()
    watching = 0 if rows else screen.browse.count_watches().get("active", 0)
    older = last and link("/", **chosen.query, before=last.number, read=None if last.unread else 1)
    return screen.show(
        "inbox.html",
        rows=rows,
        titles=screen.browse.titles(named),
        most_named=_MOST_NAMED,
        judgements=screen.watcher.alerts.judgements([row.entry.number for row in rows]),
        older=older,
        first=before is None,
        tags=tags,
        tag=chosen.tag,
        kind=chosen.kind,
        kept=chosen.query,
        watching=watching,
    )


@router.get("/next")
def open_next_unread(screen: Viewing, chosen: Filtered, after: Offset, view: View | None = None) -> Response:
    """Redirect to the next unread row of the inbox, so that a shared edit is read once."""
    if (entry := chosen.next_unread(screen.browse, after)) is None:
        return screen.go(link("/", **chosen.query))
    beside = []
    if entry.watch.kind in inbox_rows.BURSTING_KINDS:
        beside = screen.browse.entries(Scope(watch_id=entry.watch.id), inbox_rows.MOST_ENTRIES, unread=True)
    return screen.go(inbox_rows.row_for(entry, beside).address(view=view, **chosen.query))


@router.post("/read/{up_to}")
def mark_all_read(screen: Viewing, up_to: Id, chosen: Filtered) -> Response:
    marked = screen.browse.mark_read(chosen.scope, up_to)
    return screen.go(link("/", **chosen.query), f"Marked {count_of(marked, 'change')} as read.")


@router.post("/read")
def mark_these_read(screen: Viewing) -> Response:
    marked = screen.watcher.alerts.mark_read(_numbers(screen))
    return screen.back("/", f"Marked {count_of(marked, 'change')} as read.")


@router.post("/unread")
def keep_these_unread(screen: Viewing, chosen: Filtered) -> Response:
    screen.browse.keep_unread(_numbers(screen))
    return screen.go(link("/", **chosen.query))


def _numbers(screen: Screen) -> list[int]:
    return list(map(int, re.findall(r"\b[0-9]{1,9}\b", screen.field("numbers"))[: inbox_rows.MOST_ENTRIES]))


@router.get("/search")
def search_history(screen: Viewing, q: Words = "", offset: Offset = 0) -> Response:
    q = q.strip()
    find = partial(screen.watcher.search, whole=True, limit=_HITS_A_SCREEN + 1, offset=offset, index=False)
    hits = find(q) if fold(q) else []
    behind = screen.browse.count_unindexed()
    later = len(hits) > _HITS_A_SCREEN and link("/search", q=q, offset=offset + _HITS_A_SCREEN)
    return screen.show("search.html", q=q, hits=hits[:_HITS_A_SCREEN], later=later, behind=behind)
