"""The offers of a page's own product: what its markup declares, checked against what it shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from lxml.etree import _Element as Element

from watcher.documents.formats.records import number_repeats
from watcher.model.offers import OWN_ITEM, Offer
from watcher.prices.offers.declared import Declared, Product
from watcher.prices.offers.evidence import DISQUALIFYING, Candidate
from watcher.prices.offers.landmarks import likeness
from watcher.prices.offers.rows import Row, steady_link
from watcher.prices.offers.shop import Shop

PLAUSIBLE = 0.5  # the least score of a price
CONVINCING = 4.0  # the least that overrules markup
_LIKE = 0.5
_TRUST_IN_MARKUP = 5.0  # how much better than the declared price another must look
_NOT_PAID = DISQUALIFYING | {"named former", "without tax"}
_NEVER = DISQUALIFYING - {"labelled former"}  # "Regular price" is the price when there is no other
_ELSEWHERE = frozenset({"among others", "in a card", "in the page's frame"})
_RATES = frozenset({"instalment", "per unit"})
_HARMLESS = frozenset({"labelled present", "by a buy button", "in the description"})
_WEAK = _HARMLESS | {"in a sentence", "named price", "first after the headline", "repeated"}
_CENT = Decimal("0.01")
# From cents, and from a price before the common rates of VAT.
_SCALES = (_CENT, *(1 + rate * _CENT for rate in (5, 7, 8, 10, 15, *range(18, 26), 27)))


def own_products(shop: Shop) -> list[Product]:
    """The declarations of the page's own product, best first. None on a page that lists many."""
    titles = [title for title in (shop.page.name, shop.title, shop.meta.get("og:title")) if title]

    def fit(product: Product) -> float:
        name = product.name or ""
        # Neighbours have like names, so the likeness has to hold both ways.
        return max((likeness(name, t) * min(1, 0.5 + len(name) / len(t) / 2) for t in titles), default=0)

    products = [p for p in shop.products if not p.listed and not _stands_among_others(shop, p.element)]
    named = [product for product in products if product.name]
    if len({product.name for product in named}) > 1:
        around = [p for p in named if p.element is not None and shop.page.surrounds_headline(p.element)]
        best = max(map(fit, named))
        alike = [p for p in named if fit(p) >= max(_LIKE, best - 0.02)]
        own = [p for p in named if p in alike or p in around] if len({p.name for p in alike}) < 3 else around
        if not own and len({p.name for p in named if any(offer.price for offer in p.offers)}) > 1:
            return []
        named = own or named
    return named + [product for product in products if not product.name]


def best_shown(shop: Shop, neighbours: Sequence[Row] = ()) -> Candidate | None:
    theirs = {c.money.at for row in neighbours for c in shop.candidates_in(row.element)}
    usable = (c for c in shop.candidates if any(c.values) and c.signs.isdisjoint(_NEVER))
    ours = [c for c in usable if c.money.at not in theirs]
    best = max(ours, key=lambda c: c.score, default=None)
    if best is None:
        return None
    # With no better price on the page, "$9 a month" or "$5 a kilo" is the price.
    is_rate = bool(best.signs & _RATES) and best.signs <= _RATES | _HARMLESS and best.nearness > 1
    return best if is_rate or best.score >= PLAUSIBLE else _only_amount(ours)


def _only_amount(found: Sequence[Candidate]) -> Candidate | None:
    """A plain page's one amount is its price, though it stands far down, in a sentence, or as "Retail"."""
    own = [c for c in found if c.signs.isdisjoint(_ELSEWHERE | {"in a sidebar", "labelled threshold"})]
    if len({max(candidate.values) for candidate in own}) != 1:
        return None
    doubts = own[0].signs - _WEAK
    return own[0] if doubts in (set(), {"labelled former", "labelled regular"}) else None


def product_offers(shop: Shop, products: list[Product], neighbours: Sequence[Row] = ()) -> list[Offer]:
    name = next((product.name for product in products if product.name), shop.page.name or shop.title)
    stated = next((o.availability for p in products for o in p.offers if o.availability), None)
    sources = [offers for product in products if (offers := _priced(shop, product, name))]
    shown = best_shown(shop, neighbours)
    if not sources:
        stated = stated or shop.page.availability()
        sku = next((offer.sku for product in products for offer in product.offers if offer.sku), None)
        offer = Offer(OWN_ITEM, name, None, availability=stated, sku=sku)
        if shown and (not offer.unavailable or _is_price_though_sold_out(shop, shown)):
            return [_as_shown(shop, offer, shown)]
        return [offer] if offer.unavailable else []
    offers = max(
        sources, key=lambda offers: (any(_support(shop, o.price) > 0 for o in offers), len(offers) > 1)
    )
    if len(offers) > 1:
        return _variants(shop, offers, name, shown)
    offer = replace(offers[0], item=OWN_ITEM, name=name)
    offer = replace(offer, availability=offer.availability or stated or shop.page.availability())
    if shown and offer.price not in shown.values and _overrules(shop, shown, offer):
        return [_as_shown(shop, offer, shown)]
    currencies = (c.money.currency for c in shop.candidates if offer.price in c.values)
    return [replace(offer, currency=offer.currency or next(filter(None, currencies), None))]


