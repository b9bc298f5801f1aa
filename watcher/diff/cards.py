"""Which of a page's items came, which went, and which changed in which field."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise

from watcher.diff.align import differences, differing_middle, longest_ascent
from watcher.diff.change import Change, differing
from watcher.diff.order import is_ordered
from watcher.diff.pairing import Pairing
from watcher.diff.prose import Passage, compare_prose
from watcher.diff.reasons import Reason
from watcher.diff.records import LONG
from watcher.documents.listing import Card, Listing
from watcher.documents.outline import shape
from watcher.words.senses import senses_of, steady
from watcher.words.vocabulary import Sense

_ALIKE = 0.75
_LONGEST_ID = 24
_SHORT = 60  # characters of a field
_FACTS = Sense.STATUS | Sense.MONEY | Sense.DEADLINE | Sense.MONTH
_LEADING_NUMBER = re.compile(r"#?(\d{1,6})\b(?![.,:]\d)(.*)")


class Matching:
    """Pairs two versions' items: by their link, then by their id, and only then by their words."""

    def __init__(self, old: Listing, new: Listing) -> None:
        self.old, self.new = old, new
        self.gone, self.come = (list(old.cards), list(new.cards)) if _touches_items(old, new) else ([], [])
        self.pairs: list[tuple[Card, Card]] = []
        self._by(
            lambda page, card: (
                _links(page, card),
                _own_id(card),
                _texts(page, card),
                card.kind,
                card.heading,
            )
        )
        self._by(lambda page, card: card.key and (card.key, _texts(page, card)))
        self._by(lambda page, card: card.key and (card.key, card.kind))
        self._by(lambda page, card: card.key)
        self._by(lambda page, card: (path := _without_token(card)) and (path, _texts(page, card)))
        # Where some links or ids have stayed, another one is another item, whatever its words.
        pairs = self.pairs if self.gone and self.come else ()
        links_last = {b.kind for a, b in pairs if b.key and _links(old, a) == _links(new, b)}
        ids_last = new.version.format == "calendar" or any(_own_id(a) and a.id == b.id for a, b in pairs)
        self._by(
            lambda page, card: ids_last and (page.version.format == "calendar" or not card.key) and card.id
        )
        has_new_ids = not any(_own_id(a) and a.id == b.id for a, b in self.pairs)

        def is_free(card: Card) -> bool:
            return card.kind not in links_last if card.key else has_new_ids

        self._by(lambda page, card: is_free(card) and tuple(map(steady, _texts(page, card))))
        self._by_likeness(lambda card: card.id)
        self._by(lambda page, card: is_free(card) and card.title)
        self._by_likeness(lambda card: not (card.key or card.id) and (card.kind,))
        self.gone, self.come = _without_prose(self.gone, old, new), _without_prose(self.come, new, old)

    def _by(self, key: Callable[[Listing, Card], Hashable]) -> None:
        """Pair the unmatched items that have equal keys. An empty key matches nothing."""
        waiting: defaultdict[Hashable, deque[Card]] = defaultdict(deque)
        for card in self.gone if self.come else ():
            waiting[key(self.old, card)].append(card)
        keyed = ((key(self.new, card), card) for card in (self.come if waiting else ()))
        self._take([(waiting[value].popleft(), card) for value, card in keyed if value and waiting[value]])

    def _by_likeness(self, key: Callable[[Card], Hashable]) -> None:
        """Pair the unmatched items that have equal keys and similar titles."""
        groups: defaultdict[Hashable, tuple[list[Card], list[Card]]] = defaultdict(lambda: ([], []))
        for side, cards in enumerate((self.gone, self.come)):
            for card in filter(key, cards):
                groups[key(card)][side].append(card)
        pairing, found = Pairing(), []
        for was, now in groups.values():
            titles = [card.title for card in was], [card.title for card in now]
            alike = ((was[i], now[j]) for i, j in pairing.pairs(*titles, _ALIKE))
            found += [(a, b) for a, b in alike if a.id or self._share_fields(a, b)]
        self._take(found)

    def _share_fields(self, a: Card, b: Card) -> bool:
        """Whether about half of two items' fields are equal. Two firms' names may differ by only a word."""
        was, now = set(_texts(self.old, a)), set(_texts(self.new, b))
        return 2 * len(was & now) >= len(now) - 1

    def _take(self, pairs: list[tuple[Card, Card]]) -> None:
        taken = {card for pair in pairs for card in pair}
        self.pairs += pairs
        self.gone, self.come = (
            [card for card in side if card not in taken] for side in (self.gone, self.come)
        )


def _touches_items(old: Listing, new: Listing) -> bool:
    """Whether an item may have come, gone or changed. If not, the old version's items are not looked for."""
    was, now = differing_middle(old.blocks, new.blocks)
    around = range(now.start - 1, now.stop + 1) if was else now
    links = [[anchor.address for block in page.blocks for anchor in block.anchors] for page in (old, new)]
    return len(was) > len(now) or links[0] != links[1] or any(index in new.card_at for index in around)


