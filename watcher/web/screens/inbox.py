"""The inbox, and search through history."""

from __future__ import annotations

import re

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api.browse import Entry, Scope
from watcher.web import inbox_rows
from watcher.web.lookup import AnyKind, Id, Number, Offset, Words
from watcher.web.screen import Viewing
from watcher.web.wording import counted, link

router = APIRouter()
_HITS_A_SCREEN = 20


@router.get("/")
def show_inbox(
    screen: Viewing, tag: Words = "", kind: AnyKind = "", before: Number = None, read: bool = False
) -> Response:
    """The unread come first. `read` says that `before` lies beyond them."""
    scope = Scope(tag or None, kind or None)

    def fetch(limit: int) -> list[Entry]:
        found = [] if read else screen.browse.entries(scope, limit, unread=True, before=before)
        if room := limit - len(found):
            found += screen.browse.entries(scope, room, unread=False, before=before if read else None)
        return found

    rows, last = inbox_rows.screenful(fetch)
    tags = screen.browse.tags()
    watching = 0 if rows else screen.browse.count_watches().get("active", 0)
    older = last and link("/", tag=tag, kind=kind, before=last.number, read=None if last.unread else 1)
    return screen.show(
        "inbox.html",
        rows=rows,
        judgements=screen.watcher.alerts.judgements([row.entry.number for row in rows]),
        older=older,
        first=before is None,
        tags=tags,
        tag=tag,
        kind=kind,
        watching=watching,
    )


@router.post("/read/{up_to}")
def mark_all_read(screen: Viewing, up_to: Id, tag: Words = "", kind: AnyKind = "") -> Response:
    marked = screen.browse.mark_read(Scope(tag or None, kind or None), up_to)
    return screen.go(link("/", tag=tag, kind=kind), f"Marked {counted(marked, 'change')} as read.")


@router.post("/read")
def mark_these_read(screen: Viewing) -> Response:
    numbers = re.findall(r"\b[0-9]{1,9}\b", screen.field("numbers"))[: inbox_rows.MOST_ENTRIES]
    marked = screen.watcher.alerts.mark_read([int(number) for number in numbers])
    return screen.back("/", f"Marked {counted(marked, 'change')} as read.")


@router.get("/search")
def search_history(screen: Viewing, q: Words = "", offset: Offset = 0) -> Response:
    q = q.strip()
    hits = screen.watcher.search(q, limit=_HITS_A_SCREEN + 1, offset=offset, index=False) if q else []
    behind = screen.browse.count_unindexed()
    later = len(hits) > _HITS_A_SCREEN and link("/search", q=q, offset=offset + _HITS_A_SCREEN)
    return screen.show("search.html", q=q, hits=hits[:_HITS_A_SCREEN], later=later, behind=behind)
