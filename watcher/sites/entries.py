"""A page seen as lists of entries, with a pager."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice

from lxml.etree import _Element as Element
from xxhash import xxh3_64_intdigest

from watcher.diff.layout import CARD, Layout, has_twin, shape
from watcher.diff.layout import Entry as Box
from watcher.diff.volatile import steady
from watcher.documents.links import Hyperlink, in_chrome
from watcher.model.content import Version
from watcher.sites.anchors import Anchor, anchored, wordless
from watcher.sites.paging import is_paging_word, tells_position
from watcher.sites.rhythm import repeating_groups

_TITLE_SHARE = 0.4  # of a block's text; a link with less is a remark in a sentence
_TITLE_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt"})
_NUMBER_OR_MARK = re.compile(r"[\W\d]*")
_FRACTION = re.compile(r"\d+ ?(?:/|of|von|sur|de) ?\d+")
_LONGEST_LINE = 120
_SHORTEST_RUN = 2
_LONGEST_TEASER = 4  # in blocks, with its link
_LONGEST_POST = 400
_STOCK = 3  # a text that stands so often on a page names no entry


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
        return shape(self.element), box, in_chrome(self.element)

    @property
    def is_item(self) -> bool:
        """Paragraphs and headings stand beside their like in any prose."""
        is_prose = self.element.tag in _TITLE_TAGS or (
            self.element.tag == "p" and not self.element.get("class")
        )
        return bool(self.targets) or not is_prose


def digest(text: str, owner: str = "") -> int:
    """It fits a signed 64-bit column, and outlasts "3 hours ago"."""
    return xxh3_64_intdigest((owner + steady(text)).encode()) >> 1


class Listing:
    """Its version has a block for each link where the page has a row of links in one."""

    def __init__(
        self, version: Version, links: Sequence[tuple[str, Hyperlink]], pager_urls: Collection[str]
    ) -> None:
        pieces = anchored(version.blocks, links)
        self._wordless = wordless(links)
        self.blocks = tuple(block for block, _ in pieces)
        self.anchors = [anchors for _, anchors in pieces]
        self.version = replace(version, blocks=self.blocks)
        self.texts = Counter(block.text for block in self.blocks)
        self._layout = Layout(self.version)
        self.pager = self._pager_blocks(pager_urls)

    @cached_property
    def entries(self) -> list[Entry]:
        """Every block but the pager's is in exactly one."""
        spans: list[tuple[range, Element]] = []
        for index, block in enumerate(self.blocks):
            if block.element is None or index in self.pager or (spans and index < spans[-1][0].stop):
                continue
            found = self._whole_post(index) or self._layout.entry(index)
            # A heading gets its teaser later, when the pager is out of the way.
            if found is None or found.element.tag in _TITLE_TAGS or self._holds_several(found.blocks):
                spans.append((range(index, index + 1), block.element))
                continue
            while spans and spans[-1][0].stop > found.blocks.start:
                spans.pop()
            spans.append((found.blocks, found.element))
        entries = self._with_teasers(self._with_leading_links([self._entry(*span) for span in spans]))
        return self._in_rhythm(list(self._under_plain_titles(list(entries))))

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
            if not in_chrome(entry.element) and not tells_position(entry.title)
        ]

    def share_of(self, entries: Sequence[Entry]) -> float:
        """How much of the content's text is in these entries."""

        def length(some: Sequence[Entry]) -> int:
            return sum(len(self.blocks[index].text) for entry in some for index in entry.blocks)

        return length(entries) / (length(self.content) or 1)

    @cached_property
    def digests(self) -> set[int]:
        """Of each text, both alone and as a part of its entry."""
        return {
            found
            for entry in self.content
            for index in entry.blocks
            for found in (digest(self.blocks[index].text), self._digest_within(entry, index))
        }

    def known_blocks(self, entry: Entry, known: Container[int]) -> list[int]:
        """Those that the entry had before. That another entry said "Cancelled" does not count."""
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

    def _entry(self, blocks: range, element: Element) -> Entry:
        is_card = any(self.blocks[index].link for index in blocks)
        named = [
            (self.blocks[index].kind == "heading", len(anchor.words), anchor.url)
            for index in blocks
            for anchor in (self.anchors[index] if is_card else self.titles(index))
        ]
        targets = dict.fromkeys(url for *_, url in sorted(named, reverse=True))
        if not targets and len(pictured := self._wordless.get(element, ())) == 1 and self._is_alone(blocks):
            targets = dict.fromkeys(pictured)
        return Entry(blocks, element, self._title(blocks), tuple(targets))

    def _title(self, blocks: range) -> str:
        texts = [self.blocks[index].text for index in blocks]
        own = [text for text in texts if self.texts[text] < _STOCK and not _NUMBER_OR_MARK.fullmatch(text)]
        return max(own or texts, key=len)

    def _is_alone(self, blocks: range) -> bool:
        """Whether these blocks are all that their element holds."""
        near = self.blocks[max(blocks.start - 1, 0) : blocks.stop + 1]
        return len(blocks) > 1 or [block.element for block in near].count(self.blocks[blocks[0]].element) == 1

    def _whole_post(self, index: int) -> Box | None:
        """The box that a linked heading opens, where a list shows its posts in full."""
        heading = self.blocks[index].element
        if heading is None or heading.tag not in _TITLE_TAGS or not self.titles(index):
            return None
        earlier = self._layout.line(index - _LONGEST_TEASER) if index >= _LONGEST_TEASER else ()
        for element in islice(heading.iterancestors(), 3):
            if element in earlier or element.tag in ("main", "body"):
                break
            blocks = self._layout.within(index, element, most=_LONGEST_POST)
            if blocks and len(blocks) > CARD:
                alike = [i for i in blocks if getattr(self.blocks[i].element, "tag", None) == heading.tag]
                is_post = sum(bool(self.titles(i)) for i in alike) == 1
                is_listed = element.tag in ("article", "li") or has_twin(element)
                return Box(element, blocks) if is_post and is_listed else None
        return None

    def _in_rhythm(self, entries: list[Entry]) -> list[Entry]:
        """Give each link the rows or lines that come with every link of its list."""
        beats = [(entry.list_key, bool(entry.targets)) for entry in entries]
        for group, linked in reversed(repeating_groups(beats, _LONGEST_TEASER)):
            joined = self._joined(entries[group[0]], entries[group[-1]])
            entries[group.start : group.stop] = [replace(entries[linked], blocks=joined.blocks)]
        return entries

    def _holds_several(self, blocks: range) -> bool:
        """Lines that only <br> keeps apart, each with its link, are entries by themselves."""
        lines = Counter(self.blocks[index].element for index in blocks if self.titles(index))
        return max(lines.values(), default=0) > 1 or not self.pager.isdisjoint(blocks)

    def _with_leading_links(self, entries: list[Entry]) -> list[Entry]:
        """In prose a short link is a remark. A run of lines that have one each is a list."""

        def urls(entry: Entry) -> tuple[str, ...]:
            return tuple(anchor.url for index in entry.blocks for anchor in self.anchors[index])

        def is_line(entry: Entry) -> bool:
            first = entry.blocks[0]
            opens = any(self.blocks[first].text.startswith(anchor.words) for anchor in self.anchors[first])
            return len(urls(entry)) == 1 and (opens or len(self.blocks[first].text) <= _LONGEST_LINE)

        found: list[Entry] = []
        for (_, linked), group in groupby(entries, lambda entry: (entry.list_key, is_line(entry))):
            run = list(group)
            is_list = linked and len(run) >= _SHORTEST_RUN
            found += [replace(entry, targets=urls(entry)) for entry in run] if is_list else run
        return found

    def _under_plain_titles(self, entries: list[Entry]) -> Iterator[Entry]:
        """Join a title or a date to the one link below it, where the next or last title has the same."""

        def span(index: int) -> int:
            if entries[index].element.tag not in _TITLE_TAGS or entries[index].targets:
                return 0
            for length, entry in enumerate(entries[index + 1 : index + 1 + _LONGEST_TEASER], 2):
                if entry.element.tag in _TITLE_TAGS:
                    break
                if entry.targets:
                    box = entries[index].element.getparent()
                    has_more = any(
                        after.targets
                        and after.element.tag not in _TITLE_TAGS
                        and box in [*after.element.iterancestors()]
                        for after in entries[index + length : index + length + 1]
                    )
                    return 0 if has_more else length
            return 0

        index, last = 0, 0
        while index < len(entries):
            length = span(index)
            follows = length and index + length < len(entries) and span(index + length) == length
            last = length if follows or length == last else 0
            entry, end = entries[index], index + (last or 1)
            if last:
                entry = replace(self._joined(entry, entries[end - 1]), targets=entries[end - 1].targets)
            yield entry
            index = end

    def _joined(self, first: Entry, last: Entry) -> Entry:
        blocks = range(first.blocks.start, last.blocks.stop)
        return replace(first, blocks=blocks, title=self._title(blocks))

    def _with_teasers(self, entries: list[Entry]) -> Iterator[Entry]:
        """Give a linked heading the paragraphs after it, where no box holds them together."""

        def is_title(entry: Entry) -> bool:
            return entry.element.tag in _TITLE_TAGS and bool(entry.targets)

        index, usual = 0, 1
        while index < len(entries):
            entry, end = entries[index], index + 1
            if is_title(entry):
                parent = entry.element.getparent()
                for other in islice(entries, end, end + CARD):
                    if other.element.tag in _TITLE_TAGS or parent not in [*other.element.iterancestors()]:
                        break
                    end += 1
                if end < len(entries) and is_title(entries[end]):
                    usual = end - index - 1
                else:  # what follows the last entry is the page's own text
                    end = min(end, index + 1 + usual)
                entry = self._joined(entry, entries[end - 1])
            yield entry
            index = end

    def _pager_blocks(self, urls: Collection[str]) -> set[int]:
        def turns(index: int) -> bool:
            return any(anchor.url in urls for anchor in self.titles(index))

        def fits(index: int) -> bool:
            text = self.blocks[index].text
            return (
                turns(index)
                or is_paging_word(text)
                or tells_position(text)
                or bool(_NUMBER_OR_MARK.fullmatch(text))
            )

        found: set[int] = set()
        for index in range(len(self.blocks)) if urls else ():
            if index in found or not (
                any(anchor.url in urls for anchor in self.anchors[index]) and fits(index)
            ):
                continue
            found.add(index)
            for element in islice(self._layout.line(index), 5):
                around = self._layout.within(index, element, most=200)
                if around is None or not all(map(fits, around)):
                    break
                found.update(around)
        beside = {i + step for i in found for step in (-1, 1) if 0 <= i + step < len(self.blocks)}
        return found | {index for index in beside if _FRACTION.fullmatch(self.blocks[index].text)}
