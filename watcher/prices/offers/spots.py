"""Note where a page shows its prices, so that a fee or a neighbour cannot stand in for one that has gone."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import islice

from watcher.documents.outline import shape
from watcher.model.offers import Offer, Spot
from watcher.prices.offers.evidence import Candidate
from watcher.prices.offers.shop import Shop

# These become the price when a sale ends.
_FORMER = frozenset({"struck", "named former", "labelled former"})
_WORD = re.compile(r"[^\W\d]{4}")


def as_own(shop: Shop, offers: list[Offer], *, is_declared: bool) -> list[Offer]:
    if not offers:
        return offers
    prices = {offer.price for offer in offers}
    shown = _showing(shop, offers[0])
    own = {
        _place(shop, candidate)
        for candidate in shop.candidates
        if (candidate.values & prices and "in a card" not in candidate.signs)
        or candidate is shown
        or _is_former(shop, candidate, shown)
    }
    others = frozenset(_place(shop, candidate) for candidate in shop.candidates) - own
    spot = Spot(_place(shop, shown) if shown else None, is_declared, others=others)
    return [replace(offer, spot=spot) for offer in offers]


def as_listed(shop: Shop, offers: list[Offer]) -> list[Offer]:
    places = (_place(shop, shown) if (shown := _showing(shop, offer)) else None for offer in offers)
    return [replace(o, spot=Spot(place, is_listed=True)) for o, place in zip(offers, places, strict=True)]


def _showing(shop: Shop, offer: Offer) -> Candidate | None:
    return next(iter(shop.showing(offer.price)), None)


def _is_former(shop: Shop, candidate: Candidate, shown: Candidate | None) -> bool:
    if shown is None or "dearer of two" not in candidate.signs or candidate.signs & _FORMER:
        return bool(candidate.signs & _FORMER)
    first, second = sorted((candidate.money, shown.money), key=lambda money: money.at)
    return not _WORD.search(shop.flat.text, first.end, second.start)


def _place(shop: Shop, candidate: Candidate) -> str:
    """An amount's path in the page, after its label's words: plain paragraphs all have one path."""
    path = (candidate.element, *islice(candidate.element.iterancestors(), 30))
    start = candidate.money.start
    line = shop.flat.text[max(0, start - 40) : start].rpartition("\n")[2]
    is_bare = candidate.signs & {"labelled present", *_FORMER}
    words = [] if is_bare else _WORD.findall(line)
    return "<".join([*words, *(f"{tag}.{name}" for tag, name in map(shape, path))])
