"""Which blocks of a version belong together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from lxml.etree import _Element as Element

from watcher.model.content import Version

_FLAT = 4  # the most blocks in an entry that has no box
CARD = 14  # the most blocks in a card or an entry of a list


@dataclass(frozen=True, slots=True)
class Entry:
    """One of a run of like elements: a list item, a card, a row."""

    element: Element
    blocks: range


def shape(element: Element) -> tuple[object, str]:
    """What the entries of one list have in common."""
    return element.tag, "" if element.tag in ("li", "tr", "article") else _first_class(element)


def _first_class(element: Element) -> str:
    return (element.get("class") or "").strip().partition(" ")[0].rstrip("0123456789")


class Layout:
    """Answers are worked out when asked for: most diffs touch a block or two of thousands."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.blocks = version.blocks
        self._lines: dict[Element, dict[Element, None]] = {}

    @cached_property
    def texts(self) -> Counter[str]:
        return Counter(block.text for block in self.blocks)

    @cached_property
    def links(self) -> set[str | None]:
        return {block.link for block in self.blocks}

    @cached_property
    def length(self) -> int:
        return sum(len(block.text) for block in self.blocks)

    def lookalikes(self, other: Layout, index: int) -> list[int]:
        """A few blocks here that read as that block of the other version, and have a like place."""
        if self.texts[other.blocks[index].text] < 2:
            return []
        return [k for place in other._places(index) for k in self._repeated.get(place, ())[:3]]

    @cached_property
    def _repeated(self) -> dict[Hashable, list[int]]:
        found: dict[Hashable, list[int]] = {}
        for index, block in enumerate(self.blocks):
            if self.texts[block.text] > 1:
                for place in self._places(index):
                    found.setdefault(place, []).append(index)
        return found

    def _places(self, index: int) -> list[Hashable]:
        block = self.blocks[index]
        above, below = (self.blocks[(index + step) % len(self.blocks)].text for step in (-1, 1))
        return [(block.text, block.section, block.link), (block.text, -1, above), (block.text, 1, below)]

    def line(self, index: int) -> dict[Element, None]:
        """A block's element and its ancestors, innermost first, as an ordered set."""
        element = self.blocks[index].element
        if element is None:
            return {}
        if element not in self._lines:
            if len(self._lines) > 500:
                self._lines.clear()
            self._lines[element] = dict.fromkeys(chain([element], element.iterancestors()))
        return self._lines[element]

    def within(self, index: int, element: Element, most: int = CARD) -> range | None:
        """The blocks inside an element that holds this block, unless there are more than `most`."""
        start, stop = index, index + 1
        while stop - start <= most:
            if start and element in self.line(start - 1):
                start -= 1
            elif stop < len(self.blocks) and element in self.line(stop):
                stop += 1
            else:
                return range(start, stop)
        return None

    def group(self, index: int) -> range | None:
        """The block with its closest companions, if they are few."""
        for element in islice(self.line(index), 12):
            blocks = self.within(index, element)
            if blocks is None or len(blocks) > 1:
                return blocks
        return None

    def entry(self, index: int) -> Entry | None:
        """The item, card or row that holds the block."""
        if flat := self._under_linked_heading(index):
            return flat
        found = None
        for element in islice(self.line(index), 12):
            blocks = self.within(index, element)
            if blocks is None or element.tag in ("main", "body"):
                break
            if element.tag in ("li", "tr"):
                return Entry(element, blocks)
            if found and len({self.blocks[i].link for i in blocks} - {None}) > 1:
                break
            if has_twin(element):
                found = Entry(element, blocks)
        return found

    def _under_linked_heading(self, index: int) -> Entry | None:
        """Some lists put no box around an entry: it runs from one linked heading to the next."""
        above = range(index, max(index - _FLAT, -1), -1)
        start = next((k for k in above if self.blocks[k].kind == "heading"), None)
        heading = None if start is None else self.blocks[start].element
        if start is None or heading is None or not self.blocks[start].link:
            return None
        near = chain(
            islice(heading.itersiblings(), _FLAT), islice(heading.itersiblings(preceding=True), _FLAT)
        )
        if all(other.tag != heading.tag for other in near):
            return None
        holder, stop = heading.getparent(), start + 1
        while stop < min(len(self.blocks), start + _FLAT) and self.blocks[stop].kind != "heading":
            if holder not in self.line(stop):
                break
            stop += 1
        return Entry(heading, range(start, stop)) if index < stop else None


def has_twin(element: Element) -> bool:
    near = chain(islice(element.itersiblings(), 3), islice(element.itersiblings(preceding=True), 3))
    return any(other.tag == element.tag and shape(other) == shape(element) for other in near)
