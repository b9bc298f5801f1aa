"""The offers of a version, whichever way its page gives them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from datetime import date

from watcher.documents.formats.records import number_repeats, shorten
from watcher.documents.outline import shape
from watcher.documents.text import normalise
from watcher.model.content import Version
from watcher.model.offers import Offer
from watcher.model.watch import Watch
from watcher.prices.offers.cues import PRICE_NAME, is_other_price, is_price_caption, is_term
from watcher.prices.offers.declared import Product
from watcher.prices.offers.evidence import Candidate
from watcher.prices.offers.fields import field_offers
from watcher.prices.offers.landmarks import HEADINGS
from watcher.prices.offers.links import product_link
from watcher.prices.offers.listings import listing_rows, row_offers
from watcher.prices.offers.model import Model
from watcher.prices.offers.product import (
    CONVINCING,
    PLAUSIBLE,
    best_shown,
    declared_offer,
    own_products,
    product_offers,
)
from watcher.prices.offers.rows import Row
from watcher.prices.offers.selected import selected_offers
from watcher.prices.offers.shop import Shop
from watcher.prices.offers.spots import as_listed, as_own

_FULL_LIST = 8  # rows; a product seldom has so many neighbours without a heading that says so
_PRICE_BOX = 3  # rows
_CATEGORY = 24  # rows; and never so many
_INTRODUCTION = 600  # characters


def find_offers(
    version: Version, watch: Watch, model: Model | None = None, day: date | None = None
) -> tuple[Offer, ...]:
    """The offers, the page's own product first. Raises PageError where 1.299 could mean either."""
    if version.format == "offers":
        return version.offers
    if version.tree is None:
        offers = field_offers(version, watch)
    else:
        shop = Shop(version.tree, version, watch, model, day)
        offers = selected_offers(shop, watch.select) if watch.select else _page_offers(shop)
    return _finished(offers, watch)


def own_offers(version: Version, watch: Watch) -> tuple[Offer, ...]:
    """The offers of one product's own page, and none of any other page, though it may name a price."""
    if version.tree is None or version.format != "html":
        return ()
    shop = Shop(version.tree, version, watch)
    offers = _page_offers(shop)
    if not offers or any(offer.spot and offer.spot.is_listed for offer in offers):
        return ()
    # A category may call itself a product, with the range of its prices.
    rows = _in_view(shop, listing_rows(shop, shop.flat.root))
    if sum(bool(row.link) for row in rows) >= _FULL_LIST and not _is_sold_above(shop, rows[0]):
        shown = best_shown(shop, rows)
        if not (shown and shown.chance >= CONVINCING) and not any(
            offer.sku or offer.gtin for offer in offers
        ):
            return ()
    is_declared = any(
        each.price or each.availability for product in own_products(shop) for each in product.offers
    )
    if is_declared:
        is_article = "article" in shop.meta.get("og:type", "")  # a review declares what it is about
        return () if is_article and not offers[0].availability else _finished(offers, watch)
    is_priced = offers[0].price is None or any(
        c.chance >= CONVINCING / 2 for c in shop.showing(offers[0].price)
    )
    is_sold = offers[0].availability and (offers[0].price or shop.page.is_titled)
    return _finished(offers, watch) if is_priced and is_sold else ()


def _finished(offers: list[Offer], watch: Watch) -> tuple[Offer, ...]:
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
        return as_own(shop, product_offers(shop, own), is_declared=True)
    everywhere = _without_terms(shop, listing_rows(shop, shop.flat.root), own)
    rows = _in_view(shop, everywhere)
    if len(rows) < 2 and not best_shown(shop) and not _states_stock(own):
        rows = _list_out_of_view(shop, everywhere, own) or rows
    is_list = _lists_things(shop, rows)
    declared = [] if own else _declared_list(shop)
    if len(declared) >= max(2, len(rows)) and (is_list or not best_shown(shop)):
        return as_listed(shop, declared)
    # A category may call itself a product, to get stars in search results.
    is_category = len(rows) >= _FULL_LIST and not _states_stock(own)
    if is_list and (is_category or not any(product.name for product in own)):
        shown = best_shown(shop)
        rows.sort(key=lambda row: not (shown and _is_featured(shop, shown, [row])))
        return as_listed(shop, row_offers(shop, rows))
    neighbours = rows if _are_related_products(shop, rows) else []
    offers = as_own(shop, product_offers(shop, own, neighbours), is_declared=False)
    is_product = bool(own or neighbours) and len(rows) < _CATEGORY
    return offers if offers or is_product else as_listed(shop, row_offers(shop, rows))


def _without_terms(shop: Shop, rows: list[Row], own: list[Product]) -> list[Row]:
    """The rows without instalments and bulk prices, if the page has a product. Else those are plans."""
    goods = [row for row in rows if row.link or not is_term(row.name)]
    if len(goods) == len(rows):
        return rows
    listed = {c.money.at for row in rows for c in shop.candidates_in(row.element)}
    others = (c for c in shop.candidates if c.money.at not in listed and c.chance >= PLAUSIBLE)
    buttons = (at for at in shop.page.buy_buttons if not any(shop.flat.holds(r.element, at) for r in rows))
    return goods if own or any(others) or any(buttons) else rows


