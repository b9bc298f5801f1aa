"""Judging an edit by its words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from watcher.diff.change import Change
from watcher.diff.layout import Layout
from watcher.diff.prose import squeezed
from watcher.diff.reasons import Reason
from watcher.diff.volatile import (
    has_clock_word,
    is_appointed,
    is_bare,
    is_counter_label,
    may_be_granted,
    steady,
    volatile,
    volatile_line,
)
from watcher.model.content import Block
from watcher.noise import wording

_NAME_BREAK = re.compile(r"[_@./]|(?<=[a-z])(?=[A-Z])")
_FIGURE = re.compile(r"[\d.,٬ ]{1,12}[kKmM万]?")
_EPOCH = re.compile(r"[12]\d{9}(?:\.?\d{1,6})?")
_SERVED_AT = re.compile("(?:meta )?(?:time ?stamp|now|(?:server|current) time|generated)", re.IGNORECASE)
_STAMPED = re.compile(r" (?:at|on)$", re.IGNORECASE)


def by_words(change: Change, old: Layout, new: Layout) -> Reason | None:
    if change.relinked or change.op == "moved":
        return None
    layout, index = (new, change.new[0]) if change.new else (old, change.old[0])
    block = layout.blocks[index]
    if change.before is None or change.after is None:
        if block.kind in ("cell", "field", "code", "option"):
            return None
        if (
            wording.FILLER.fullmatch(block.text)
            and block.kind != "heading"
            and (block.kind != "item" or block.linked)
        ):
            return Reason.WIDGET
        if _is_second_copy(layout, index, old if change.new else new):
            return Reason.DUPLICATE
        reason = volatile_line(change.before or change.after or "")
        # A time that leads somewhere names a build or a bulletin.
        return None if reason is Reason.CLOCK and block.linked else reason
    if block.kind not in ("field", "code") and _spelling(change.before, new) == _spelling(change.after, new):
        return Reason.SPACING
    if block.kind in ("cell", "field"):
        return _in_record(change.before, change.after, new, index)
    reason = volatile(change.before, change.after)
    if reason is Reason.CLOCK and index and _labels_time(new.blocks[index - 1], change.after):
        return None
    return (
        reason
        or _after_link(change.before, change.after, block)
        or _beside_label(change.before, change.after, new, index)
    )


def _after_link(before: str, after: str, block: Block) -> Reason | None:
    """What follows an entry's link is a line of its own, though only a space sets it apart."""
    start = after.rfind(" ", 0, block.linked + 2) + 1
    if not block.link or not start or after != block.text or before[:start] != after[:start]:
        return None
    return volatile(before[start:], after[start:])


def _is_second_copy(layout: Layout, index: int, other: Layout) -> bool:
    """Page builders write a text once for each width of screen."""
    block = layout.blocks[index]
    if block.kind == "item" or block.element is None or len(block.text) < 15 or block.text not in other.texts:
        return False
    near = layout.blocks[max(0, index - 1) : index + 2]
    return sum((each.text, each.link) == (block.text, block.link) for each in near) > 1


def _spelling(text: str, layout: Layout) -> str:
    if layout.version.format == "pdf":  # a word may be hyphenated at the end of any line
        text = re.sub(r"(?<=[^\W\d])- ?(?=[^\W\d])", "", text)
    return squeezed(text)


def _labels_time(above: Block, text: str) -> bool:
    """Whether a time is the value of the label above it, such as "Deadline"."""
    is_label = len(above.text) < 40 and above.text[-1] not in ".。"
    return is_label and is_appointed(above.text) and not has_clock_word(text)


def _in_record(before: str, after: str, layout: Layout, index: int) -> Reason | None:
    """A value in a table or a data file is data, unless it or its label says otherwise."""
    block = layout.blocks[index]
    label = _STAMPED.sub("", _NAME_BREAK.sub(" ", block.column or block.row or "").strip(" :："))
    if block.row is None and _SERVED_AT.fullmatch(label) and all(map(_EPOCH.fullmatch, (before, after))):
        return Reason.CLOCK
    reason = volatile(before, after)
    if reason in (Reason.RELATIVE_TIME, Reason.COPYRIGHT, Reason.TOKEN):
        return reason
    reason = volatile(f"{label}: {before}", f"{label}: {after}")
    if reason is Reason.CLOCK and any(each.documents for each in _row_of(layout, index)):
        return None  # all that shows of a file's new edition
    # Counts are a statistics table's content, but only metadata in a list of links or of a post's details.
    is_metadata = block.kind == "cell" and (block.link or not (block.column or may_be_granted(label)))
    return None if reason is Reason.COUNTER and not is_metadata else reason


def _row_of(layout: Layout, index: int) -> Sequence[Block]:
    entry = layout.entry(index)
    return layout.blocks[entry.blocks.start : entry.blocks.stop] if entry else ()


def _beside_label(before: str, after: str, layout: Layout, index: int) -> Reason | None:
    """A label and its value can be two blocks."""
    if len(after) > 40 or layout.blocks[index].element is None:
        return None
    group = layout.group(index)
    if group is None or len(group) != 2:
        return None
    label = layout.blocks[group.start + group.stop - 1 - index].text.rstrip(":： ")
    if len(label) > 30 or (is_counter_label(label) and not _FIGURE.fullmatch(after)):
        return None
    return volatile(f"{label}: {before}", f"{label}: {after}")


def is_bare_selection(change: Change, new: Layout, selected: set[object]) -> bool:
    """Whether a clock or counter is itself what the user selected, and not a part of something larger."""
    if not change.new:
        return False
    block = new.blocks[change.new[0]]
    if block.element is not None and block.element not in selected:
        # In a selected box, it takes other text for this to be a mere detail.
        holder = next((each for each in new.line(change.new[0]) if each in selected), None)
        company = None if holder is None else new.within(change.new[0], holder, 3)
        others = [new.blocks[k].text for k in company or () if k != change.new[0]]
        return company is not None and _alone(block.text) and sum(map(len, others)) < 30
    return _alone(block.text) and (block.kind != "field" or len(new.blocks) == 1 or block.column is None)


def _alone(text: str) -> bool:
    return is_bare(text) or (steady(text) == text and len(text) <= 40)
