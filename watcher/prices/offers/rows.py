"""One row of a list or table of prices."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lxml.etree import _Element as Element

from watcher.model.offers import Offer
from watcher.prices.offers.evidence import DISQUALIFYING, Candidate
from watcher.prices.offers.shop import Shop
from watcher.prices.offers.stock import BUY, stated_availability
from watcher.words.phrases import Wording

_BADGE = Wording(
    "prices",
    r"(?:<badge>|<price_label>(?: was| is)?|(?:subscribe (?:and|&) )?save\b.*|only \d+ left.*"
    r"|(?:\w+ ){0,2}[-−]?\d+ ?%(?: off| rabatt)?)\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Row:
    element: Element
    name: str
    price: Candidate | None  # None when it is out of stock
    availability: str | None = None
    currency: str | None = None  # from the column's heading
    link: str | None = None

    def offer(self, shop: Shop, item: str) -> Offer:
        offer = Offer(item, self.name, None, availability=self.availability, url=self.link)
        if self.price is None:
            return offer
        money = self.price.money
        return replace(offer, price=money.amount(shop.notation), currency=money.currency or self.currency)


def best_in(found: Sequence[Candidate], *, is_named: bool = False) -> Candidate | None:
    """The present price among the amounts of one row. Where the row `is_named`, "Insurance" is its name."""
    if is_named and len(found) == 1 and "struck" not in found[0].signs:
        return found[0]
    usable = [candidate for candidate in found if not candidate.signs & DISQUALIFYING]
    if not usable:  # "Regular price" is the price when there is no other
        usable = [c for c in found if not c.signs & (DISQUALIFYING - {"labelled former"})]
    return max(usable, key=lambda candidate: candidate.own_chance, default=None)


def is_name(words: str) -> bool:
    is_label = _BADGE.fullmatch(words) or BUY.match(words.lower()) or stated_availability(words)
    return bool(re.search(r"[^\W\d]", words)) and not words.startswith("/") and not is_label
