"""The offers that a watch's `select` points at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from lxml.etree import _Element as Element

from watcher.documents.html.selectors import find
from watcher.model.offers import OWN_ITEM, Offer
from watcher.prices.offers.declared import Declared
from watcher.prices.offers.evidence import candidates
from watcher.prices.offers.listings import card_name, listing_rows, row_offers
from watcher.prices.offers.product import as_lone, own_products
from watcher.prices.offers.rows import Row, best_in
from watcher.prices.offers.shop import Shop
from watcher.prices.offers.tables import bare_amounts

_LONGEST_BARE_PRICE = 40  # characters


def selected_offers(shop: Shop, selectors: Sequence[str]) -> list[Offer]:
    matches = [match for selector in selectors for match in find(shop.flat.root, selector)]
    elements = list(dict.fromkeys(m for m in matches if not isinstance(m, str) and shop.flat.length(m)))
    written = [m if isinstance(m, str) else m.get("content") or m.get("value") for m in matches]
    chosen = set(elements)
    rows = [row for element in elements for row in _rows(shop, element, chosen)]
    if any(row.price for row in rows) or not any(written):
        offers = row_offers(shop, rows)
    else:
        amounts = (shop.amount(Declared(text.strip())) for text in written if text)
        offers = [Offer(OWN_ITEM, shop.page.name, price, currency) for price, currency in amounts if price]
    if len({offer.price for offer in offers}) == 1 == len({offer.name for offer in offers}):
        return _as_own(shop, offers[0])
    return offers or _as_own(shop, Offer(OWN_ITEM, None, None))


def _rows(shop: Shop, element: Element, chosen: set[Element]) -> list[Row]:
    if len(rows := listing_rows(shop, element)) > 1 and not shop.page.surrounds_headline(element):
        return rows
    found = shop.candidates_in(element)
    if not found and shop.flat.length(element) <= _LONGEST_BARE_PRICE:
        amounts = bare_amounts(shop, element)
        found = candidates(shop.flat, [money for money in amounts if money.marked] or amounts[:1], shop.model)
    # Whoever points at a fee, or at a list price, means it.
    price = best_in(found, is_named=True)
    price = price if price and any(price.values) else None
    availability = shop.page.availability(*shop.flat.spans[element])
    if price is None and availability != "OutOfStock":
        return []
    if len(rows) > 1 and not shop.page.buy_buttons:
        return rows
    return [Row(element, _name(shop, element, chosen), price, availability)]


def _name(shop: Shop, element: Element, chosen: set[Element]) -> str:
    """The name in the largest box around a price that holds no other selected one, nor the headline."""
    box = None
    for each in islice(shop.page.branch(element), 8):
        if box is not None and any(other in chosen and other is not element for other in each.iter()):
            break
        box = each
        if each.tag in ("tr", "li"):
            break
    is_one_of_many = box is not None and (len(chosen) > 1 or box.tag == "tr")
    name = card_name(shop, box) if box is not None and is_one_of_many else None
    return name or shop.page.name or shop.title or "Price"


def _as_own(shop: Shop, offer: Offer) -> list[Offer]:
    """A lone price, with what the rest of the page says about the product."""
    products = own_products(shop)
    currencies = (shop.currency(each) for product in products for each in product.offers)
    name, currency = offer.name or shop.page.name or shop.title, next(filter(None, currencies), None)
    own = as_lone(shop, replace(offer, name=name, currency=offer.currency or currency), products)
    # What the selector matches settles any conflict.
    own = replace(own, availability=offer.availability or own.availability, doubt=None)
    return [own] if own.price or own.unavailable else []
