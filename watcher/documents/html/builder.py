"""Collects a page's text into blocks, and gives them their headings, labels and links."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from urllib.parse import unquote

from lxml.etree import _Element as Element

from watcher.documents.html.addresses import leads_to_document, shows_document, without_tokens
from watcher.documents.html.items import HEADING_WEIGHT, MOST_BLOCKS, Link, item_link
from watcher.documents.html.reveal import STRUCK, join_struck
from watcher.documents.html.tables import Cell, Row, label_cells
from watcher.documents.text import normalise
from watcher.model.content import Anchor, Block, BlockKind
from watcher.urls import resolve

_LONGEST_HEADING = 200
_LONGEST_DEFINITION = 200
_MOST_ITEM_LINKS = 1000
_MOST_OPEN_LINKS = 40  # links that were never closed nest, and each would go over all the blocks after it
_MOST_PIECES = 200
_LONGEST_CLAUSE = 200  # blocks
_NO_LINK: Link = (0, "")


Headings = tuple[tuple[int, str], ...]  # the level and text of the headings in force


@dataclass(slots=True)
class OpenLink:
    href: str
    first_piece: int
    first_block: int
    words: str = ""


@lru_cache(maxsize=1)
def _resolver(base: str) -> Callable[[str], str | None]:
    """A cached `resolve`, since a page repeats its links, and its last version has most of them too."""
    return lru_cache(maxsize=4096)(partial(resolve, base))


class Builder:
    """The state of one walk through a page."""

    def __init__(self, base: str) -> None:
        self.blocks: list[Block] = []
        self.pieces: list[str] = []  # the text of the block in hand
        self.links: list[Link] = []
        self.kind: BlockKind = "text"
        self.outline: Headings = ()
        self.tables: list[list[Row]] = []
        self._section: tuple[str, ...] = ()
        self._resolve = _resolver(base)
        self._open_link: OpenLink | None = None
        self._open_links = 0
        self._term: str | None = None
        # Of the block in hand:
        self._linked = 0
        self._longest_link = _NO_LINK
        self._documents: list[tuple[str, str]] = []
        self._anchors: list[Anchor] = []

    def end_block(self, owner: Element) -> None:
        pieces, linked, documents = self.pieces, self._linked, tuple(self._documents)
        raw = "".join(pieces)
        if link := self._open_link:
            words = "".join(pieces[link.first_piece :]).strip()
            linked += len(words)
            link.words, link.first_piece = link.words or words, 0
        pieces.clear()
        if self.kind == "code":
            *lines, raw = raw.rstrip().splitlines() or [""]
            for line in filter(None, map(_indented, lines)):
                self.blocks.append(Block(line, "code", self._section, element=owner))
        elif STRUCK in raw:
            raw = join_struck(" ".join(raw.split()))
        if text := (_indented if self.kind == "code" else normalise)(raw) or (documents and documents[0][0]):
            address = self._longest_link[1] if 2 * linked >= len(text) else ""
            self.blocks.append(
                Block(text, self.kind, self._section, None, None, address or None, documents, owner, linked)
            )
            if self._anchors:
                self.blocks[-1].anchors = tuple(self._anchors)
                self._anchors.clear()
        self._linked, self._longest_link = 0, _NO_LINK
        self._documents.clear()

    def next_block(self, owner: Element) -> int:
        """End the block in hand. Returns the number of the next."""
        if self.pieces:
            self.end_block(owner)
        return len(self.blocks)

    def add_break(self, owner: Element) -> None:
        if self.kind in ("heading", "code"):
            self.pieces.append(" " if self.kind == "heading" else "\n")
        elif self.pieces:
            self.end_block(owner)

    def add_input(self, element: Element) -> None:
        """Add a button's words, or the value of a field that cannot be edited."""
        kind = element.get("type", "text").lower()
        is_fixed = element.get("readonly") is not None or element.get("disabled") is not None
        if kind in ("submit", "button") or (is_fixed and kind in ("text", "number")):
            self.pieces.append(f" {element.get('value', '')} ")
        elif kind != "hidden" and self.pieces:
            self.pieces.append(" ")

    def add_embedded(self, element: Element, owner: Element) -> None:
        """Add a block for a document in a frame or a viewer, named by its address."""
        source = (element.get("src") or element.get("data") or element.get("data-src") or "").strip()
        is_document = source and (shows_document(source) or "pdf" in element.get("type", ""))
        if is_document and (address := self._resolve(source)):
            address = without_tokens(address)
            self.next_block(owner)
            name = _file_name(address)
            self.blocks.append(
                Block(name, "text", self._section, None, None, address, ((name, address),), owner)
            )

    def start_link(self, element: Element) -> OpenLink | None:
        if (href := element.get("href")) is None:
            return None
        link = self._open_link = OpenLink(href.strip(), len(self.pieces), len(self.blocks))
        self._open_links += 1
        return link

    def end_link(self, element: Element, link: OpenLink) -> None:
        self._open_link, href = None, link.href
        self._open_links -= 1
        own_words = "".join(self.pieces[link.first_piece : link.first_piece + _MOST_PIECES]).strip()
        self._linked += len(own_words)
        words = link.words or own_words
        if not href or href[0] == "#" or not (address := self._resolve(href)):
            return
        is_title = self.kind == "heading"
        is_unclosed = self._open_links > _MOST_OPEN_LINKS
        inside = self.blocks[link.first_block : link.first_block + MOST_BLOCKS if is_unclosed else None]
        for block in inside:
            block.link = block.link or address
            is_title = is_title or block.kind == "heading"
        found = (len(words) + HEADING_WEIGHT * is_title, address)
        self.links.append(found)
        if inside:
            inside[0].anchors += (Anchor(element, address, words),)
        else:
            self._anchors.append(Anchor(element, address, words))
        if own_words and found[0] > self._longest_link[0]:
            self._longest_link = found
        if leads_to_document(href, words):
            address = without_tokens(address)
            name = normalise(words) or _picture_words(element) or _file_name(address)
            if inside:
                inside[-1].documents += ((name, address),)
            else:
                self._documents.append((name, address))
                self.pieces.append("")  # so that a link with no words still ends in a block

    def set_outline(self, outline: Headings) -> None:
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
        if len(self.blocks) - first_block > MOST_BLOCKS or len(self.links) - first_link > _MOST_ITEM_LINKS:
            return
        link = None
        for block in self.blocks[first_block:]:
            if not block.link:
                if not (link := link or item_link(element, self.links[first_link:])):
                    return
                block.link = link

    def end_code(self, first_block: int) -> None:
        """Take off the indentation that all lines share, which is that of the markup."""
        lines = self.blocks[first_block:]
        if shared := min((len(line.text) - len(line.text.lstrip(" ")) for line in lines), default=0):
            for line in lines:
                line.text = line.text[shared:]

    def end_clause(self, number: str, first_block: int) -> None:
        """Number an entry's blocks, unless it is a link: nobody cites the numbers of a menu or a ranking."""
        blocks = self.blocks[first_block : first_block + _LONGEST_CLAUSE]
        if blocks and 2 * blocks[0].linked < len(blocks[0].text):
            for block in blocks:
                block.number = f"{number}.{block.number}" if block.number else number

    def end_cell(self, element: Element, first_block: int, *, is_header: bool) -> None:
        if not self.tables:
            return
        # A tick or a cross is often drawn as an icon.
        if first_block == len(self.blocks) and len(element) and (words := _picture_words(element)):
            self.blocks.append(Block(words, self.kind, self._section, element=element))
        self.tables[-1][-1].append(Cell(element, self.blocks[first_block:], is_header))

    def add_empty_cell(self, element: Element) -> None:
        """Stand in for a cell that is not read, so that those after it keep their columns."""
        if self.tables:
            self.tables[-1][-1].append(Cell(element, (), element.tag == "th"))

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
    for each in islice(element.iter("img", "svg", "i", "span", "a"), 20):
        if words := normalise(each.get("alt") or each.get("aria-label") or each.get("title") or ""):
            return words
    return ""


def _indented(line: str) -> str:
    text, spread = normalise(line), line[:400].expandtabs(4)
    return text and " " * (len(spread) - len(spread.lstrip())) + text


def _file_name(address: str) -> str:
    return normalise(unquote(unquote(address).rstrip("/").rpartition("/")[2]))
