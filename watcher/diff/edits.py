"""Judged changes become edits: one for each item, with its section, link and selector."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import replace
from itertools import groupby

from watcher.diff.change import Change
from watcher.diff.layout import Layout
from watcher.diff.locator import Locator
from watcher.diff.records import LONG
from watcher.diff.rolling import whole_entry
from watcher.model.content import Block
from watcher.model.events import MOST_EDITS, Edit

_PLAIN_PATH = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*", re.ASCII)


def as_edits(changes: list[Change], old: Layout, new: Layout) -> tuple[Edit, ...]:
    thorough = len(changes) <= 2 * MOST_EDITS  # looking at the tree is slow, and only so many edits are shown
    locators = {old: Locator(), new: Locator()}
    made = {True: 0, False: 0}
    edits = []
    for _, run in groupby(changes, lambda change: _item(change, old, new, thorough)):
        parts = list(run)
        for counts in (True, False):
            if alike := [change for change in parts if (change.reason is None) == counts]:
                made[counts] += 1
                change = _merged(alike)
                layout = new if change.new else old
                edits.append(_edit(change, layout, locators[layout] if made[counts] <= MOST_EDITS else None))
    return tuple(edits)


def _item(change: Change, old: Layout, new: Layout, thorough: bool) -> Hashable:
    """Equal for the changes that make one edit."""
    layout, other, index = (new, old, change.new[0]) if change.new else (old, new, change.old[0])
    block = layout.blocks[index]
    if change.relinked or block.kind in ("cell", "field"):
        return id(change)
    if thorough and change.op in ("added", "removed") and block.link:
        entry = whole_entry(layout, index, other)
        if entry and sum(len(layout.blocks[k].text) for k in entry.blocks) <= 3 * LONG:
            return entry
    if block.kind == "item" and len(block.text) <= 10 * LONG:
        return change.op == "moved", bool(change.new), index
    return id(change)


def _merged(parts: list[Change]) -> Change:
    change = parts[0]
    if len(parts) > 1:
        change = replace(
            change,
            op=change.op if all(part.op == change.op for part in parts) else "changed",
            before=" ".join(part.before for part in parts if part.before) or None,
            after=" ".join(part.after for part in parts if part.after) or None,
            old=tuple(dict.fromkeys(index for part in parts for index in part.old)),
            new=tuple(dict.fromkeys(index for part in parts for index in part.new)),
            matters=any(part.matters for part in parts),
        )
    return change


def _edit(change: Change, layout: Layout, locator: Locator | None) -> Edit:
    blocks = [layout.blocks[index] for index in change.new or change.old]
    link = next((block.link for block in blocks if block.link), None)
    place = blocks[0].element if change.box is None else change.box
    if change.box is None and place is not None and len(blocks) > 1:
        around_last = layout.line((change.new or change.old)[-1])
        place = next((each for each in (place, *place.iterancestors()) if each in around_last), place)
    selector = locator.selector(place, whole_list=bool(link)) if locator and place is not None else None
    if layout.version.format == "json" and len(blocks) == 1 and _PLAIN_PATH.fullmatch(blocks[0].column or ""):
        selector = f"$..{blocks[0].column}"
    return Edit(
        change.op,
        _section(next((b for b in blocks if b.kind == "heading"), blocks[0]), layout, len(blocks) > 1),
        change.before,
        change.after,
        link,
        change.reason.value if change.reason else None,
        selector,
        change.matters,
    )


def _section(block: Block, layout: Layout, whole_row: bool) -> str | None:
    """Such as "Plans › Team, Monthly price"."""
    headings = block.section
    if layout.version.format == "html":
        # The page's title stands above everything, so it says where only when nothing else does.
        headings = headings[1:][-2:] or headings
    labels = [] if layout.version.format == "feed" else [block.row, None if whole_row else block.column]
    cell = ", ".join(label[:200] for label in labels if label)
    return " › ".join(part for part in (*(heading[:200] for heading in headings), cell) if part) or None
