"""A change, or any two versions compared."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api import Watcher
from watcher.api.browse import Browse, Entry
from watcher.check.reader_process import is_heavy
from watcher.diff.summary import summarise
from watcher.errors import DamagedError, PageError, UsageError
from watcher.history import past
from watcher.history.content import main_content
from watcher.model.content import Version
from watcher.model.events import MOST_EDITS, Edit, counted
from watcher.model.pages import Page, VersionInfo, rules_for
from watcher.model.watch import StoredWatch, Watch
from watcher.web import cards, lookup
from watcher.web.inbox_filter import Filtered
from watcher.web.lines import Line, plain_lines
from watcher.web.lookup import Id, Number, Offset
from watcher.web.offered_rules import OfferedRules
from watcher.web.outline import outline
from watcher.web.screen import Viewing
from watcher.web.wording import headline, link

router = APIRouter()
View = Literal["inline", "side"]
_EDITS_A_SCREEN = 150
_OPENING_LINES = 40
_SMALL_DOCUMENT = 200_000  # bytes


@router.get("/changes/{event_id}")
def show_change(
    screen: Viewing, event_id: str, chosen: Filtered, view: View = "inline", offset: Offset = 0
) -> Response:
    watcher, entry = screen.watcher, lookup.entry(screen.browse, event_id)
    stored, page = lookup.page(screen.browse, entry.page_id)
    known = watcher.versions(page)
    old, new = versions_of(entry, known)
    # All the fields of a new item are shown, of which its edits are only the beginnings.
    edits = () if entry.type == "item.added" else _edits_of(screen.browse, entry)
    shown = _template_values(watcher, stored, page, edits, old, new, offset)
    if entry.type in ("page.added", "page.removed", "page.moved") and new:
        shown["opening"] = _opening(watcher, rules_for(stored.watch, page), page, new)
    if entry.row.item and (holding := old if entry.type == "item.removed" else new):
        shown["item"] = watcher.version(page, holding.number).blocks
    if entry.unread:
        screen.browse.set_unread(entry.number, False)
    described = {
        "entry": entry,
        "event": entry.event,
        "title": headline(entry),
        "more_edits": entry.row.more_edits,
        "versions": known,
        "kept": chosen.query,
        "has_next": chosen.next_unread(screen.browse, entry.number) is not None,
    }
    return screen.show("change.html", **shown, **described, view=view)


@router.post("/changes/{event_id}/unread")
def keep_unread(screen: Viewing, event_id: str, chosen: Filtered) -> Response:
    screen.browse.set_unread(lookup.entry(screen.browse, event_id).number, True)
    return screen.go(link("/", **chosen.query))


@router.get("/pages/{page_id}/compare")
def compare_versions(
    screen: Viewing,
    page_id: Id,
    old: Number = None,
    new: Number = None,
    view: View = "inline",
    whole: bool = False,
    offset: Offset = 0,
) -> Response:
    """From the earlier to the later, whichever is named first. With `whole`, no rule leaves text out."""
    stored, page = lookup.page(screen.browse, page_id)
    known = screen.watcher.versions(page)
    later = screen.watcher.version_info(page) if new is None else lookup.version(known, new)
    earlier = past.before(known, later) if old is None else lookup.version(known, old)
    earlier, later = sorted((earlier, later), key=known.index)
    # What was judged at the time says why it stayed quiet, which today's comparison may not.
    judged = screen.browse.edits(page.id, later.number) if old is None and not whole else ()
    edits = judged or _compared(screen.watcher, stored.watch, page.id, earlier, later, whole)
    shown = _template_values(screen.watcher, stored, page, edits, earlier, later, offset, whole=whole)
    unchanged = "No difference in the watched text" if shown["narrowing"] and not whole else "No difference"
    title = summarise(edits) if counted(edits) else "Nothing that counts has changed" if edits else unchanged
    described: dict[str, Any] = {
        "entry": None,
        "title": title,
        "more_edits": 0,
        "versions": known,
        "kept": {"old": old and earlier.number, "new": later.number, "whole": whole or None},
    }
    return screen.show("change.html", **shown, **described, view=view)


def versions_of(entry: Entry, known: Sequence[VersionInfo]) -> tuple[VersionInfo | None, VersionInfo | None]:
    """The versions before and after an entry, where they are stored."""
    by_number = {info.number: info for info in known}
    return by_number.get(entry.since or 0), by_number.get(entry.version or 0)


def sides_of(
    watcher: Watcher,
    stored: StoredWatch,
    page: Page,
    old: VersionInfo | None,
    new: VersionInfo | None,
    *,
    whole: bool = False,
) -> list[Version]:
    """Both versions as read, for the text around the edits; neither if one is heavy or unreadable."""
    if old and new and stored.watch.kind not in ("price", "spider"):
        with suppress(PageError, UsageError, DamagedError):
            if all(_is_light(watcher.browse, page, info) for info in (old, new)):
                return [watcher.version(page, info.number, whole=whole) for info in (old, new)]
    return []


@lru_cache(4)  # each screenful of a long comparison asks for it again
def _compared(
    watcher: Watcher, rules: Watch, page_id: int, old: VersionInfo, new: VersionInfo, whole: bool
) -> tuple[Edit, ...]:
    """The edits between two versions. `rules` is only a cache key, so that a new rule takes effect."""
    page = lookup.page(watcher.browse, page_id)[1]
    return watcher.full_diff(page, old.number, new.number, whole=whole).edits


def _is_light(browse: Browse, page: Page, info: VersionInfo) -> bool:
    """Whether reading it again for the text around its edits is quick."""
    snapshot = browse.snapshot(page.id, info.number)
    return snapshot is not None and not (is_heavy(snapshot) and len(snapshot.body) > _SMALL_DOCUMENT)


def _edits_of(browse: Browse, entry: Entry) -> Sequence[Edit]:
    """An entry's edits, with the ignored ones among them where its version has those."""
    alerted = entry.event.edits
    judged = browse.edits(entry.page_id, entry.version) if alerted and entry.version else ()
    counting = counted(judged)
    return judged if len(counting) <= MOST_EDITS and Counter(counting) == Counter(alerted) else alerted


