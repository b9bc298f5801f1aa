"""Edits laid into the text around them: a few words on each side, and the rest folded."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from watcher.diff.align import differences
from watcher.model.content import Block
from watcher.model.events import Edit
from watcher.web.lines import Line, plain_lines

_NEARBY = 160  # characters of an edit's own paragraph on each side of it
_SOUGHT = 80  # characters by which a text is found


@dataclass(slots=True)
class Placed:
    edit: Edit
    above: list[Line] = field(default_factory=list)  # unchanged, since the edit before
    lead: str = ""
    trail: str = ""
    starts_inside: bool = False  # its paragraph begins in the lines above
    ends_inside: bool = False


class _Text:
    """A version as one string, with a space after each block."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.whole = "".join(f"{block.text} " for block in blocks)
        self.starts = [0, *accumulate(len(block.text) + 1 for block in blocks)]

    def find(self, text: str, within: range, past: int) -> int:
        return self.whole.find(text[:_SOUGHT], max(past, self.starts[within.start]), self.starts[within.stop])

    def index_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def is_inside(self, offset: int) -> bool:
        index = self.index_at(offset)
        return self.starts[index] < offset < self.starts[index + 1] - 1 if offset < len(self.whole) else False

    def between(self, start: int, end: int) -> list[Block]:
        pieces = (
            (self.blocks[k], self.whole[max(start, self.starts[k]) : min(end, self.starts[k + 1])].strip())
            for k in range(self.index_at(start), min(self.index_at(end) + 1, len(self.blocks)))
        )
        return [block if text == block.text else replace(block, text=text) for block, text in pieces if text]


def outline(
    edits: Sequence[Edit], old: Sequence[Block], new: Sequence[Block]
) -> tuple[list[Placed], list[Line]]:
    """The edits that count, and the unchanged lines below the last. Without blocks there is no context."""
    text = _Text(new)
    placed: list[Placed] = []
    unchanged: list[Block] = []
    done, last = 0, None
    for edit, start, end in [*_spans(edits, _Text(old), text), (None, len(text.whole), len(text.whole))]:
        if last and (shown := _trail(text, done, start)):
            last.trail, done = shown, done + len(shown)
            last.ends_inside = text.is_inside(done)
        last = Placed(edit) if edit and not edit.ignored else None
        if last:
            last.lead = _lead(text, done, start)
            last.starts_inside = bool(last.lead) and text.is_inside(start - len(last.lead))
        unchanged += text.between(done, start - len(last.lead) if last else start)
        if last:
            last.above, unchanged = plain_lines(unchanged), []
            placed.append(last)
        done = end
    return placed, plain_lines(unchanged)


def _spans(edits: Sequence[Edit], old: _Text, new: _Text) -> list[tuple[Edit, int, int]]:
    """Each edit's place in the new text. One that is not found there stands right after the one before."""
    hunks = differences([block.text for block in old.blocks], [block.text for block in new.blocks])
    spans, first, done = [], 0, 0
    for edit in edits:
        start = end = done
        for number in range(first, len(hunks)):
            gone, come = hunks[number]
            if edit.after and (found := new.find(edit.after, come, done)) >= 0:
                start, end = found, min(found + len(edit.after), new.starts[come.stop])
            elif not edit.after and (found := old.find(edit.before or "", gone, 0)) >= 0:
                start = end = max(done, _where_it_stood(found, gone, come, old, new))
            else:
                continue
            first = number
            break
        spans.append((edit, start, end))
        done = end
    return spans


def _where_it_stood(offset: int, gone: range, come: range, old: _Text, new: _Text) -> int:
    """Where removed text was, as an offset in the new text: after the words that preceded it."""
    before = old.whole[max(old.starts[gone.start], offset - _SOUGHT // 2) : offset]
    found = new.find(before, come, 0)
    return found + len(before) if found >= 0 else new.starts[come.start]


def _lead(text: _Text, done: int, start: int) -> str:
    words = text.whole[max(done, text.starts[text.index_at(start)]) : start]
    return words if len(words) <= _NEARBY else words[-_NEARBY:].partition(" ")[2]


def _trail(text: _Text, end: int, following: int) -> str:
    index = text.index_at(end)
    if end == text.starts[index]:  # a whole block was removed here
        return ""
    words = text.whole[end : min(following, text.starts[index + 1])]
    return words if len(words) <= _NEARBY else words[:_NEARBY].rpartition(" ")[0]