def _declared_list(shop: Shop) -> list[Offer]:
    products = (p for p in shop.products if p.element is None or not shop.page.is_aside(p.element))
    offers = (declared_offer(shop, offer, product.name) for product in products for offer in product.offers)
    return list({offer.item: offer for offer in offers if offer and offer.name}.values())


def _in_view(shop: Shop, rows: list[Row]) -> list[Row]:
    """The visible rows of the page's own lists. A "recommended" plan counts with its siblings."""
    rows = [row for row in rows if next(row.element.iterancestors("aside"), None) is None]
    boxes = {row.element.getparent() for row in rows if not shop.page.is_aside(row.element)}
    return [r for r in rows if r.element.getparent() in boxes and "hidden" not in shop.page.zone(r.element)]


def _list_out_of_view(shop: Shop, rows: list[Row], own: list[Product]) -> list[Row]:
    """The page's only list, where that is hidden, shares a box with filters, or is a carousel or a menu."""
    page, lists = shop.page, defaultdict(list)
    for row in rows:
        zone = page.zone(row.element)
        frame = next(row.element.iterancestors("aside", "nav", "header", "footer", "dialog"), None)
        if frame is None and zone.isdisjoint(("neighbours", "titled others")):
            lists[shape(row.element), "hidden" in zone].append(row)
    for found in sorted(lists.values(), key=len, reverse=True):
        zone, start = page.zone(found[0].element), shop.flat.spans[found[0].element][0]
        if "others" not in zone and sum(bool(row.link) for row in found) >= _FULL_LIST:
            return found
        # Neighbours come after a product's description; a page's own list comes at once.
        is_at_once = page.headline is not None and page.start < start < page.end + _INTRODUCTION
        if is_at_once and "hidden" not in zone and len(found) > 1 and not any(each.name for each in own):
            return found
    return []


def _states_stock(own: list[Product]) -> bool:
    return any(offer.availability for product in own for offer in product.offers)


def _lists_things(shop: Shop, rows: list[Row]) -> bool:
    """Whether the rows are the page's matter, and not the neighbours or the price box of a product."""
    if len(rows) < 2 or _are_related_products(shop, rows):
        return False
    shown = best_shown(shop)
    if shown is None:
        return shop.page.availability(shop.page.start, shop.flat.spans[rows[0].element][0]) is None
    holder = next((row for row in rows if shop.flat.holds(row.element, shown.money.at)), None)
    if holder is None:
        return _is_featured(shop, shown, rows) or (
            shown.chance < CONVINCING / 2 and len(rows) >= _FULL_LIST and not _is_sold_above(shop, rows[0])
        )
    box = holder.element.getparent()
    return not _is_price_box(shop, holder, [row for row in rows if row.element.getparent() is box])


def _is_featured(shop: Shop, shown: Candidate, rows: list[Row]) -> bool:
    """Whether the amount only repeats a row, with its link: a list's "Deal of the day"."""
    twins = [row.link for row in rows if row.link and row.price and row.price.values & shown.values]
    if not twins:
        return False
    boxes = [each for each in shop.page.branch(shown.element) if shop.flat.length(each) < _INTRODUCTION]
    links = {product_link(a.get("href", ""), shop.url) for box in boxes[-1:] for a in box.iter("a")}
    return any(product_link(link) in links - {product_link(shop.url)} for link in twins)


def _is_sold_above(shop: Shop, row: Row) -> bool:
    start, end = shop.page.start, shop.flat.spans[row.element][0]
    return shop.page.can_buy(start, end) is not None or shop.page.availability(end=end) is not None


def _is_price_box(shop: Shop, holder: Row, rows: list[Row]) -> bool:
    """Whether the rows are one product's price box: there one line calls its amount the price."""
    is_net = (row.price.features.get("by a price with tax") for row in rows if row.price and not row.link)
    if any(is_price_caption(row.name) for row in rows) or (len(rows) <= _PRICE_BOX and any(is_net)):
        return True
    captioned = [row for row in rows if row.price and _follows_caption(shop, row.price.money.start)]
    is_bare = next(holder.element.iter("img", *HEADINGS), None) is None
    return is_bare and captioned == [holder] and len(rows) <= _PRICE_BOX


def _follows_caption(shop: Shop, position: int) -> bool:
    words = shop.flat.between(max(0, position - 25), position).lower()
    return words.endswith((":", "：")) and bool(PRICE_NAME.search(words)) and not is_other_price(words)


def _are_related_products(shop: Shop, rows: list[Row]) -> bool:
    """Whether these are links to other things, below the page's own buy button or "Sold out"."""
    if not rows or shop.page.headline is None or not all(row.link for row in rows):
        return False
    start, end = shop.page.start, shop.flat.spans[rows[0].element][0]
    if len(rows) < _FULL_LIST and any(start <= button < end for button in shop.page.buy_buttons):
        return True
    return start < end and shop.page.availability(end=end) == "OutOfStock"
