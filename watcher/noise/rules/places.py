"""Names for places that hold when their neighbours come, go or move: none counts positions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import chain, islice

from lxml.etree import _Element as Element

from watcher.diff import sentences
from watcher.diff.locator import lasting_name, tag_of
from watcher.diff.records import KINDS
from watcher.documents.listing import Listing
from watcher.documents.text import normalise
from watcher.model.content import Block
from watcher.noise.rules.rule import QuietRule, Unit, opening

_DEPTH = 3  # elements that name a place
_DATA = ("json", "xml", "csv")


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    """A sentence, a link in a row of links, a block or an item."""

    text: str
    blocks: range
    at: str
    is_whole: bool  # its blocks hold nothing else


@dataclass(frozen=True, slots=True)
class Field:
    at: str
    name: str
    row: str
    under: str


class Places:
    """Serves one version."""

    def __init__(self, page: Listing) -> None:
        self.page = page
        self._pieces: dict[Unit, list[Piece]] = {}
        self._steps: dict[Element, str] = {}

    def of_block(self, index: int) -> str:
        block = self.page.blocks[index]
        if block.element is not None:
            return self.of_element(block.element)
        # Every other part of a path in data is a record's key.
        is_data = self.page.version.format in _DATA
        return " › ".join("".join(block.section).split(" › ")[::2]) if is_data else ""

    def of_element(self, element: Element) -> str:
        line = list(islice(chain([element], element.iterancestors()), _DEPTH))
        for each in line:
            if each not in self._steps:
                self._steps[each] = tag_of(each) + lasting_name(each)
        return " > ".join(self._steps[each] for each in reversed(line) if each.tag != "html")

    def of_entry(self, index: int) -> str:
        """The place of the list's entry that a block belongs to, or else its own."""
        card = self.page.card_at.get(index)
        parent = card and card.element is not None and card.element.getparent()
        return f"{self.of_element(parent)} > *" if isinstance(parent, Element) else self.of_block(index)

    def heading(self, index: int) -> str:
        section = self.page.blocks[index].section
        if self.page.version.format in ("feed", "calendar") or not section:
            return ""
        card = self.page.card_at.get(index)
        return card.heading if card else section[-1]

    def is_under(self, index: int, heading: str) -> bool:
        """A heading that has left the page rules nothing out."""
        is_gone = self.page.version.format not in _DATA and heading not in self.page.texts
        return not heading or is_gone or self.heading(index) == heading

    def field(self, index: int) -> Field | None:
        """A block as a field of an item, a row or a record."""
        block, card = self.page.blocks[index], self.page.card_at.get(index)
        if card is None:
            if block.kind not in KINDS or not (block.row or block.column):
                return None
            table = next((each for each in self.page.ancestry(index) if each.tag == "table"), None)
            at = self.of_block(index) if table is None else self.of_element(table)
            return Field(at, block.column or self._nth_cell(index), block.row or "", self.heading(index))
        if card.element is None or block.column:
            return Field(self.of_entry(index), block.column or "", card.title, self.heading(index))
        paths = [self._within(k, card.element) for k in card.blocks]
        own = paths[index - card.blocks.start]
        nth = paths[: index - card.blocks.start].count(own) + 1
        name = f"{nth} of {paths.count(own)}" if paths.count(own) > 1 else ""
        return Field(f"{self.of_entry(index)}{own}", name, card.title, self.heading(index))

    def in_rows(self, name: str) -> Iterator[int]:
        """The blocks of the items and rows of this name."""
        for index, block in enumerate(self.page.blocks):
            if name == (card.title if (card := self.page.card_at.get(index)) else block.row):
                yield index

    def pieces(self, unit: Unit) -> list[Piece]:
        if unit not in self._pieces:
            self._pieces[unit] = list(self._cut(unit))
        return self._pieces[unit]

    def around(self, unit: Unit, position: int) -> tuple[str, ...]:
        pieces = self.pieces(unit)
        near = range(position - 1, position + 2)
        return tuple(opening(pieces[n].text) if 0 <= n < len(pieces) else "" for n in near)

    def flags(self, piece: Piece) -> set[str]:
        """What marks it out besides its words: it stands in a notice, or links to a file."""
        found = {
            "notice": "notice" in self.page.regions(piece.blocks.start),
            "file": any(
                label in piece.text for k in piece.blocks for label, _ in self.page.blocks[k].documents
            ),
        }
        return set(filter(found.get, found))

    def has_link(self, index: int) -> bool:
        """Whether a block, or the list's entry that it belongs to, has a link."""
        page, card = self.page, self.page.card_at.get(index)
        entry = next((page.span(each) for each in page.ancestry(index) if each.tag == "li"), [index])
        return any(page.blocks[k].link or page.blocks[k].linked for k in (card.blocks if card else entry))

    def box_label(self, element: Element) -> str:
        first = self.page.span(element).start
        block = self.page.blocks[first]
        is_own_heading = block.kind == "heading" and first not in self.page.card_at
        return block.text if is_own_heading else self.heading(first)

    def boxes(self, at: str) -> list[Element]:
        return [element for element in self.page.spans if self.of_element(element) == at]

    def box(self, rule: QuietRule) -> range:
        """The blocks of a rule's box. None of them, if another box could be taken for it."""
        found = self.boxes(rule.at)
        if not (rule.alone and len(found) == 1):
            found = [element for element in found if self.box_label(element) == rule.under]
        return self.page.span(found[0]) if len(found) == 1 else range(0)

    def _cut(self, unit: Unit) -> Iterator[Piece]:
        for index, block in enumerate(self.page.blocks):
            if unit == "item" and (card := self.page.card_at.get(index)):
                if index == card.blocks.start:
                    yield Piece(self.page.text_of(card), card.blocks, self.of_entry(index), True)
                continue
            texts = _parts(block) if unit == "sentence" else [block.text]
            for text in texts:
                yield Piece(text, range(index, index + 1), self.of_block(index), len(texts) == 1)

    def _within(self, index: int, item: Element) -> str:
        line = list(self.page.ancestry(index))
        inner = line[: line.index(item)] if item in line else []
        return "".join(f" > {tag_of(each)}{lasting_name(each, ids=False)}" for each in inner[:2][::-1])

    def _nth_cell(self, index: int) -> str:
        blocks, start = self.page.blocks, index
        while start and blocks[start - 1].row == blocks[index].row and index - start < 100:
            start -= 1
        return f"cell {index - start + 1}"


def _parts(block: Block) -> list[str]:
    """Its sentences; or its links, where it is a row of them."""
    labels = [label for anchor in block.anchors if (label := normalise(anchor.words)) and label in block.text]
    if len(labels) > 1 and not any(map(str.isalnum, reduce(_without, labels, block.text))):
        return labels
    return [block.text] if block.kind in ("heading", "option", "code") else sentences.split(block.text)


def _without(text: str, label: str) -> str:
    return text.replace(label, "", 1)
