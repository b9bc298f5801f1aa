"""A change, or any two versions compared."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal

from fastapi import APIRouter
from starlette.responses import Response

from watcher.api import Watcher
from watcher.api.browse import Browse, Entry, Scope
from watcher.check.preview import preview
from watcher.check.reader_process import is_heavy
from watcher.config.settings import Settings
from watcher.diff.summary import summarise
from watcher.errors import DamagedError, PageError, UsageError
from watcher.history import past
from watcher.model.content import Version
from watcher.model.events import MOST_EDITS, Edit
from watcher.model.pages import Fetch, Page, VersionInfo
from watcher.model.watch import StoredWatch, Watch
from watcher.web import lookup
from watcher.web.lines import Line, as_lines
from watcher.web.lookup import Id, Number, Offset
from watcher.web.offered_rules import OfferedRules
from watcher.web.outline import outline
from watcher.web.screen import Viewing
from watcher.web.wording import headline

router = APIRouter()
View = Literal["inline", "side"]
_EDITS_A_SCREEN = 150
_OPENING_LINES = 40
_SMALL_DOCUMENT = 200_000  # bytes


@router.get("/changes/{event_id}")
def show_change(screen: Viewing, event_id: str, view: View = "inline", offset: Offset = 0) -> Response:
    entry = lookup.entry(screen.browse, event_id)
    stored, page = lookup.page(screen.browse, entry.page_id)
    known = screen.watcher.versions(page)
    old, new = ({info.number: info for info in known}.get(n or 0) for n in (entry.since, entry.version))
    shown = _laid_out(screen.watcher, stored, page, _edits_of(screen.browse, entry), old, new, offset)
    if entry.type == "page.added" and new:
        shown["opening"] = _opening(screen.browse, stored.watch, page, new, screen.settings)
    if entry.row.item and new:
        shown["item"] = screen.watcher.version(
            page, (old if entry.type == "item.removed" and old else new).number
        ).blocks
    waiting = screen.browse.entries(Scope(), 1, unread=True, before=entry.number)
    waiting = waiting or screen.browse.entries(Scope(), 1, unread=True, after=entry.number)
    if entry.unread:
        screen.browse.set_unread(entry.number, False)
    described = {
        "entry": entry,
        "title": headline(entry),
        "more_edits": entry.row.more_edits,
        "versions": known,
    }
    return screen.show("change.html", **shown, **described, view=view, next_unread=next(iter(waiting), None))


@router.post("/changes/{event_id}/unread")
def keep_unread(screen: Viewing, event_id: str) -> Response:
    screen.browse.set_unread(lookup.entry(screen.browse, event_id).number, True)
    return screen.go("/")


@router.get("/pages/{page_id}/compare")
def compare_versions(
    screen: Viewing,
    page_id: Id,
    old: Number = None,
    new: Number = None,
    view: View = "inline",
    offset: Offset = 0,
) -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    known = screen.watcher.versions(page)
    later = screen.watcher.version_info(page) if new is None else lookup.version(known, new)
    earlier = past.before(known, later) if old is None else lookup.version(known, old)
    # What was judged at the time says why it stayed quiet, which today's comparison may not.
    judged = screen.browse.edits(page.id, later.number) if old is None else ()
    edits = judged or _compared(screen.watcher, stored.watch, page.id, earlier, later)
    shown = _laid_out(screen.watcher, stored, page, edits, earlier, later, offset)
    counting = any(not edit.ignored for edit in edits)
    title = summarise(edits) if counting else "Nothing that counts has changed" if edits else "No difference"
    described: dict[str, Any] = {
        "entry": None,
        "title": title,
        "more_edits": 0,
        "versions": known,
        "chosen": old is not None,
    }
    return screen.show("change.html", **shown, **described, view=view, next_unread=None)


@lru_cache(4)  # each screenful of a long comparison asks for it again
def _compared(
    watcher: Watcher, rules: Watch, page_id: int, old: VersionInfo, new: VersionInfo
) -> Sequence[Edit]:
    return watcher.full_diff(lookup.page(watcher.browse, page_id)[1], old.number, new.number).edits


def _is_light(browse: Browse, page: Page, info: VersionInfo) -> bool:
    """Whether reading it again for the text around its edits is quick."""
    snapshot = browse.snapshot(page.id, info.number)
    return snapshot is not None and not (is_heavy(snapshot) and len(snapshot.body) > _SMALL_DOCUMENT)


def _edits_of(browse: Browse, entry: Entry) -> Sequence[Edit]:
    """The event's own, with the ignored ones among them where its version has those."""
    alerted = entry.event.edits
    judged = browse.edits(entry.page_id, entry.version) if alerted and entry.version else ()
    counting = [edit for edit in judged if not edit.ignored]
    return judged if len(counting) <= MOST_EDITS and Counter(counting) == Counter(alerted) else alerted


def _laid_out(
    watcher: Watcher,
    stored: StoredWatch,
    page: Page,
    edits: Sequence[Edit],
    old: VersionInfo | None,
    new: VersionInfo | None,
    offset: int,
) -> dict[str, Any]:
    watch = stored.watch
    sides: list[Version] = []
    if old and new and edits and watch.kind not in ("price", "spider"):
        with suppress(PageError, UsageError, DamagedError):  # the edits can do without the text around them
            if all(_is_light(watcher.browse, page, v) for v in (old, new)):
                sides = [watcher.version(page, v.number) for v in (old, new)]
    placed, below = outline(edits[: 2 * MOST_EDITS], *[side.blocks for side in sides] or [(), ()])
    rule_for = OfferedRules(stored, page, sides)
    end = offset + _EDITS_A_SCREEN
    ignored = [edit for edit in edits if edit.ignored]
    return {
        "opening": [],
        "item": (),
        "stored": stored,
        "page": page,
        "old": old,
        "new": new,
        "placed": [(each, rule_for(each.edit)) for each in placed[offset:end]],
        "below": below if placed and end >= len(placed) else [],
        "later": end if end < len(placed) else None,
        "left": sum(not edit.ignored for edit in edits) - min(end, len(placed)),
        "ignored": [(edit, rule_for(edit)) for edit in ignored[:_EDITS_A_SCREEN]],
        "ignored_count": len(ignored),
        "shots": [v for v in (old, new) if v and watcher.browse.has_screenshot(page.id, v.number)],
    }


def _opening(browse: Browse, watch: Watch, page: Page, info: VersionInfo, settings: Settings) -> list[Line]:
    """How a new page begins, without its menus."""
    snapshot = browse.snapshot(page.id, info.number)
    try:
        blocks = preview(watch, Fetch(snapshot=snapshot), settings).blocks
    except PageError:
        return []
    return [line for line in as_lines(blocks) if not line.quiet][:_OPENING_LINES]
