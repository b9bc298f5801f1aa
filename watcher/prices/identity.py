"""Which offer of one version is which of the next, where their keys do not say it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import count
from operator import attrgetter

from watcher.model.offers import OWN_ITEM, Offer

_MOST_PAIRS = 1_000_000
_NUMBERED = re.compile(r" #\d+$")


def renumbered(old: Sequence[Offer], new: Sequence[Offer], gone: Collection[str] = ()) -> dict[str, str]:
    """The keys that old offers must take, since twins ("a", "a #2") are numbered by position alone.

    One without a successor makes way, as do the keys in `gone`, where a new offer has its key.
    """
    stems = _twinned(old) | _twinned(new)
    if not stems:
        return {}
    before, after = _groups(old, stems), _groups(new, stems)
    held = {*gone, *(offer.item for offer in old)}
    taken = held | {offer.item for offer in new}
    keys: dict[str, str] = {}
    for stem, twins in after.items():
        keys |= _paired_twins(before[stem], twins)
        free = (key for n in count(2) if (key := f"{stem} #{n}") not in taken)
        keys |= {each.item: next(free) for each in twins if each.item in held and each.item not in keys}
    return {was: now for was, now in keys.items() if was != now}


def _twinned(offers: Sequence[Offer]) -> set[str]:
    """The keys that have a twin. The number of a "Pencil #2" is a part of its name."""
    numbered = (o for o in offers if _NUMBERED.search(o.item) and o.item != o.name)
    stems = {_NUMBERED.sub("", offer.item) for offer in numbered}
    return stems and {offer.item for offer in offers if offer.item in stems}


def _groups(offers: Iterable[Offer], stems: set[str]) -> dict[str, list[Offer]]:
    groups = defaultdict(list)
    for offer in offers:
        if (stem := _NUMBERED.sub("", offer.item)) in stems:
            groups[stem].append(offer)
    return groups


def _paired_twins(old: list[Offer], new: list[Offer]) -> dict[str, str]:
    """Old keys to new: by label, price and stock, and the rest in their order if none came or went."""
    old, new = (sorted(side, key=lambda offer: (len(offer.item), offer.item)) for side in (old, new))
    signs: list[Callable[[Offer], Hashable]] = [
        attrgetter("label", "price", "availability"),
        attrgetter("label", "price"),
        attrgetter("price"),
    ]
    keys: dict[str, str] = {}
    for sign in signs + [lambda _: True] * (len(old) == len(new)):
        waiting = defaultdict(list)
        for offer in reversed(new):
            waiting[sign(offer)].append(offer.item)
        keys |= {was.item: waiting[sign(was)].pop() for was in old if waiting[sign(was)]}
        paired = set(keys.values())
        old, new = [o for o in old if o.item not in keys], [o for o in new if o.item not in paired]
    return keys


def _known_by(offer: Offer) -> tuple[Hashable, ...]:
    """What may identify an offer, surest first."""
    codes = (offer.gtin and offer.gtin.lstrip("0"), offer.sku, offer.url)
    return *(code and (code, offer.seller, offer.location) for code in codes), offer.label


def renamed(old: Sequence[Offer], new: Sequence[Offer]) -> dict[str, Offer]:
    """For each new key, the offer that it belonged to under another."""
    before, after = {offer.item for offer in old}, {offer.item for offer in new}
    left = {offer.item: offer for offer in old if offer.item not in after}
    came = {offer.item: offer for offer in new if offer.item not in before}
    found: dict[str, Offer] = {}
    if not (left and came):
        return found

    def pair(is_same: Callable[[Offer, Offer], bool], sign: Callable[[Offer], Hashable]) -> None:
        rivals: dict[Hashable, list[Offer]] = {}
        for offer in left.values():
            rivals.setdefault(sign(offer), []).append(offer)
        for offer in list(came.values()):
            for was in rivals.get(key, ()) if (key := sign(offer)) else ():
                if was.item in left and is_same(was, offer):
                    found[came.pop(offer.item).item] = left.pop(was.item)
                    break

    # What two offers of one version share tells nothing.
    went, arrived = (
        {sign for offer in side.values() for sign in _known_by(offer) if sign} for side in (left, came)
    )
    sides = (old, new) if went & arrived else ()  # a feed has tens of thousands, and seldom a rename
    counts = [Counter(sign for offer in side for sign in enumerate(_known_by(offer))) for side in sides]
    for rank in range(4):

        def unique(offer: Offer, rank: int = rank) -> Hashable:
            sign = _known_by(offer)[rank]
            return all(seen[rank, sign] < 2 for seen in counts) and sign

        pair(_may_be_one if rank > 1 else lambda *_: True, unique)
    pair(_may_be_one, lambda offer: offer.price is not None and (offer.label, offer.price))
    # A page's only offer has no key of its own, so when others join or leave it, its price tells.
    pair(lambda was, now: OWN_ITEM in (was.item, now.item), lambda offer: offer.price)
    if len(left) * len(came) <= _MOST_PAIRS:
        pair(_was_keyed_by_link, lambda _: True)
        pair(_was_named_alike, lambda offer: offer.price)
    return found


def _may_be_one(was: Offer, now: Offer) -> bool:
    """Whether they have one price, or no GTIN, SKU or address that differs."""
    codes = ((was.gtin, now.gtin), (was.sku, now.sku), (was.url, now.url))
    return was.price == now.price or not any(one and other and one != other for one, other in codes)


def _was_keyed_by_link(was: Offer, now: Offer) -> bool:
    """Whether `was` has the "name / link" key by which release 1.0 told rows of one name apart."""
    link = was.item.removeprefix(f"{was.name} / ")
    return was.url is None and link != was.item and (now.url or "").endswith(link.lstrip("."))


def _was_named_alike(was: Offer, now: Offer) -> bool:
    """Whether one name holds the other: release 1.0 took more or less of a card for its name."""
    names = sorted((was.name or "", now.name or ""), key=len)
    return was.url is None and now.url is not None and bool(names[0]) and names[0] in names[1]
