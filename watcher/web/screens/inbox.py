"""The inbox, and search through history."""

from __future__ import annotations

from fastapi import APIRouter
from starlette.responses import Response

from watcher.history.search import search
from watcher.store import catalogue, inbox
from watcher.store.inbox import Scope
from watcher.store.watches import count_watches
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
    with screen.database.read() as connection:
        rows = [] if read else inbox.entries(connection, scope, PER_SCREEN + 1, unread=True, before=before)
        if room := PER_SCREEN + 1 - len(rows):
            rows += inbox.entries(connection, scope, room, unread=False, before=before if read else None)
        tags = catalogue.all_tags(connection)
        watching = 0 if rows else count_watches(connection).get("active", 0)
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
    with screen.database.write() as connection:
        marked = inbox.mark_read(connection, Scope(tag or None, kind or None), up_to)
    return screen.go(link("/", tag=tag, kind=kind), f"Marked {counted(marked, 'change')} as read.")


@router.get("/search")
def search_history(screen: Viewing, q: Words = "", offset: Offset = 0) -> Response:
    q = q.strip()
    with screen.database.read() as connection:
        hits = search(connection, q, _HITS_A_SCREEN + 1, offset) if q else []
        behind = catalogue.count_unindexed(connection)
    later = len(hits) > _HITS_A_SCREEN and link("/search", q=q, offset=offset + _HITS_A_SCREEN)
    return screen.show("search.html", q=q, hits=hits[:_HITS_A_SCREEN], later=later, behind=behind)
