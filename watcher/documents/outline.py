"""Which blocks of a version belong together, and in which part of the page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from functools import cached_property, lru_cache
from itertools import accumulate, chain, islice

from lxml.etree import _Element as Element

from watcher.documents.regions import regions_of
from watcher.model.content import Version

_DEEPEST = 60  # ancestors whose names are read
_PARAGRAPH = 80  # characters
_NOWHERE = range(0)
_MAIN_ROLE = "descendant::*/@role[.='main']/.."  # "//@role" visits text too, and takes thrice the time
_LARGEST_GROUP = 14  # the most blocks in a card or an entry of a list


def shape(element: Element) -> tuple[object, str]:
    """What the entries of one list have in common."""
    return _shape(str(element.tag), element.get("class"))


@lru_cache(maxsize=2048)
def _shape(tag: object, classes: str | None) -> tuple[object, str]:
    first = (classes or "").strip().partition(" ")[0].rstrip("0123456789")
    return tag, "" if tag in ("li", "tr", "article") else first


class _Shapes(dict[Element, tuple[object, str]]):
    def __missing__(self, element: Element) -> tuple[object, str]:
        found = self[element] = _shape(str(element.tag), element.get("class"))
        return found


class Outline:
    """A version's blocks by their place in the page. It is lazy: most diffs touch few of thousands."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.blocks = version.blocks
        self.shapes = _Shapes()  # `shape`, remembered
        self._regions: dict[Element | None, dict[str, Element]] = {}
        self._ancestries: dict[Element, dict[Element, None]] = {}

    @cached_property
    def texts(self) -> Counter[str]:
        return Counter([block.text for block in self.blocks])

    @property
    def length(self) -> int:
        return self._sizes[-1]

    def lookalikes(self, other: Outline, index: int) -> list[int]:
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

    def ancestry(self, index: int) -> dict[Element, None]:
        """A block's element and its ancestors, innermost first, as an ordered set."""
        element = self.blocks[index].element
        if element is None:
            return {}
        if element not in self._ancestries:
            if len(self._ancestries) > 500:
                self._ancestries.clear()
            self._ancestries[element] = dict.fromkeys(chain([element], element.iterancestors()))
        return self._ancestries[element]

    def span(self, element: Element) -> range:
        """The blocks inside an element, which are adjacent."""
        return self.spans.get(element, _NOWHERE)

    @cached_property
    def spans(self) -> dict[Element, range]:
        """The span of each element that holds any block."""
        starts: dict[Element, int] = {}
        spans: dict[Element, range] = {}
        elements = [block.element for block in self.blocks]
        for index, element in enumerate(elements):
            while element is not None and element not in starts:
                starts[element] = index
                element = element.getparent()
        for stop, element in zip(range(len(elements), 0, -1), reversed(elements), strict=True):
            while element is not None and element not in spans:
                spans[element] = range(starts[element], stop)
                element = element.getparent()
        return {element: spans[element] for element in starts}

    def size(self, blocks: range) -> int:
        """In characters."""
        return self._sizes[blocks.stop] - self._sizes[blocks.start]

    def link_share(self, blocks: range) -> float:
        return (self._linked[blocks.stop] - self._linked[blocks.start]) / max(1, self.size(blocks))

    def side_score(self, element: Element) -> float:
        """How surely a box is beside the content: from 0 for a wrapper of it, whatever its name, to 1."""
        box = self.span(element)
        if self.main and box.start <= self.main.start and self.main.stop <= box.stop:
            return 0
        unlinked = [self.size(blocks) * (1 - self.link_share(blocks)) for blocks in (box, self.everything)]
        return 1 - min(self.size(box) / self.length, unlinked[0] / (unlinked[1] + 1) + 0.1)

    def prose(self, blocks: range) -> int:
        """The characters that stand in paragraphs."""
        return self._prose[blocks.stop] - self._prose[blocks.start]

    @property
    def everything(self) -> range:
        return range(len(self.blocks))

    @cached_property
    def main(self) -> range | None:
        """What the page itself calls its main part."""
        tree = self.version.tree if self.version.format == "html" else None
        found = [] if tree is None else list(tree.iter("main")) or tree.xpath(_MAIN_ROLE)
        return next(filter(None, map(self.span, found)), None)

    @cached_property
    def titles(self) -> list[int]:
        """The first blocks of the first-level headings."""
        headings = () if self.version.tree is None else self.version.tree.iter("h1")
        return [blocks.start for blocks in map(self.span, headings) if blocks]

    @cached_property
    def headings(self) -> dict[str, list[int]]:
        """The blocks that each heading's text stands in."""
        found: dict[str, list[int]] = {}
        for index, block in enumerate(self.blocks):
            if block.kind == "heading":
                found.setdefault(block.text, []).append(index)
        return found

    def regions(self, index: int) -> dict[str, Element]:
        """The innermost element of each region that a block stands in."""
        if (element := self.blocks[index].element) not in self._regions:
            outer_first = reversed(list(islice(self.ancestry(index), _DEEPEST)))
            self._regions[element] = {region: each for each in outer_first for region in regions_of(each)}
        return self._regions[element]

    @cached_property
    def _sizes(self) -> list[int]:
        return [0, *accumulate([len(block.text) for block in self.blocks])]

    @cached_property
    def _linked(self) -> list[int]:
        return [0, *accumulate(min(block.linked, len(block.text)) for block in self.blocks)]

    @cached_property
    def _prose(self) -> list[int]:
        lengths = ((len(block.text), block.linked) for block in self.blocks)
        return [
            0,
            *accumulate(size if size >= _PARAGRAPH and 2 * linked < size else 0 for size, linked in lengths),
        ]

    def group(self, index: int) -> range | None:
        """The block with its closest companions, if they are few."""
        for element in islice(self.ancestry(index), 12):
            if len(blocks := self.span(element)) > 1:
                return blocks if len(blocks) <= _LARGEST_GROUP else None
        return None
