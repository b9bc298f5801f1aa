"""A version's items, each with its title, its link and its place in its list."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, groupby, islice
from typing import NamedTuple

from lxml.etree import _Element as Element

from watcher.documents.cards import Box, find_boxes
from watcher.documents.html.selectors import find_elements
from watcher.documents.outline import Outline, shape
from watcher.documents.titles import LONGEST, Name, Namer
from watcher.model.content import Version
from watcher.model.items import Item
from watcher.urls import canonical_url

_WIDEST_GAP = 3  # blocks between two items of one list


class Kind(NamedTuple):
    """Equal for the items that are marked up alike."""

    item: Hashable = None
    list: Hashable = None


@dataclass(eq=False)
class Card:
    """An item as a page shows it. Most never change, so one is named only when it is asked."""

    blocks: range
    element: Element | None
    kind: Kind
    namer: Callable[[], Name]
    id: str | None = None
    heading: str = ""  # of its list
    peers: Sequence["Card"] = ()  # its list
    position: int = 0  # in it

    @cached_property
    def name(self) -> Name:
        return self.namer()

    @property
    def title(self) -> str:
        return self.name.title

    @property
    def link(self) -> str | None:
        return self.name.link

    @cached_property
    def key(self) -> str | None:
        """Its own link, the same under any scheme and tracking id."""
        if not (self.link and self.name.owns_link):
            return None
        # A feed may list the parts of one page.
        fragment = self.link.partition("#")[2] * (self.element is None)
        return canonical_url(self.link).partition("//")[2] + fragment


class Listing(Outline):
    """An outline that knows its items. `selectors` name them, where the guess is wrong."""

    def __init__(self, version: Version, selectors: Sequence[str] = ()) -> None:
        super().__init__(version)
        self._selectors = selectors

    def close(self) -> None:
        """Break the cycles between the items and their page, so that its tree is freed at once."""
        for card in vars(self).get("cards", ()):
            card.peers = ()
        vars(self).clear()

    @cached_property
    def cards(self) -> list[Card]:
        if self.version.format in ("feed", "calendar"):
            cards = list(self._entries())
        elif self.version.format == "html":
            cards = self._named(self._selected() if self._selectors else find_boxes(self))
        else:
            return []
        self._line_up(cards)
        return cards

    @cached_property
    def card_at(self) -> dict[int, Card]:
        return {index: card for card in self.cards for index in card.blocks}

    @cached_property
    def cards_linking(self) -> dict[str, list[Card]]:
        found = defaultdict(list)
        for index, card in self.card_at.items():
            for anchor in self.blocks[index].anchors:
                found[anchor.address].append(card)
        return found

    @cached_property
    def usual_host(self) -> str:
        """Where most links lead, which need not be where the page came from."""
        parts = (anchor.address.split("/", 3) for block in self.blocks for anchor in block.anchors)
        hosts = Counter(part[2] for part in parts if part[2:])
        return max(hosts, key=hosts.__getitem__, default="")

    @cached_property
    def kind_sizes(self) -> Counter[Hashable]:
        """The characters in each kind of item."""
        sizes = Counter[Hashable]()
        for card in self.cards:
            sizes[card.kind] += self.size(card.blocks)
        return sizes

    @cached_property
    def own_prose(self) -> int:
        """The characters in paragraphs outside the items."""
        return self.prose(self.everything) - sum(self.prose(card.blocks) for card in self.cards)

    def text_of(self, card: Card) -> str:
        """An item's texts on one line, with its title first."""
        texts = [self.blocks[index].text for index in card.blocks]
        if card.element is None:
            return " · ".join(texts)
        if holder := next((text for text in texts if card.title in text), None):
            texts.remove(holder)
            is_whole = holder.startswith(card.title)
            texts[:0] = (
                [holder] if is_whole else [card.title, holder.replace(card.title, "", 1).strip(" :-–·|")]
            )
        else:
            texts.insert(0, card.title)
        return " · ".join(dict.fromkeys(filter(None, texts)))

    def item(self, card: Card) -> Item:
        """A card as an item, whose fields are named by their column, or else by their class."""
        fields = {"title": card.title}
        for block in self.blocks[card.blocks.start : card.blocks.stop]:
            if block.text != card.title:
                name = block.column or (block.element is not None and shape(block.element)[1]) or "text"
                number = next(
                    n for n in range(1, len(fields) + 2) if (f"{name} {n}" if n > 1 else name) not in fields
                )
                fields[f"{name} {number}" if number > 1 else name] = block.text
        return Item((card.key and card.link) or card.id or card.title, card.title, card.link, fields)

    def rows(self) -> Iterator[tuple[range, Item]]:
        """The rows and records that are no cards. They are compared cell by cell, under their label."""

        def label(index: int) -> Hashable:
            block = self.blocks[index]
            return block.column and block.row and index not in self.card_at and (block.section, block.row)

        for key, group in groupby(self.everything, label):
            if key and (indexes := list(group)):
                title = self.blocks[indexes[0]].row or ""
                fields = {self.blocks[k].column or "": self.blocks[k].text for k in indexes}
                yield (
                    range(indexes[0], indexes[-1] + 1),
                    Item(title, title, self.blocks[indexes[0]].link, fields),
                )

    def _entries(self) -> Iterator[Card]:
        """Those of a feed or a calendar, whose readers put the title in `section` and the id in `row`."""
        links = Counter(link for _, link in {(block.row, block.link) for block in self.blocks})
        for _, group in groupby(self.everything, lambda index: self.blocks[index].row):
            indexes = list(group)
            block = self.blocks[indexes[0]]
            name = partial(
                Name, (*block.section, block.text)[0][:LONGEST], block.link, links[block.link] == 1
            )
            yield Card(range(indexes[0], indexes[-1] + 1), None, Kind(), name, block.row)

    def _selected(self) -> list[Box]:
        assert self.version.tree is not None
        elements = (
            each for selector in self._selectors for each in find_elements(self.version.tree, selector)
        )
        # An inline element stands for the box that holds it.
        holders = (
            next(filter(self.span, islice(chain([each], each.iterancestors()), 3)), each) for each in elements
        )
        found = (Box(each, self.span(each)) for each in holders)
        boxes: list[Box] = []
        for box in sorted(found, key=lambda box: (box.blocks.start, -len(box.blocks))):
            if box.blocks and not (boxes and box.blocks.start < boxes[-1].blocks.stop):
                boxes.append(box)
        return boxes

    def _named(self, boxes: Sequence[Box]) -> list[Card]:
        kinds: dict[Hashable, tuple[Kind, Namer]] = {}
        cards = []
        for box in boxes:
            element, parent = box.element, box.element.getparent()
            shapes = self.shapes[element], parent is not None and self.shapes[parent]
            if shapes not in kinds:
                kinds[shapes] = Kind(*shapes), Namer(self)
            kind, namer = kinds[shapes]
            namer.boxes.append(box)
            id = element.get("id") or element.get("data-id")
            cards.append(Card(box.blocks, element, kind, partial(namer.name, box), id))
        return cards

    def _line_up(self, cards: Sequence[Card]) -> None:
        """Give each card its list, its position in that, and the list's heading."""
        peers: list[Card] = []
        heading, done = "", 0
        room = self.everything  # that the heading stands over
        for card in cards:
            above = range(card.blocks.start - 1, done - 1, -1)
            at = next((k for k in above if self.blocks[k].kind == "heading"), None) if above else None
            if at is not None:
                box = next((each for each in self.ancestry(at) if each.tag in ("nav", "aside", "form")), None)
                heading, room = self.blocks[at].text, self.everything if box is None else self.span(box)
            heading *= card.blocks.start in room
            if not peers or peers[-1].kind != card.kind or len(above) > _WIDEST_GAP:
                peers = []
            card.peers, card.position, card.heading, done = peers, len(peers), heading, card.blocks.stop
            peers.append(card)


def listings(old: Version, new: Version, selectors: Sequence[str] = ()) -> tuple[Listing, Listing]:
    """Two versions, ready to be compared. What repeats in either XML file is read as a list in both."""
    if old.twins and new.twins and (lists := {name for name, _ in old.twins.counts ^ new.twins.counts}):
        old, new = old.twins.reread(lists), new.twins.reread(lists)
    return Listing(old, selectors), Listing(new, selectors)
