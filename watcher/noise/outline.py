"""The large shape of an HTML page: its title, its main part, and where its prose stands."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from functools import cached_property
from itertools import accumulate, islice

from lxml.etree import _Element as Element

from watcher.diff.layout import Layout


class Outline(Layout):
    def span(self, index: int, element: Element) -> range:
        """All the blocks inside an element that holds this one. They are adjacent, so bisect for them."""
        known = self._spans.get(element)
        if known is None:
            start = bisect_left(range(index), True, key=lambda k: element in self.line(k))
            rest = range(index, len(self.blocks))
            stop = index + bisect_left(rest, True, key=lambda k: element not in self.line(k))
            known = self._spans[element] = range(start, stop)
        return known

    def size(self, blocks: range) -> int:
        return self._sizes[blocks.stop] - self._sizes[blocks.start]

    def unlinked(self, blocks: range) -> int:
        return self._unlinked[blocks.stop] - self._unlinked[blocks.start]

    def link_share(self, blocks: range) -> float:
        return 1 - self.unlinked(blocks) / max(1, self.size(blocks))

    @property
    def everything(self) -> range:
        return range(len(self.blocks))

    @cached_property
    def main(self) -> Element | None:
        """The element that the page itself calls its main part, if it holds text."""
        if self.version.tree is None:
            return None
        found = list(self.version.tree.iter("main")) or self.version.tree.xpath("//@role[.='main']/..")
        return next((each for each in found if any(text.strip() for text in each.itertext())), None)

    def in_main(self, index: int) -> bool:
        return any(each.tag == "main" or each.get("role") == "main" for each in self.line(index))

    def amid_content(self, index: int) -> bool:
        """In the main part or, where the page names none, below the title and in the title's own box."""
        if self.main is not None:
            return self.in_main(index)
        for title in self.titles[:3]:
            holder = next(islice(self.line(title), 1, None), None)
            if title < index and holder is not None and holder.tag != "body" and holder in self.line(index):
                return True
        return False

    @cached_property
    def titles(self) -> list[int]:
        """The blocks of the first-level headings."""
        return [
            index
            for index, block in enumerate(self.blocks)
            if block.kind == "heading" and any(each.tag == "h1" for each in self.line(index))
        ]

    @cached_property
    def classes(self) -> Counter[str]:
        """How many elements have each class."""
        elements = () if self.version.tree is None else self.version.tree.iter("*")
        return Counter(name for each in elements for name in each.get("class", "").split())

    @cached_property
    def _spans(self) -> dict[Element, range]:
        return {}

    @cached_property
    def _sizes(self) -> list[int]:
        return [0, *accumulate(len(block.text) for block in self.blocks)]

    @cached_property
    def _unlinked(self) -> list[int]:
        return [0, *accumulate(max(0, len(block.text) - block.linked) for block in self.blocks)]