def _template_values(
    watcher: Watcher,
    stored: StoredWatch,
    page: Page,
    edits: Sequence[Edit],
    old: VersionInfo | None,
    new: VersionInfo | None,
    offset: int,
    *,
    whole: bool = False,
) -> dict[str, Any]:
    """A screenful of the edits: first those of items, as cards, and then the others within their text."""
    sides = sides_of(watcher, stored, page, old, new, whole=whole) if edits else []
    is_item = page.role == "item"
    of_items = list(counted(tuple(edits))) if is_item else cards.in_card_order(edits)
    of_text = [] if is_item else [edit for edit in edits if not cards.is_of_item(edit)]
    placed, below = outline(of_text[: 2 * MOST_EDITS], *[side.blocks for side in sides] or [(), ()])
    end, total = offset + _EDITS_A_SCREEN, len(of_items) + len(placed)
    if is_item and of_items:
        title = (new and new.title) or page.key or ""
        shown_cards = [cards.item_card(title, page.url, of_items[offset:end])]
    else:
        shown_cards = cards.as_cards(of_items[offset:end], sides)
    ignored = [edit for edit in edits if edit.ignored]
    # A rule is about the watched text, so none is offered for the whole page.
    rule_for: Callable[[Edit], object] = (lambda _: None) if whole else OfferedRules(stored, page, sides)
    return {
        "opening": [],
        "item": (),
        "stored": stored,
        "page": page,
        "old": old,
        "new": new,
        "whole": whole,
        "narrowing": past.narrowing_rules(rules_for(stored.watch, page)),
        "rule_for": rule_for,
        "cards": shown_cards,
        "counts": cards.count_items(of_items),
        "placed": placed[max(0, offset - len(of_items)) : max(0, end - len(of_items))],
        "below": below if end >= total else [],
        "later": end if end < total else None,
        "left": len(edits) - len(ignored) - min(end, total),
        "ignored": ignored[:_EDITS_A_SCREEN],
        "ignored_count": len(ignored),
        "shots": [v for v in (old, new) if v and watcher.browse.has_screenshot(page.id, v.number)],
    }


def _opening(watcher: Watcher, watch: Watch, page: Page, info: VersionInfo) -> list[Line]:
    """How a page begins, without its menus."""
    with suppress(PageError, UsageError, DamagedError):
        if _is_light(watcher.browse, page, info):
            _, blocks = main_content(watcher.version(page, info.number), watch, watcher.settings)
            return plain_lines(blocks)[:_OPENING_LINES]
    return []
