"""The offers of a version, whichever way its page gives them."""

from __future__ import annotations

from dataclasses import replace

from watcher.documents.formats.records import number_repeats, shorten
from watcher.documents.offers.fields import field_offers
from watcher.documents.offers.fingerprint import offers_fingerprint
from watcher.documents.offers.listings import Row, listing_rows, row_offers
from watcher.documents.offers.product import best_shown, declared_offer, own_products, product_offers
from watcher.documents.offers.selected import selected_offers
from watcher.documents.offers.shop import Shop
from watcher.documents.text import normalise
from watcher.model.content import Version
from watcher.model.offers import Offer
from watcher.model.watch import Watch

__all__ = ["find_offers", "offers_fingerprint"]


def find_offers(version: Version, watch: Watch) -> tuple[Offer, ...]:
    """The page's own product comes first. Raises PageError for a price such as 1.299 that stays unsettled."""
    if version.format == "offers":
        return version.offers
    if version.tree is None:
        offers = field_offers(version, watch)
    else:
        shop = Shop(version.tree, version, watch)
        offers = selected_offers(shop, watch.select) if watch.select else _page_offers(shop)
    return tuple(
        replace(
            offer,
            item=item,
            name=normalise(offer.name or "") or None,
            currency=offer.currency or watch.currency,
            source=watch.source or watch.url,
            licence=watch.licence,
        )
        for offer, item in zip(
            offers, number_repeats(shorten(normalise(offer.item)) for offer in offers), strict=True
        )
    )


def _page_offers(shop: Shop) -> list[Offer]:
    own = own_products(shop)
    if any(offer.price for product in own for offer in product.offers):
        return product_offers(shop, own)
    rows = [row for row in listing_rows(shop, shop.surface.root) if not _is_aside(shop, row)]
    if not own and len(declared := _declared_list(shop)) > 1 and len(declared) >= len(rows):
        if _lists_things(shop, rows) or not best_shown(shop):
            return declared
    if _lists_things(shop, rows) and not any(product.name for product in own):
        return row_offers(shop, rows)
    return product_offers(shop, own) or ([] if own else row_offers(shop, rows))


def _declared_list(shop: Shop) -> list[Offer]:
    products = (p for p in shop.products if p.element is None or not shop.page.is_aside(p.element))
    offers = (declared_offer(shop, offer, product.name) for product in products for offer in product.offers)
    return list({offer.item: offer for offer in offers if offer and offer.name}.values())


def _is_aside(shop: Shop, row: Row) -> bool:
    return shop.page.is_aside(row.element) or next(row.element.iterancestors("aside"), None) is not None


def _lists_things(shop: Shop, rows: list[Row]) -> bool:
    """Whether the rows are the page's matter, and not the neighbours of a product."""
    if len(rows) < 2:
        return False
    shown = best_shown(shop)
    if shown is None:
        return shop.page.availability(shop.page.start, shop.surface.spans[rows[0].element][0]) is None
    return any(shop.surface.holds(row.element, shown.money.at) for row in rows)
