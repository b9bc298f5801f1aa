"""A difference between two versions, with the blocks that it is in. Once judged, it becomes an edit."""

from __future__ import annotations

from dataclasses import dataclass

from lxml.etree import _Element as Element

from watcher.diff.reasons import Reason
from watcher.documents.listing import Card
from watcher.model.events import Op

Documents = tuple[tuple[str, str], ...]


@dataclass(slots=True)
class Change:
    op: Op
    before: str | None
    after: str | None
    old: tuple[int, ...]  # indexes of the blocks that held `before`
    new: tuple[int, ...]  # and of those that hold `after`
    position: float  # its place in page order, as an index into the new blocks
    relinked: bool = False  # the words stayed, and their file is another
    reason: Reason | None = None
    box: Element | None = None  # the menu, banner or the like that is the reason
    matters: bool = False
    card: Card | None = None  # the item that came or went, or whose field this is
    whole: bool = False  # an item, a row or a record as a whole
    noise: float | None = None  # the judge's probability


def relinked(old: Documents, new: Documents, at_old: int, at_new: int) -> list[Change]:
    """The links of one piece of text that kept their words and lead to other files."""
    if old == new:
        return []
    in_old, in_new = set(old), set(new)
    come: dict[str, list[str]] = {}
    for words, address in reversed(new):
        if (words, address) not in in_old:
            come.setdefault(words, []).append(address)
    return [
        _link_change(((words, address),), ((words, come[words].pop()),), words, at_old, at_new)
        for words, address in old
        if (words, address) not in in_new and come.get(words)
    ]


def differing(
    before: str, after: str, old: Documents, new: Documents, at_old: int, at_new: int
) -> list[Change]:
    """What differs between two texts that stand for each other, and between their links to files."""
    links = relinked(old, new, at_old, at_new)
    if before != after:
        return [Change("changed", before, after, (at_old,), (at_new,), at_new), *links]
    if not links and set(old) != set(new):
        return [_link_change(old, new, before, at_old, at_new)]
    return links


def _link_change(old: Documents, new: Documents, words: str, at_old: int, at_new: int) -> Change:
    before, after = (" ".join([words, *(f"({url})" for _, url in side)]).strip() for side in (old, new))
    return Change("changed", before, after, (at_old,), (at_new,), at_new, relinked=True)
