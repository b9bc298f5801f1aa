"""Collects a page's text into blocks, and gives them their headings, labels and links."""

from __future__ import annotations

from dataclasses import dataclass
from urllib.parse import unquote

from lxml.etree import _Element as Element

from watcher.documents.html.addresses import Resolver, leads_to_document, without_tokens
from watcher.documents.html.items import HEADING_WEIGHT, MOST_BLOCKS, Link, item_link
from watcher.documents.html.tables import Cell, Row, label_cells
from watcher.documents.text import normalise
from watcher.model.content import Block, BlockKind

_LONGEST_HEADING = 200
_LONGEST_DEFINITION = 200


@dataclass(slots=True)
class _OpenLink:
    element: Element
    href: str
    first_piece: int
    first_block: int
    words: str = ""


class Builder:
    """The state of one walk through a page."""

    def __init__(self, resolver: Resolver) -> None:
        self.blocks: list[Block] = []
        self.pieces: list[str] = []  # the text of the block in hand
        self.links: list[Link] = []
        self.kind: BlockKind = "text"
        self.collapsed = 0  # how many closed panels the walk is inside
        self.outline: tuple[tuple[int, str], ...] = ()  # level and text of the headings in force
        self.tables: list[list[Row]] = []
        self._section: tuple[str, ...] = ()
        self._resolver = resolver
        self._link: _OpenLink | None = None
        self._linked = 0
        self._links_before = 0
        self._documents: list[tuple[str, str]] = []
        self._term: str | None = None

    def end_block(self, owner: Element) -> None:
        pieces = self.pieces
        raw = "".join(pieces)
        if link := self._link:
            words = "".join(pieces[link.first_piece :]).strip()
            self._linked += len(words)
            link.words, link.first_piece = link.words or words, 0
        pieces.clear()
        if self.kind == "code":
            for line in raw.splitlines():
                self._add_block(normalise(line), owner)
        elif self._documents or not raw.isspace():
            self._add_block(normalise(raw), owner)
        self._linked, self._links_before = 0, len(self.links)

    def _add_block(self, text: str, owner: Element) -> None:
        documents: tuple[tuple[str, str], ...] = ()
        if self._documents:
            documents, self._documents = tuple(self._documents), []
            text = text or documents[0][0]
        if not text:
            return
        linked = min(self._linked, len(text))
        links = self.links[self._links_before :] if 2 * linked >= len(text) else None
        link = max(links, key=lambda each: each.weight).address if links else None
        self.blocks.append(
            Block(
                text, self.kind, self._section, None, None, link, documents, owner, linked, self.collapsed > 0
            )
        )

    def start_link(self, element: Element) -> None:
        if (href := element.get("href")) is not None:
            self._link = _OpenLink(element, href.strip(), len(self.pieces), len(self.blocks))

    def end_link(self, element: Element) -> None:
        link = self._link
        if link is None or link.element is not element:
            return
        self._link = None
        words = "".join(self.pieces[link.first_piece :]).strip()
        self._linked += len(words)
        words = link.words or words
        if not link.href or link.href[0] == "#" or not (address := self._resolver.resolve(link.href)):
            return
        inside = self.blocks[link.first_block :]
        for block in inside:
            block.link = address
        is_title = self.kind == "heading" or (inside and any(block.kind == "heading" for block in inside))
        self.links.append(Link(address, len(words) + HEADING_WEIGHT * bool(is_title)))
        if leads_to_document(link.href, words):
            address = without_tokens(address)
            name = (
                normalise(words) or _picture_words(element) or normalise(unquote(address.rpartition("/")[2]))
            )
            if inside:
                inside[0].documents += ((name, address),)
            else:
                self._documents.append((name, address))
                self.pieces.append("")  # so that a link with no words still ends in a block

    def set_outline(self, outline: tuple[tuple[int, str], ...]) -> None:
        self.outline = outline
        self._section = tuple(text for _, text in outline)

    def end_heading(self, level: int, first_block: int) -> None:
        blocks = self.blocks[first_block:]
        if not blocks:
            return
        above = tuple(heading for heading in self.outline if heading[0] < level)
        self.set_outline(above)
        for block in blocks[:MOST_BLOCKS]:
            block.section = self._section
        for block in blocks[3:]:  # a heading that was never closed
            if block.kind == "heading":
                block.kind = "text"
        self.set_outline((*above, (level, blocks[0].text[:_LONGEST_HEADING])))

    def end_item(self, element: Element, first_block: int, first_link: int) -> None:
        if len(self.blocks) - first_block > MOST_BLOCKS:
            return
        blocks = self.blocks[first_block:]
        if any(not block.link for block in blocks) and (link := item_link(element, self.links[first_link:])):
            for block in blocks:
                block.link = block.link or link

    def end_cell(self, element: Element, first_block: int, *, is_header: bool) -> None:
        if not self.tables:
            return
        if first_block == len(self.blocks) and len(element):  # a tick or a cross, drawn as an icon
            self._add_block(_picture_words(element), element)
        self.tables[-1][-1].append(Cell(element, self.blocks[first_block:], is_header))

    def end_table(self, element: Element) -> None:
        label_cells(element, self.tables.pop())

    def end_term(self, first_block: int) -> None:
        blocks = self.blocks[first_block : first_block + 3]
        self._term = " ".join(block.text for block in blocks)[:_LONGEST_HEADING] or None
        self.end_definition(first_block)

    def end_definition(self, first_block: int) -> None:
        blocks = self.blocks[first_block : first_block + MOST_BLOCKS]
        for block in blocks:
            if block.row is None:
                block.row = self._term
        if len(blocks) == 1 and self._term and len(blocks[0].text) <= _LONGEST_DEFINITION:
            blocks[0].kind = "cell"


def _picture_words(element: Element) -> str:
    for each in element.iter("img", "svg", "i", "span", "a"):
        if words := normalise(each.get("alt") or each.get("aria-label") or each.get("title") or ""):
            return words
    return ""
