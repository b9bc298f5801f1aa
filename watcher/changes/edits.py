"""Judged changes become edits: one for each item, with its section, link and selector."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import groupby

from watcher.changes.change import Change
from watcher.changes.layout import Layout
from watcher.changes.records import LONG
from watcher.changes.rolling import whole_entry
from watcher.model.content import Block
from watcher.model.events import MOST_EDITS, Edit


def as_edits(changes: list[Change], old: Layout, new: Layout) -> tuple[Edit, ...]:
    thorough = len(changes) <= 2 * MOST_EDITS  # looking at the tree is slow, and only so many edits are shown
    placed = {True: 0, False: 0}
    edits = []
    for _, run in groupby(changes, lambda change: _item(change, old, new, thorough)):
        parts = list(run)
        for counts in (True, False):
            if alike := [change for change in parts if (change.reason is None) == counts]:
                placed[counts] += 1
                edits.append(_edit(_merged(alike, old, new), old, new, placed[counts] <= MOST_EDITS))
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
    if block.kind == "item":
        return change.op == "moved", bool(change.new), index
    return id(change)


def _merged(parts: list[Change], old: Layout, new: Layout) -> Change:
    first = parts[0]
    before, after = (
        " ".join(filter(None, texts)) for texts in zip(*((p.before, p.after) for p in parts), strict=True)
    )
    was = tuple(dict.fromkeys(index for part in parts for index in part.old))
    now = tuple(dict.fromkeys(index for part in parts for index in part.new))
    op = first.op if all(part.op == first.op for part in parts) else "changed"
    if op == "changed" and not first.relinked and not first.reason and len(was) == len(now) == 1:
        a, b = old.blocks[was[0]], new.blocks[now[0]]
        if a.kind == b.kind == "item" and max(len(a.text), len(b.text)) <= LONG:
            before, after = a.text, b.text
    return Change(
        op,
        before or None,
        after or None,
        was,
        now,
        first.position,
        reason=first.reason,
        matters=any(part.matters for part in parts),
    )


def _edit(change: Change, old: Layout, new: Layout, with_selector: bool) -> Edit:
    layout, indexes = (new, change.new) if change.new else (old, change.old)
    blocks = [layout.blocks[index] for index in indexes]
    selector = None
    if with_selector and blocks[0].element is not None:
        from watcher.documents.html.selectors import css_path

        selector = css_path(blocks[0].element)
    return Edit(
        change.op,
        _section(next((b for b in blocks if b.kind == "heading"), blocks[0]), layout, len(blocks) > 1),
        change.before,
        change.after,
        next((block.link for block in blocks if block.link), None),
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
