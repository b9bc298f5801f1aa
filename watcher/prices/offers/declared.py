"""The products and offers that a page's markup declares."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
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
_USUAL = re.compile("list|regular", re.IGNORECASE)
_ANYBODY = re.compile("end.?user|consumer|retail|private", re.IGNORECASE)
_OFFER_TYPES = frozenset({"offer", "aggregateoffer", "offering", "loose"})
_PIECES = frozenset({"", "C62", "H87", "EA", "PCE", "EACH", "PIECE"})
_LAPSED = "@lapsed"
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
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
    gtin: str | None = None
    brand: str | None = None
    element: Element | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Product:
    name: str | None
    offers: tuple[Declared, ...]
    url: str | None = None
    listed: bool = False  # an item of a list
    element: Element | None = None


def declared_products(root: Element, meta: Mapping[str, str], day: date) -> list[Product]:
    """The products of JSON-LD first, then of microdata and RDFa, then of Open Graph."""
    everything = list(markup.walk(markup.nodes(root)))
    by_id = {
        node["@id"]: node for node, _ in everything if isinstance(node.get("@id"), str) and len(node) > 2
    }
    _join_variants([node for node, _ in everything])
    for node, _ in everything:
        _drop_lapsed(node, day.isoformat())
    used: set[int] = set()
    products = []
    # Offers that no product claims are taken last.
    for node, path in sorted(
        everything, key=lambda pair: (not _is_product(pair[0]), "hasvariant" not in pair[0])
    ):
        if id(node) in used or not (_is_product(node) or markup.types(node) & _OFFER_TYPES):
            continue
        offers = tuple(_offers(node, by_id, used))
        if _NEIGHBOURS.isdisjoint(path) and (_is_product(node) or any(offer.price for offer in offers)):
            name = None if "loose" in markup.types(node) else _words(node, "itemoffered", "name")
            listed = not _LISTS.isdisjoint(path)
            products.append(Product(name, offers, _words(node, "url"), listed, node.get(markup.ELEMENT)))
    return products + _open_graph(meta)


def _join_variants(nodes: list[Node]) -> None:
    """Variants that name their group become its own, as if it had listed them."""
    groups: dict[str, Node] = {}
    for node in sorted((node for node in nodes if "productgroup" in markup.types(node)), key=len):
        groups |= dict.fromkeys(_ids(node), node)
    for node in nodes:
        parent = next(iter(markup.values(node, "isvariantof")), None) or _words(node, "inproductgroupwithid")
        names = _ids(parent) if isinstance(parent, dict) else [str(parent)] if parent else []
        if names and _is_product(node):
            # Where the group is described nowhere else, the first variant's mention of it stands for it.
            group = next((groups[name] for name in names if name in groups), None)
            if group is None:
                group = parent if isinstance(parent, dict) else node
                groups |= dict.fromkeys(names, group)
                group["@type"] = "Product"
            known = markup.values(group, "hasvariant")
            listed = (each.get("@id") if isinstance(each, dict) else each for each in known)
            if all(each is not node for each in known) and node.get("@id", "") not in listed:
                group["hasvariant"] = [*known, node]


def _ids(node: Node) -> list[str]:
    return [name for key in ("@id", "productgroupid", "url", "name") if (name := markup.text(node, key))]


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
        given = _without_tiers(given)
        for offer in given or [thing]:
            parts = [part for part in linked(offer, "offers") if offer is not thing and _price(part)]
            parts = _without_tiers(parts)
            for part in parts or [offer]:
                found = _declared(part, offer, thing, is_only=len(parts or given) < 2)
                yield replace(found, brand=_words(thing, "brand") or _words(product, "brand"))


def _without_tiers(offers: list[Node]) -> list[Node]:
    """The offers without bulk and trade prices of a thing that anybody can buy singly."""
    plain = [_is_plain_price(offer) and not _is_for_some(offer) for offer in offers]
    things = [_words(offer, "sku") or _gtin(offer) for offer in offers]
    sold = {thing for thing, is_plain in zip(things, plain, strict=True) if is_plain}
    return [
        offer
        for offer, thing, is_plain in zip(offers, things, plain, strict=True)
        if is_plain or not sold or (thing and thing not in sold)
    ]


def _is_for_some(node: Node) -> bool:
    buyers = str(node.get("eligiblecustomertype") or "")
    return bool(buyers) and not _ANYBODY.search(buyers)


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
        name=_variant_name(offer, item, thing) if has_own_name else None,
        sku=_words(offer, "sku") or _words(item, "sku") or (_words(thing, "sku") if is_only else None),
        seller=_words(offer, "seller", "offeredby"),
        location=_words(offer, "availableatorfrom"),
        url=_words(offer, "url") or _words(thing, "url"),
        gtin=next(filter(None, map(_gtin, (offer, item, *[thing] * is_only))), None),
        element=offer.get(markup.ELEMENT),
    )


def _variant_name(offer: Node, item: Node, thing: Node) -> str | None:
    """The offer's name, with its size and colour: variants may differ only in those."""
    name = _words(offer, "name") or _words(item, "name") or _words(thing, "name")
    traits = (_words(item, trait) or _words(thing, trait) for trait in ("size", "color"))
    said = (name or "").lower()
    unsaid = [each for each in traits if each and not re.search(rf"\b{re.escape(each.lower())}\b", said)]
    return ", ".join(filter(None, (name, *unsaid))) or None


