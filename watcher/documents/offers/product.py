"""The offers of a page's own product: what its markup declares, checked against what it shows."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from watcher.documents.offers.declared import Declared, Product
from watcher.documents.offers.evidence import DISQUALIFYING, Candidate
from watcher.documents.offers.landmarks import likeness
from watcher.documents.offers.shop import Shop
from watcher.model.offers import Offer

OWN_ITEM = "product"  # a lone offer keeps its history through renamings, and when its markup comes or goes
PLAUSIBLE = 0.5  # the least score of a price
CONVINCING = 4.0  # the least that overrules markup
_LIKE = 0.5
_TRUST_IN_MARKUP = 5.0  # how much better than the declared price another must look


def own_products(shop: Shop) -> list[Product]:
    """The declarations of the page's own product, best first. None on a page that lists many."""
    titles = [title for title in (shop.page.name, shop.title, shop.meta.get("og:title")) if title]

    def fit(product: Product) -> float:
        name = product.name or ""
        # Neighbours have like names, so the likeness has to hold both ways.
        return max((likeness(name, t) * min(1, 0.5 + len(name) / len(t) / 2) for t in titles), default=0)

    def is_neighbour(product: Product) -> bool:
        element = product.element
        return product.listed or (element is not None and "others" in shop.page.zone(element))

    products = [product for product in shop.products if not is_neighbour(product)]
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


def best_shown(shop: Shop) -> Candidate | None:
    usable = (c for c in shop.candidates if any(c.values) and "struck" not in c.signs)
    best = max(usable, key=lambda candidate: candidate.score, default=None)
    return best if best and best.score >= PLAUSIBLE else None


def product_offers(shop: Shop, products: list[Product]) -> list[Offer]:
    name = next((product.name for product in products if product.name), shop.page.name or shop.title)
    stated = next((o.availability for p in products for o in p.offers if o.availability), None)
    sources = [offers for product in products if (offers := _priced(shop, product, name))]
    shown = best_shown(shop)
    if not sources:
        stated = stated or shop.page.availability()
        sku = next((offer.sku for product in products for offer in product.offers if offer.sku), None)
        offer = Offer(OWN_ITEM, name, None, availability=stated, sku=sku)
        if shown and not (offer.unavailable and shown.score < CONVINCING):
            return [_as_shown(shop, offer, shown)]
        return [offer] if offer.unavailable else []
    offers = max(
        sources, key=lambda offers: (any(_support(shop, o.price) > 0 for o in offers), len(offers) > 1)
    )
    if len(offers) > 1:
        return sorted(offers, key=lambda offer: (-max(0, _support(shop, offer.price)), offer.price is None))
    offer = replace(offers[0], item=OWN_ITEM, name=name)
    offer = replace(offer, availability=offer.availability or stated or shop.page.availability())
    if shown and offer.price not in shown.values and _overrules(shop, shown, offer):
        return [_as_shown(shop, offer, shown)]
    currencies = (c.money.currency for c in shop.candidates if offer.price in c.values)
    return [replace(offer, currency=offer.currency or next(filter(None, currencies), None))]


def declared_offer(shop: Shop, declared: Declared, name: str | None) -> Offer | None:
    price, currency = shop.amount(declared)
    own = declared.name
    if own and name and likeness(own, name) < _LIKE:
        own = f"{name}, {own}"  # a variant's name may be just "Large"
    parts = (declared.sku or own or declared.url or name, declared.seller, declared.location)
    item = " / ".join(filter(None, parts)) or OWN_ITEM
    offer = Offer(item, own or name, price, currency, declared.availability, declared.sku, *parts[1:])
    return offer if price or offer.unavailable else None


def _priced(shop: Shop, product: Product, name: str | None) -> list[Offer]:
    offers = (declared_offer(shop, declared, name) for declared in product.offers)
    found = list(dict.fromkeys(offer for offer in offers if offer))
    return found if any(offer.price for offer in found) else []


def _support(shop: Shop, price: Decimal | None) -> float:
    """The best score with which the page shows this amount."""
    return max((c.score for c in shop.showing(price)), default=float("-inf"))


def _overrules(shop: Shop, shown: Candidate, declared: Offer) -> bool:
    """Markup can hold the list price, the price before tax, or cents; people pay what they are shown."""
    if shown.score < CONVINCING:
        return False
    showing = shop.showing(declared.price)
    if not showing:
        return shown.score >= CONVINCING + 1
    if all(c.signs & (DISQUALIFYING | {"named former", "without tax"}) for c in showing if c.score > -6):
        return True
    return shown.score > _support(shop, declared.price) + _TRUST_IN_MARKUP


def _as_shown(shop: Shop, offer: Offer, shown: Candidate) -> Offer:
    return replace(
        offer, price=shown.money.amount(shop.notation), currency=shown.money.currency or offer.currency
    )
