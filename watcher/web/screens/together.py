"""What one crawl found on many pages, or in many items, on one screen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, HTTPException
from starlette.responses import Response

from watcher.api import Watcher
from watcher.api.browse import Entry, Scope
from watcher.model.events import EventType
from watcher.model.watch import StoredWatch
from watcher.web import inbox_rows, lookup
from watcher.web.cards import Card, item_card
from watcher.web.inbox_filter import Filtered
from watcher.web.inbox_rows import MOST_ENTRIES, Row
from watcher.web.lookup import Offset
from watcher.web.offered_rules import OfferedRules
from watcher.web.screen import Viewing
from watcher.web.screens.changes import View, sides_of, versions_of
from watcher.web.wording import headline, link, path
from watcher.words.plurals import count_of

router = APIRouter()
_MOST_SHARED = 20  # rows of shared edits on one screen, for each of which two versions are read
_CARDS_A_SCREEN = 30
_MOST_DETAILS = 8


@router.get("/together")
def show_together(
    screen: Viewing,
    chosen: Filtered,
    watch: Offset,
    type: EventType,
    first: Offset,
    last: Offset,
    view: View = "inline",
    offset: Offset = 0,
) -> Response:
    """A watch's entries of one type, between two numbers. Those whose news it shows in full become read."""
    stored = lookup.watch(screen.browse, watch)
    scope = Scope(types=(type,), watch_id=watch, numbers=range(first, last + 1))
    entries = lookup.found(screen.browse.entries(scope, MOST_ENTRIES) or None, "such change")
    if type == "page.changed":
        shown, read, total = _site_wide(screen.watcher, stored, entries, offset)
    elif type in inbox_rows.MANY:
        shown, read, total = _alike(screen.watcher, stored, entries, offset)
    else:
        raise HTTPException(404, "These changes are read one by one, in the inbox.")
    if any(entry.unread for entry in entries):  # a write waits for the crawl's
        screen.watcher.alerts.mark_read(read)
    end = offset + len(shown["groups"])
    query = {"watch": watch, "type": type, "first": first, "last": last, "view": view, **chosen.query}
    return screen.show(
        "together.html",
        **shown,
        stored=stored,
        entry=entries[0],
        view=view,
        read=read,
        kept=chosen.query,
        later=end < total and link("/together", **query, offset=end),
        left=total - end,
        has_next=chosen.next_unread(screen.browse, entries[0].number) is not None,
    )


def _site_wide(
    watcher: Watcher, stored: StoredWatch, entries: Sequence[Entry], offset: int
) -> tuple[dict[str, Any], list[int], int]:
    shared = lookup.found([row for row in inbox_rows.edited(entries) if row.pages] or None, "such change")
    end = offset + _MOST_SHARED
    pages = {entry.page_id for row in shared for entry, _ in row.pages}
    edits = count_of(sum(len(row.edits) for row in shared), "edit")
    title = f"{shared[0].summary if len(shared) == 1 else edits}, on {count_of(len(pages), 'page')}"
    read = {number for row in shared[offset:end] for number in row.covers}
    read -= {number for row in shared[end:] for number in row.covers}
    groups = [_group(watcher, stored, row.entry, row=row) for row in shared[offset:end]]
    return {"title": title, "groups": groups}, sorted(read), len(shared)


def _alike(
    watcher: Watcher, stored: StoredWatch, entries: Sequence[Entry], offset: int
) -> tuple[dict[str, Any], list[int], int]:
    shown = entries[offset : offset + _CARDS_A_SCREEN]
    titles = watcher.browse.titles([entry.page_id for entry in shown])
    groups = [_group(watcher, stored, entry, card=_card(entry, titles.get(entry.page_id))) for entry in shown]
    title = inbox_rows.many(entries[0].type, len(entries))
    return {"title": title, "groups": groups}, [entry.number for entry in shown], len(entries)


def _group(
    watcher: Watcher, stored: StoredWatch, entry: Entry, *, row: Row | None = None, card: Card | None = None
) -> dict[str, Any]:
    """A row or card, with what its rule buttons need. A rule is made on the page of `entry`."""
    group: dict[str, Any] = {"entry": entry, "row": row, "card": card}
    if row or (card and card.edits):
        page = lookup.found(watcher.browse.page(entry.page_id), "such page")
        old, new = versions_of(entry, watcher.browse.versions(page.id))
        rule_for = OfferedRules(stored, page, sides_of(watcher, stored, page, old, new))
        group |= {"page": page, "old": old, "new": new, "rule_for": rule_for}
    if row:
        # A shared edit loses its heading where the pages have different ones, but a rule needs it as stored.
        own = {replace(edit, section=None): edit for edit in entry.event.edits}
        group["edits"] = [(edit.section, own[replace(edit, section=None)]) for edit in row.edits]
    return group


def _card(entry: Entry, title: str | None) -> Card:
    event = entry.event
    title = event.title or title or path(event.url)
    if entry.type == "item.changed":
        return item_card(title, event.url, event.edits)
    card = Card("changed", title, event.url)
    if entry.type.endswith((".added", ".removed")):
        card.op = "added" if entry.type.endswith(".added") else "removed"
    if event.item is not None:
        plain = (
            (name, str(value)) for name, value in event.item.items() if isinstance(value, str | int | float)
        )
        card.details = [each for each in plain if each[1] not in ("", title, event.url)][:_MOST_DETAILS]
    elif event.moved_from:
        card.details = [("From", path(event.moved_from)), ("To", path(event.url))]
    else:
        said = headline(entry) if entry.type == "page.failing" else event.text
        card.details = [(None, text) for text in (path(event.url), said) if text and text != title]
    return card
