"""The products and offers that a page's markup declares."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from html import unescape

from lxml.etree import _Element as Element

from watcher.documents.html import structured as markup
from watcher.documents.html.structured import Node
from watcher.documents.text import normalise
from watcher.prices.offers.stock import availability_name

_LISTS = frozenset({"itemlistelement"})
_NEIGHBOURS = frozenset(
    {"isrelatedto", "issimilarto", "isaccessoryorsparepartfor", "isconsumablefor", "addon"}
)
_NOT_THE_PRICE = re.compile("list|strike|msrp|srp|invoice|minimum|regular", re.IGNORECASE)
_OFFER_TYPES = frozenset({"offer", "aggregateoffer", "offering", "loose"})
_PRICES = ("price", "lowprice", "hascurrencyvalue")


@dataclass(frozen=True, slots=True)
class Declared:
    """An offer as it is written. What its figure means is settled later, with the page's help."""

    price: str | None
    currency: str | None = None
    availability: str | None = None
    name: str | None = None
    sku: str | None = None
    seller: str | None = None
    location: str | None = None
    url: str | None = None
    element: Element | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Product:
    name: str | None
    offers: tuple[Declared, ...]
    url: str | None = None
    listed: bool = False  # an item of a list
    element: Element | None = None


def declared_products(root: Element, meta: Mapping[str, str]) -> list[Product]:
    """JSON-LD first, then microdata and RDFa, then Open Graph."""
    everything = list(markup.walk(markup.nodes(root)))
    by_id = {
        node["@id"]: node for node, _ in everything if isinstance(node.get("@id"), str) and len(node) > 2
    }
    used: set[int] = set()
    products = []
    # Offers that no product claims are taken last.
    for node, path in sorted(everything, key=lambda pair: not _is_product(pair[0])):
        if id(node) in used or not (_is_product(node) or markup.types(node) & _OFFER_TYPES):
            continue
        offers = tuple(_offers(node, by_id, used))
        if _NEIGHBOURS.isdisjoint(path) and (_is_product(node) or any(offer.price for offer in offers)):
            name = None if "loose" in markup.types(node) else _words(node, "itemoffered", "name")
            listed = not _LISTS.isdisjoint(path)
            products.append(Product(name, offers, _words(node, "url"), listed, node.get(markup.ELEMENT)))
    return products + _open_graph(meta)


def _is_product(node: Node) -> bool:
    kinds = markup.types(node)
    if kinds & _OFFER_TYPES:
        return False
    return bool(kinds & {"product", "productgroup", "individualproduct"}) or "offers" in node


def _offers(product: Node, by_id: Mapping[str, Node], used: set[int]) -> Iterator[Declared]:
    def linked(node: Node, *names: str) -> list[Node]:
        given = (value for name in names for value in markup.values(node, name))
        found = (by_id.get(str(v.get("@id")), v) if isinstance(v, dict) and len(v) < 3 else v for v in given)
        children = [child for child in found if isinstance(child, dict)]
        used.update(map(id, children))
        return children

    for thing in linked(product, "hasvariant") or [product]:
        given = linked(thing, "offers", "offer") or linked(product, "offers")
        for offer in given or [thing]:
            parts = [part for part in linked(offer, "offers") if offer is not thing and _price(part)]
            for part in parts or [offer]:
                yield _declared(part, offer, thing, is_only=len(parts or given) < 2)


def _declared(offer: Node, parent: Node, thing: Node, *, is_only: bool) -> Declared:
    holder = _price(offer) or _price(thing) or offer
    currencies = (
        _words(node, "pricecurrency", "hascurrency", "currency") for node in (holder, offer, parent, thing)
    )
    stock = _words(offer, "availability") or _words(parent, "availability") or _words(thing, "availability")
    item = next((value for value in markup.values(offer, "itemoffered") if isinstance(value, dict)), {})
    has_own_name = "loose" not in markup.types(offer)
    return Declared(
        price=markup.text(holder, *_PRICES),
        currency=next(filter(None, currencies), None),
        availability=availability_name(stock),
        name=(_words(offer, "name") or _words(item, "name") or _words(thing, "name"))
        if has_own_name
        else None,
        sku=_words(offer, "sku") or _words(item, "sku") or (_words(thing, "sku") if is_only else None),
        seller=_words(offer, "seller", "offeredby"),
        location=_words(offer, "availableatorfrom"),
        url=_words(offer, "url"),
        element=offer.get(markup.ELEMENT),
    )


def _price(offer: Node) -> Node | None:
    """The node that holds an offer's price: itself, or the specification that is no list price."""
    if markup.text(offer, *_PRICES):
        return offer
    for name in ("pricespecification", "haspricespecification"):
        for part in markup.values(offer, name):
            if not isinstance(part, dict) or _NOT_THE_PRICE.search(markup.text(part, "pricetype") or ""):
                continue
            is_other = "deliverychargespecification" in markup.types(part) or "validformembertier" in part
            if not is_other and markup.text(part, *_PRICES):
                return part
    return None


def _words(node: Node, *names: str) -> str | None:
    return normalise(unescape(markup.text(node, *names) or ""))[:300] or None


def _open_graph(meta: Mapping[str, str]) -> list[Product]:
    def first(*names: str) -> str | None:
        tags = (meta.get(f"{prefix}:{name}") for name in names for prefix in ("product", "og", "og:product"))
        return normalise(next(filter(None, tags), "")) or None

    price = first("sale_price:amount", "price:amount", "price")
    if not price and "product" not in meta.get("og:type", "").lower():
        return []
    offer = Declared(
        price=price,
        currency=first("sale_price:currency", "price:currency"),
        availability=availability_name(first("availability")),
        sku=first("retailer_item_id"),
    )
    return [Product(None, (offer,))]


def machine_amount(written: str) -> Decimal | None:
    """A price as schema.org asks for it, with a point for its decimals and nothing else."""
    return Decimal(written) if re.fullmatch(r"\d{1,15}(?:\.\d{1,30})?(?:E\+\d)?", written) else None
