"""The inbox, and search through history."""

from __future__ import annotations

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api.browse import Scope
from watcher.web.lookup import AnyKind, Id, Number, Offset, Words
from watcher.web.screen import PER_SCREEN, Viewing, screenful
from watcher.web.wording import counted, link

router = APIRouter()
_HITS_A_SCREEN = 20


@router.get("/")
def show_inbox(
    screen: Viewing, tag: Words = "", kind: AnyKind = "", before: Number = None, read: bool = False
) -> Response:
    """The unread come first. `read` says that `before` lies beyond them."""
    scope = Scope(tag or None, kind or None)
    rows = [] if read else screen.browse.entries(scope, PER_SCREEN + 1, unread=True, before=before)
    if room := PER_SCREEN + 1 - len(rows):
        rows += screen.browse.entries(scope, room, unread=False, before=before if read else None)
    tags = screen.browse.tags()
    watching = 0 if rows else screen.browse.count_watches().get("active", 0)
    rows, more = screenful(rows)
    older = more and link(
        "/", tag=tag, kind=kind, before=rows[-1].number, read=None if rows[-1].unread else 1
    )
    return screen.show(
        "inbox.html",
        rows=rows,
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


@router.get("/search")
def search_history(screen: Viewing, q: Words = "", offset: Offset = 0) -> Response:
    q = q.strip()
    hits = screen.watcher.search(q, limit=_HITS_A_SCREEN + 1, offset=offset, index=False) if q else []
    behind = screen.browse.count_unindexed()
    later = len(hits) > _HITS_A_SCREEN and link("/search", q=q, offset=offset + _HITS_A_SCREEN)
    return screen.show("search.html", q=q, hits=hits[:_HITS_A_SCREEN], later=later, behind=behind)