def _gtin(node: Node) -> str | None:
    names = ("gtin", "gtin13", "gtin14", "gtin12", "gtin8", "ean", "upc", "isbn")
    return next(filter(None, (valid_gtin(markup.text(node, name)) for name in names)), None)


def valid_gtin(written: str | None) -> str | None:
    """Its digits, if they check. Templates write zeros or a SKU there, which would match strangers."""
    digits = re.sub(r"[\s-]", "", written or "")
    if not re.fullmatch(r"[0-9]{8}|[0-9]{12,14}", digits) or not int(digits):
        return None
    total = sum(int(digit) * (3 if n % 2 else 1) for n, digit in enumerate(reversed(digits)))
    return None if total % 10 else digits


def _price(offer: Node) -> Node | None:
    """The node that holds an offer's price: itself, or the specification of what anybody pays for one."""
    if markup.text(offer, *_PRICES):
        return offer
    given = (
        part
        for name in ("pricespecification", "haspricespecification")
        for part in markup.values(offer, name)
    )
    parts = [
        part
        for part in given
        if isinstance(part, dict) and markup.text(part, *_PRICES) and _is_plain_price(part)
    ]
    # A list price is the price where no sale is on; a price per kilo, where the thing is sold by weight.
    usual = [part for part in parts if not _NOT_THE_PRICE.search(markup.text(part, "pricetype") or "")]
    if not usual and _LAPSED not in offer:
        return None
    if usual and all(any(_drawbacks(part)[:2]) for part in usual):
        usual += [part for part in parts if _USUAL.search(markup.text(part, "pricetype") or "")]
    return min(usual or parts, key=_drawbacks, default=None)


def _drawbacks(part: Node) -> tuple[bool, ...]:
    """Whether a price is conditional, a rate, net of tax, and no sale price: a key to sort by."""
    measures = [each for each in (part, *markup.values(part, "referencequantity")) if isinstance(each, dict)]
    units = {(markup.text(each, "unitcode", "unittext") or "").upper() for each in measures}
    is_rate = bool(units - _PIECES) or any(markup.text(each, "value") not in (None, "1") for each in measures)
    is_net = str(part.get("valueaddedtaxincluded")).lower().strip("[']") == "false"
    is_sale = "sale" in (markup.text(part, "pricetype") or "").lower() or "validthrough" in part
    is_instalment = any(name in part for name in ("billingduration", "billingincrement")) or bool(
        re.search("instal|subscription", markup.text(part, "pricetype") or "", re.IGNORECASE)
    )
    return is_instalment or _is_for_some(part), is_rate, is_net, not is_sale


def _is_plain_price(part: Node) -> bool:
    """Whether it is no fee, instalment, members' price or bulk tier."""
    quantities = (each for each in markup.values(part, "eligiblequantity") if isinstance(each, dict))
    least = max(
        (machine_amount(markup.text(q, "minvalue", "value") or "") or 0 for q in quantities), default=0
    )
    is_fee = any("charge" in kind for kind in markup.types(part))
    is_other = any(name in part for name in ("validformembertier", "pricecomponenttype"))
    return least <= 1 and not (is_fee or is_other)


def _drop_lapsed(offer: Node, today: str) -> None:
    """Take out the prices whose time is over or has not come, unless templates gave such a date to all."""

    def is_valid(part: Node) -> bool:
        start, end = ((markup.text(part, name) or "")[:10] for name in ("validfrom", "validthrough"))
        return not ((_DAY.fullmatch(start) and start > today) or (_DAY.fullmatch(end) and end < today))

    parts = [part for part in markup.values(offer, "pricespecification") if isinstance(part, dict)]
    if 0 < len(valid := list(filter(is_valid, parts))) < len(parts):
        offer |= {"pricespecification": valid, _LAPSED: True}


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
        gtin=valid_gtin(first("gtin", "ean", "upc", "isbn")),
        brand=first("brand"),
    )
    return [Product(None, (offer,))]


def machine_amount(written: str) -> Decimal | None:
    """A price as schema.org asks for it, with a point for its decimals and nothing else."""
    return Decimal(written) if re.fullmatch(r"\d{1,15}(?:\.\d{1,30})?(?:E\+\d)?", written) else None
