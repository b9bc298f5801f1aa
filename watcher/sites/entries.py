"""A page seen as lists of entries, with a pager."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from lxml.etree import _Element as Element
from xxhash import xxh3_64_intdigest

from watcher.documents.cards import Box, find_boxes
from watcher.documents.links import Hyperlink
from watcher.documents.outline import Outline, shape
from watcher.documents.regions import in_boilerplate
from watcher.model.content import Block, Version
from watcher.sites.anchors import Anchor, anchored, picture_links
from watcher.sites.wording import FRACTION, is_paging_word, states_position
from watcher.words.senses import steady

_TITLE_SHARE = 0.4  # of a block's text; a link with less is a remark in a sentence
_TITLE_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt"})
_NUMBER_OR_MARK = re.compile(r"[\W\d]*")
_COMMON_COUNT = 3  # a text that stands so often on a page names no entry


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    blocks: range
    element: Element
    title: str  # its longest text, but for one that every entry has
    targets: tuple[str, ...]  # the pages that it stands for, the main one first

    @property
    def digest(self) -> int:
        return digest(self.title)

    @property
    def list_key(self) -> Hashable:
        parent = self.element.getparent()
        box = parent is not None and (shape(parent), parent.get("id"))
        return shape(self.element), box, in_boilerplate(self.element)

    @property
    def is_item(self) -> bool:
        """Whether it has a link, or is other than a plain paragraph or heading, which any prose has."""
        is_prose = self.element.tag in _TITLE_TAGS or (
            self.element.tag == "p" and not self.element.get("class")
        )
        return bool(self.targets) or not is_prose


def digest(text: str, owner: str = "") -> int:
    """A 63-bit digest of a text, which an age such as "3 hours ago" does not change."""
    return xxh3_64_intdigest((owner + steady(text)).encode()) >> 1


class ListPage:
    """A page's entries, lists and pager. A row of links is split into a block for each."""

    def __init__(
        self, version: Version, links: Sequence[tuple[str, Hyperlink]], pager_urls: Collection[str]
    ) -> None:
        pieces = anchored(Outline(version), links)
        self._picture_links = picture_links(links)
        self.blocks = tuple(block for block, _ in pieces)
        self.anchors = [anchors for _, anchors in pieces]
        self.version = replace(version, blocks=self.blocks)
        self.texts = Counter(block.text for block in self.blocks)
        self._outline = Outline(self.version)
        self.pager = self._pager_blocks(pager_urls)

    @cached_property
    def entries(self) -> list[Entry]:
        """The page's items, and each block outside them by itself. The pager is in none."""
        # A pager's link may be marked up like the entries' own.
        blocks = tuple(
            Block(block.text) if index in self.pager else block for index, block in enumerate(self.blocks)
        )
        found = find_boxes(Outline(replace(self.version, blocks=blocks)))
        boxes = {box.blocks.start: box for box in found if self.pager.isdisjoint(box.blocks)}
        entries: list[Entry] = []
        for index, block in enumerate(self.blocks):
            if block.element is None or index in self.pager or (entries and index in entries[-1].blocks):
                continue
            box = boxes.get(index)
            entries.append(self._entry(box or Box(block.element, range(index, index + 1)), is_item=bool(box)))
        return entries

    @cached_property
    def lists(self) -> dict[Hashable, list[Entry]]:
        """The entries by their markup."""
        lists = defaultdict(list)
        for entry in self.entries:
            lists[entry.list_key].append(entry)
        for entries in lists.values():
            first = entries[0]
            is_unlinked = len(entries) > 1 and entries[1].targets and not first.targets
            if first.element.tag == "tr" and (is_unlinked or first.element.find("td") is None):
                del entries[0]  # a table's header
        return lists

    @cached_property
    def content(self) -> list[Entry]:
        """The entries outside menus, sidebars and footers."""
        return [
            entry
            for entry in self.entries
            if not in_boilerplate(entry.element) and not states_position(entry.title)
        ]

    def share_of(self, entries: Sequence[Entry]) -> float:
        """How much of the content's text is in these entries."""

        def length(some: Sequence[Entry]) -> int:
            return sum(len(self.blocks[index].text) for entry in some for index in entry.blocks)

        return length(entries) / (length(self.content) or 1)

    @cached_property
    def digests(self) -> set[int]:
        """The digest of each text, both alone and as a part of its entry."""
        return {
            found
            for entry in self.content
            for index in entry.blocks
            for found in (digest(self.blocks[index].text), self._digest_within(entry, index))
        }

    def known_blocks(self, entry: Entry, known: Container[int]) -> list[int]:
        """The blocks that the entry had before. That another entry said "Cancelled" does not count."""
        within = [index for index in entry.blocks if self._digest_within(entry, index) in known]
        return within or [index for index in entry.blocks if digest(self.blocks[index].text) in known]

    def _digest_within(self, entry: Entry, index: int) -> int:
        owner = entry.targets[0] if entry.targets else steady(entry.title)
        return digest(self.blocks[index].text, owner if len(entry.blocks) > 1 else "")

    def texts_of(self, entry: Entry) -> set[str]:
        return {self.blocks[index].text for index in entry.blocks}

    def titles(self, index: int) -> list[Anchor]:
        """The links that a block is mostly made of."""
        least = _TITLE_SHARE * len(self.blocks[index].text)
        return [anchor for anchor in self.anchors[index] if len(anchor.words) >= least]

    def _entry(self, box: Box, *, is_item: bool) -> Entry:
        named = [
            (self.blocks[index].kind == "heading", len(anchor.words), anchor.url)
            for index in box.blocks
            for anchor in (self.anchors[index] if is_item else self.titles(index))
        ]
        targets = dict.fromkeys(url for *_, url in sorted(named, reverse=True))
        if not targets and len(pictured := self._picture_links.get(box.element, ())) == 1 and is_item:
            targets = dict.fromkeys(pictured)
        return Entry(box.blocks, box.element, self._title(box.blocks), tuple(targets))

    def _title(self, blocks: range) -> str:
        texts = [self.blocks[index].text for index in blocks]
        own = [
            text for text in texts if self.texts[text] < _COMMON_COUNT and not _NUMBER_OR_MARK.fullmatch(text)
        ]
        return max(own or texts, key=len)

    def _pager_blocks(self, urls: Collection[str]) -> set[int]:
        def turns(index: int) -> bool:
            return any(anchor.url in urls for anchor in self.titles(index))

        def fits(index: int) -> bool:
            text = self.blocks[index].text
            return (
                turns(index)
                or is_paging_word(text)
                or states_position(text)
                or bool(_NUMBER_OR_MARK.fullmatch(text))
            )

        found: set[int] = set()
        for index in range(len(self.blocks)) if urls else ():
            if index in found or not (
                any(anchor.url in urls for anchor in self.anchors[index]) and fits(index)
            ):
                continue
            found.add(index)
            for element in islice(self._outline.ancestry(index), 5):
                around = self._outline.span(element)
                if len(around) > 200 or not all(map(fits, around)):
                    break
                found.update(around)
        beside = {i + step for i in found for step in (-1, 1) if 0 <= i + step < len(self.blocks)}
        return found | {index for index in beside if FRACTION.fullmatch(self.blocks[index].text)}
