"""Which offer of one version is which of the next, where their keys do not say it."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from watcher.model.offers import OWN_ITEM, Offer

_MOST_PAIRS = 1_000_000


def _known_by(offer: Offer) -> tuple[Hashable, ...]:
    """Surest first."""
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
    counts = [Counter(sign for offer in side for sign in enumerate(_known_by(offer))) for side in (old, new)]
    for rank in range(4):

        def unique(offer: Offer, rank: int = rank) -> Hashable:
            sign = _known_by(offer)[rank]
            return all(count[rank, sign] < 2 for count in counts) and sign

        pair(_may_be_one if rank > 1 else lambda *_: True, unique)
    pair(_may_be_one, lambda offer: offer.price is not None and (offer.label, offer.price))
    # A page's only offer has no key of its own, so when others join or leave it, its price tells.
    pair(lambda was, now: OWN_ITEM in (was.item, now.item), lambda offer: offer.price)
    if len(left) * len(came) <= _MOST_PAIRS:
        pair(_was_keyed_by_link, lambda _: True)
        pair(_was_named_alike, lambda offer: offer.price)
    return found


def _may_be_one(was: Offer, now: Offer) -> bool:
    """A shop may move a product to a new address, but two of one name at two prices are two."""
    codes = ((was.gtin, now.gtin), (was.sku, now.sku), (was.url, now.url))
    return was.price == now.price or not any(one and other and one != other for one, other in codes)


def _was_keyed_by_link(was: Offer, now: Offer) -> bool:
    """Release 1.0 stored no links, but told rows of one name apart as "name / link"."""
    link = was.item.removeprefix(f"{was.name} / ")
    return was.url is None and link != was.item and (now.url or "").endswith(link.lstrip("."))


def _was_named_alike(was: Offer, now: Offer) -> bool:
    """Release 1.0 may have taken more or less of a card for its name."""
    names = sorted((was.name or "", now.name or ""), key=len)
    return was.url is None and now.url is not None and bool(names[0]) and names[0] in names[1]
