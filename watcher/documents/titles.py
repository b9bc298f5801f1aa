"""An item's title and link: what is marked up most like one, and is least like the other items' own."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from watcher.documents.cards import Box, stands_alone
from watcher.documents.outline import Outline
from watcher.documents.text import normalise
from watcher.model.content import Anchor

LONGEST = 300
_TITLE_NAME = re.compile(r"(?<!sub)(?<!sub[-_])(?:title|headline)|(?<![a-z])name", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d]")


class Name(NamedTuple):
    title: str
    link: str | None
    owns_link: bool  # the other items have other links


class Namer:
    """Finds the titles and links of the items of one kind."""

    def __init__(self, page: Outline) -> None:
        self._page = page
        self.boxes: list[Box] = []  # all of them are added before any is named

    def name(self, box: Box) -> Name:
        page, addresses, anchors = self._page, self._addresses, list(self._anchors(box))
        candidates: list[tuple[float, str, str | None]] = []
        linked: dict[int, str] = {}
        for index, anchor in anchors:
            block = page.blocks[index]
            if wrapped := page.span(anchor.element):
                linked |= dict.fromkeys(wrapped, anchor.address)
            elif (words := normalise(anchor.words)) and stands_alone(anchor, block):
                text, own = block.text if block.kind == "heading" else words, addresses[anchor.address] == 1
                # A link after other words, as in "by Ada", is seldom the title.
                marks = 15 + 20 * own - 15 * (not block.text.startswith(words) and len(box.blocks) > 1)
                candidates.append((self._weight(box, index, text) + marks, text, anchor.address))
        for index in box.blocks:
            text, address = page.blocks[index].text, linked.get(index)
            candidates.append((self._weight(box, index, text) + 35 * bool(address), text, address))
        _, title, link = max(candidates, key=lambda candidate: candidate[0])
        most = min(2, max(1, len(self.boxes) - 1))  # a list may show one item twice
        if link is None or addresses[link] > most:
            others = Counter(anchor.address for _, anchor in anchors)
            link = max(
                others, key=lambda each: (addresses[each] <= most, each == link, others[each]), default=None
            )
        if link and addresses[link] > max(2, len(self.boxes) / 2):  # such as "Log in to save"
            link = None
        return Name(title[:LONGEST], link, link is not None and addresses[link] <= most)

    def _weight(self, box: Box, index: int, text: str) -> float:
        block = self._page.blocks[index]
        names = " ".join(each.get("class", "") for each in islice(self._page.ancestry(index), 2))
        letters = sum(1 + (letter > "⺀") for letter in _LETTERS.findall(text[:80]))
        marks = 60 * (block.kind == "heading") + 45 * bool(_TITLE_NAME.search(names))
        repeats = self._texts[block.text]
        stock = (
            100 if repeats > max(2, len(self.boxes) / 2) or not letters else 40 * (repeats > 2 and not marks)
        )
        return min(letters, 40) + marks - stock - len(text) / 40 - (index - box.blocks.start) / 2

    @cached_property
    def _addresses(self) -> Counter[str]:
        return Counter(
            address for box in self.boxes for address in {each.address for _, each in self._anchors(box)}
        )

    @cached_property
    def _texts(self) -> Counter[str]:
        return Counter(self._page.blocks[index].text for box in self.boxes for index in box.blocks)

    def _anchors(self, box: Box) -> Iterator[tuple[int, Anchor]]:
        """A box's links with their blocks. A picture's is kept with the next block, even outside the box."""
        for index, block in enumerate(
            self._page.blocks[box.blocks.start : box.blocks.stop + 1], box.blocks.start
        ):
            for anchor in block.anchors:
                if (
                    index in box.blocks
                    if anchor.words
                    else box.element in (anchor.element, *islice(anchor.element.iterancestors(), 8))
                ):
                    yield min(index, box.blocks[-1]), anchor
