"""Lists that gain entries at one end and lose their oldest at the other."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from watcher.diff.change import Change
from watcher.diff.layout import Entry, Layout, shape
from watcher.diff.reasons import Reason
from watcher.diff.volatile import steady

_DATED = re.compile(r"\b(?:19|20|1[34])\d\d\b|\d{4}年|\d月\d|\b\d{1,2}[./-]\d{1,2}[./-]\d\d|\b\d\d?:\d\d\b")
_SENTENCE = re.compile(r"[^\d]{20}.*[.。]")  # its date is something it says, not when it was posted
_MOST = 2000  # changes; a page that was rewritten further than this did not just roll on


@dataclass(slots=True)
class _Turnover:
    gone: dict[Entry, list[Change]] = field(default_factory=dict)
    come: dict[Entry, list[Change]] = field(default_factory=dict)


def mark_rolled_off(changes: Sequence[Change], old: Layout, new: Layout) -> None:
    if new.version.format == "feed":
        _mark_feed(changes, old, new)
        return
    if len(changes) > _MOST or not {"added", "removed"} <= {change.op for change in changes}:
        return
    lists: defaultdict[Hashable, _Turnover] = defaultdict(_Turnover)
    for change in changes:
        if change.op == "removed" and (entry := whole_entry(old, change.old[0], new)):
            lists[_list_of(entry)].gone.setdefault(entry, []).append(change)
        elif change.op == "added" and (entry := whole_entry(new, change.new[0], old)):
            lists[_list_of(entry)].come.setdefault(entry, []).append(change)
    for turnover in lists.values():
        for entry in _oldest(turnover):
            if _is_news(old, entry):
                for change in turnover.gone[entry]:
                    change.reason = Reason.ROLLED_OFF


def whole_entry(layout: Layout, index: int, other: Layout) -> Entry | None:
    """The entry that holds a block, if the other version does not have that entry."""
    entry = layout.entry(index)
    if entry is None:
        return None
    blocks = layout.blocks[entry.blocks.start : entry.blocks.stop]
    longest = max(blocks, key=lambda block: (bool(block.link), len(block.text)))
    if longest.link and longest.link not in other.links:
        return entry
    return entry if longest.text not in other.texts and (not longest.link or len(entry.blocks) == 1) else None


def _mark_feed(changes: Sequence[Change], old: Layout, new: Layout) -> None:
    known = {(block.text, block.link) for block in old.blocks}
    for change in changes:
        if change.op == "removed":
            change.reason = Reason.ROLLED_OFF
        elif change.op == "added" and (change.after, new.blocks[change.new[0]].link) in known:
            change.reason = Reason.DUPLICATE  # some feeds give their entries new ids with every build


def _list_of(entry: Entry) -> Hashable:
    parent = entry.element.getparent()
    return shape(entry.element), parent is not None and (shape(parent), parent.get("id"))


def _oldest(turnover: _Turnover) -> list[Entry]:
    """The entries that left from one end, if entries came elsewhere; no more than came."""
    for backwards in (True, False):
        gone = _run_at_end(list(turnover.gone), backwards)
        replacements = _run_at_end(list(turnover.come), backwards)
        all_new = (
            len(replacements) > 2 and replacements == _run_at_end(list(turnover.come), not backwards)[::-1]
        )
        arrivals = len(turnover.come) - (0 if all_new else len(replacements))
        if gone and arrivals:
            return gone[:arrivals]
    return []


def _run_at_end(entries: list[Entry], last: bool) -> list[Entry]:
    """Those of the entries that have nothing but each other between them and that end of their list."""
    run: list[Entry] = []
    for entry in reversed(entries) if last else entries:
        siblings = entry.element.itersiblings(str(entry.element.tag), preceding=not last)
        twins = (other for other in siblings if shape(other) == shape(entry.element))
        beyond = next(
            (other for other in twins if other.find("th") is None or other.find("td") is not None), None
        )
        if beyond is (run[-1].element if run else None):
            run.append(entry)
    return run


def _is_news(layout: Layout, entry: Entry) -> bool:
    """Entries that age have a link or a date. A rule or an ingredient that goes is always told."""
    blocks = [layout.blocks[k] for k in entry.blocks]
    return any(
        (
            block.link
            and (3 * block.linked >= len(block.text) or (block.linked and block.text[-1] not in ".。"))
        )
        or (_DATED.search(block.text) and (block.link or not _SENTENCE.fullmatch(block.text)))
        or steady(block.text) != block.text
        for block in blocks
    )