def _is_price_though_sold_out(shop: Shop, shown: Candidate) -> bool:
    """What follows "Sold out" may be anything; what stands between it and the headline is the price."""
    page = shop.page
    is_between = (
        shown.money.at > page.start and page.availability() and not page.availability(end=shown.money.at)
    )
    return shown.score >= (CONVINCING / 2 if is_between else CONVINCING)


def _variants(shop: Shop, offers: list[Offer], name: str | None, shown: Candidate | None) -> list[Offer]:
    """The one on show comes first. Twins are numbered before that, as the show may change on its own."""
    offers = sorted(offers, key=lambda offer: (offer.item, offer.price or 0))
    items = number_repeats(offer.item for offer in offers)
    offers = [replace(offer, item=item) for offer, item in zip(offers, items, strict=True)]
    offers.sort(
        key=lambda o: (-max(0, _support(shop, o.price)), o.price is None, o.unavailable, o.price or 0)
    )
    if shown and all(o.price not in shown.values for o in offers) and _overrules(shop, shown, offers[0]):
        return [_as_shown(shop, Offer(OWN_ITEM, name, None, offers[0].currency), shown), *offers]
    return offers


def declared_offer(shop: Shop, declared: Declared, name: str | None) -> Offer | None:
    price, currency = shop.amount(declared)
    own = declared.name
    if own and name and own != name and likeness(own, name) < _LIKE:
        own = f"{name}, {own}"  # a variant's name may be just "Large"
    parts = (
        declared.sku or own or steady_link(declared.url or "") or name,
        declared.seller,
        declared.location,
    )
    item = " / ".join(filter(None, parts)) or OWN_ITEM
    offer = Offer(item, own or name, price, currency, declared.availability, declared.sku, *parts[1:])
    return offer if price or offer.unavailable else None


def _priced(shop: Shop, product: Product, name: str | None) -> list[Offer]:
    own = (each for each in product.offers if not _stands_among_others(shop, each.element))
    found = list(dict.fromkeys(offer for each in own if (offer := declared_offer(shop, each, name))))
    # Some shops declare the former price as one more offer of the same thing.
    present = {offer.item for offer in found if not _is_superseded(shop, offer.price)}
    found = [offer for offer in found if offer.item not in present or not _is_superseded(shop, offer.price)]
    return found if any(offer.price for offer in found) else []


def _stands_among_others(shop: Shop, element: Element | None) -> bool:
    return element is not None and "others" in shop.page.zone(element)


def _is_superseded(shop: Shop, price: Decimal | None) -> bool:
    """Whether the page shows this amount for its product, but never as what one pays."""
    showing = [c for c in shop.showing(price) if c.signs.isdisjoint(_ELSEWHERE)]
    return bool(showing) and all(candidate.signs & _NOT_PAID for candidate in showing)


def _support(shop: Shop, price: Decimal | None) -> float:
    """The best score with which the page shows this amount."""
    return next((candidate.score for candidate in shop.showing(price)), float("-inf"))


def _overrules(shop: Shop, shown: Candidate, declared: Offer) -> bool:
    """Markup can hold the list price, the price before tax, cents or a rounded sum."""
    if declared.price and shown.score >= CONVINCING / 2 and _support(shop, declared.price) < shown.score:
        scaled = (declared.price * factor for factor in _SCALES)
        is_rounded = any(declared.price in (round(value), int(value)) for value in shown.values)
        if is_rounded or any(abs(amount - value) < _CENT for amount in scaled for value in shown.values):
            return _support(shop, declared.price) < PLAUSIBLE or _is_superseded(shop, declared.price)
    if shown.score < CONVINCING:
        return False
    if _is_superseded(shop, declared.price):
        return True
    if _support(shop, declared.price) < -6:
        return shown.score >= CONVINCING + 1
    return shown.score > _support(shop, declared.price) + _TRUST_IN_MARKUP


def _as_shown(shop: Shop, offer: Offer, shown: Candidate) -> Offer:
    return replace(
        offer, price=shown.money.amount(shop.notation), currency=shown.money.currency or offer.currency
    )