def compare_cards(found: Matching) -> list[Change]:
    old, new = found.old, found.new
    pairs = sorted(found.pairs, key=lambda pair: pair[1].blocks.start)
    in_order = set(longest_ascent([a.blocks.start for a, _ in pairs]))
    changes = []
    for n, (a, b) in enumerate(pairs):
        fields = [*_fields(old, a, new, b), *_regrouped(old, a, new, b)]
        if not fields and n not in in_order and b.element is not None:
            fields = [
                Change(
                    "moved",
                    a.title,
                    b.title,
                    (a.blocks[0],),
                    (b.blocks[0],),
                    b.blocks[0],
                    reason=None if not b.key and is_ordered(new, b.blocks[0]) else Reason.ORDER,
                )
            ]
        for change in fields:
            change.card = b
        changes += fields
    places = {a.blocks.stop: b.blocks.stop for a, b in pairs}
    for card in found.gone:
        places[card.blocks.stop] = place = places.get(
            card.blocks.start, min(card.blocks.start, len(new.blocks))
        )
        changes.append(
            Change(
                "removed", old.text_of(card), None, tuple(card.blocks), (), place - 0.5, card=card, whole=True
            )
        )
    for card in found.come:
        changes.append(
            Change(
                "added",
                None,
                new.text_of(card),
                (),
                tuple(card.blocks),
                card.blocks[0],
                card=card,
                whole=True,
            )
        )
    return changes


def _texts(page: Listing, card: Card) -> tuple[str, ...]:
    return tuple([block.text for block in page.blocks[card.blocks.start : card.blocks.stop]])


def _without_token(card: Card) -> str | None:
    """A link's path, if its query is too long for an id: it may be signed anew for each visit."""
    path, _, query = (card.key or "").partition("?")
    return path if len(query) > _LONGEST_ID else None


def _own_id(card: Card) -> str | None:
    """The id of a feed's entry or an event. An element's id may be no more than its place."""
    return card.id if card.element is None else None


def _links(page: Listing, card: Card) -> tuple[str | None, ...]:
    blocks = page.blocks[card.blocks.start : card.blocks.stop]
    return (
        tuple([anchor.address for block in blocks for anchor in block.anchors])
        if card.element is not None
        else (blocks[0].link,)
    )


def _without_prose(cards: Sequence[Card], own: Listing, other: Listing) -> list[Card]:
    """The cards less those that the other version has as prose, as when a list had only one entry."""
    if not cards:
        return []
    both = {block.text for index, block in enumerate(own.blocks) if index not in own.card_at}
    prose = [
        block for k, block in enumerate(other.blocks) if k not in other.card_at and block.text not in both
    ]
    links = {anchor.address for block in prose for anchor in block.anchors if anchor.words}
    text = "\n".join(block.text for block in prose if block.anchors)
    titles = {block.text for block in prose}
    return [
        card
        for card in cards
        if not (card.link in links and card.title in text if card.key else card.title in titles)
    ]


def _fields(old: Listing, a: Card, new: Listing, b: Card) -> list[Change]:
    """The changes between the fields of two matched items."""
    was, now = (
        [(page.blocks[k].text, page.blocks[k].column, page.blocks[k].documents) for k in card.blocks]
        for page, card in ((old, a), (new, b))
    )
    if was == now:
        return []
    changes, passages = [], []
    for gone, come in differences(was, now):
        left, right = [a.blocks[i] for i in gone], [b.blocks[j] for j in come]
        for i, j in list(_in_one_slot(old, left, new, right)):
            first, second = old.blocks[i], new.blocks[j]
            changes += differing(first.text, second.text, first.documents, second.documents, i, j)
            left.remove(i)
            right.remove(j)
        passages.append(Passage(left, right, b.blocks.start + come.start))
    changes += compare_prose(old, new, passages)
    # A story that is promoted to the lead gains a teaser, and loses it again.
    is_promoted = a.kind != b.kind and a.kind in new.kind_sizes
    for change in changes:
        text = change.after or change.before or ""
        is_teaser = change.op != "changed" and (len(text) > _SHORT or a.kind.list != b.kind.list)
        is_fact = len(text) <= _SHORT and senses_of(text) & _FACTS
        if not is_fact and (_is_rank(change, new, b) or (is_promoted and is_teaser)):
            change.reason = Reason.ORDER
    return changes


def slot_of(page: Listing, index: int) -> Hashable:
    """Equal for the same field of like items."""
    block = page.blocks[index]
    return block.column or tuple(map(shape, list(page.ancestry(index))[:2]))


def _in_one_slot(
    old: Listing, was: Sequence[int], new: Listing, now: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """The pairs of short blocks that are the same field in both versions."""
    slots: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, (page, indexes) in enumerate(((old, was), (new, now))):
        for index in indexes:
            if len(page.blocks[index].text) <= LONG:
                slots[slot_of(page, index)][side].append(index)
    for left, right in slots.values():
        if len(left) == len(right):
            yield from zip(left, right, strict=True)


def _is_rank(change: Change, page: Listing, card: Card) -> bool:
    """Whether only a leading number differs, with which the list counts its items."""
    was, now = (_LEADING_NUMBER.fullmatch(text or "") for text in (change.before, change.after))
    if not (was and now and was[2] == now[2]):
        return False
    offset, start = change.new[0] - card.blocks.start, max(0, min(card.position - 2, len(card.peers) - 5))
    texts = (
        page.blocks[peer.blocks[min(offset, len(peer.blocks) - 1)]].text
        for peer in card.peers[start : start + 5]
    )
    numbers = [int(found[1]) if (found := _LEADING_NUMBER.fullmatch(text)) else -9 for text in texts]
    return len(numbers) > 2 and {b - a for a, b in pairwise(numbers)} in ({1}, {-1})


def _regrouped(old: Listing, a: Card, new: Listing, b: Card) -> Iterator[Change]:
    """The change of an item that has moved under another heading, as from "Open" to "Closed"."""
    if (
        a.heading
        and b.heading
        and a.heading != b.heading
        and a.kind.item == b.kind.item
        and (a.heading in new.texts or b.heading in old.texts)
    ):
        yield Change("changed", a.heading, b.heading, (a.blocks[0],), (b.blocks[0],), b.blocks[0])
