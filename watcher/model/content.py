"""What a page held: raw, and as read."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lxml.etree import _Element as Element

from watcher.model.items import Item
from watcher.model.offers import Offer

Format = Literal[
    "html", "text", "json", "xml", "feed", "calendar", "csv", "pdf", "office", "binary", "offers", "item"
]  # fmt: skip
BlockKind = Literal["text", "heading", "item", "cell", "option", "code", "field"]


@dataclass(frozen=True, slots=True)
class Snapshot:
    """Raw bytes as fetched, with what is needed to read them again."""

    url: str  # after redirects
    body: bytes
    content_type: str | None = None
    # As the server sent them, but for cookies. Unknown for what release 1.0 stored.
    status: int | None = field(default=None, compare=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), compare=False)


class Anchor(NamedTuple):
    element: Element
    address: str
    words: str  # as they stand in the markup; none for a picture


@dataclass(slots=True)
class Block:
    """A run of visible text. Not frozen, only because pages have thousands and freezing is slow."""

    text: str  # normalised, with ignored text taken out
    kind: BlockKind = "text"
    section: tuple[str, ...] = ()  # the headings above it, outermost first
    row: str | None = None  # a cell's row label, or a field's record key
    column: str | None = None  # a cell's column label, or a field's name
    link: str | None = None  # the link of the list item, card or entry that it belongs to
    documents: tuple[tuple[str, str], ...] = ()  # links to files: words, and address without tokens
    element: Element | None = field(default=None, compare=False, repr=False)  # HTML only
    linked: int = field(default=0, compare=False, repr=False)  # how many characters stand in links
    collapsed: bool = field(default=False, compare=False, repr=False)  # hidden until it is opened
    # The links that begin in or before it
    anchors: tuple[Anchor, ...] = field(default=(), compare=False, repr=False)
    number: str | None = None  # its place in numbered lists, as it is cited: "3", or "3.b"

    @property
    def labelled(self) -> str:
        """Its text after the labels of its row and column."""
        place = ", ".join(label for label in (self.row, self.column) if label and label != self.text)
        return f"{place}: {self.text}" if place else self.text


@dataclass(frozen=True, slots=True)
class Twins:
    """The elements that repeat in an XML document. Only they show that a lone one elsewhere is a list."""

    counts: frozenset[tuple[str, int]]  # each "parent/child" that repeats, and under how many parents
    reread: Callable[[Collection[str]], Version]  # with these taken for lists, also where they are alone


@dataclass(frozen=True, slots=True)
class Version:
    """What was read from a snapshot, under one watch's rules."""

    url: str
    format: Format
    fingerprint: str  # SHA-256, in hex, of the normalised text and document links, or the offers
    blocks: tuple[Block, ...] = ()
    title: str | None = None
    offers: tuple[Offer, ...] = ()  # filled for price watches only
    items: tuple[Item, ...] = ()
    tree: Element | None = field(default=None, compare=False, repr=False)  # the whole HTML document
    twins: Twins | None = field(default=None, compare=False, repr=False)  # for XML
    # For a data file: itself, read without what these selectors name
    without: Callable[[Sequence[str]], Version] | None = field(default=None, compare=False, repr=False)
    encoding: str = field(default="utf-8", compare=False)  # that of its links' queries
    unclosed: bool = field(default=False, compare=False)  # it opens <html> or <body>, and closes neither

    @property
    def text(self) -> str:
        if self.format == "item":
            return "\n".join(f"{b.column}: {b.text}" if b.column else b.text for b in self.blocks)
        return "\n".join(number + block.text for number, block in numbered(self.blocks))


def numbered(blocks: Iterable[Block]) -> Iterator[tuple[str, Block]]:
    """Each block after the number that stands before it, such as "3. ", or after nothing."""
    last = ""
    for block in blocks:
        number = block.number or ""
        goes_on = f"{last}.".startswith(f"{number}.")
        yield "" if goes_on or not number else f"{number.rpartition('.')[2]}. ", block
        last = number
