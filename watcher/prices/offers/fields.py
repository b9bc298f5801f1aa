"""The offers in documents other than HTML: fields named as prices, and lines that hold one."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from watcher.model.content import Block, Version
from watcher.model.offers import OWN_ITEM, Offer
from watcher.model.watch import Watch
from watcher.prices.offers import cues
from watcher.prices.offers.amounts import Notation, decimal_mark
from watcher.prices.offers.currencies import currency_code, currency_in_label
from watcher.prices.offers.money import parse_price, plain_figures, scan
from watcher.prices.offers.stock import availability_name

_NOT_AN_AMOUNT = re.compile("currency|date|time|type|unit$|id$|valid|year$|month$")
_LONGEST_LINE = 200


def field_offers(version: Version, watch: Watch) -> list[Offer]:
    records = defaultdict(list)
    for block in version.blocks:
        if block.kind != "text" and version.format != "feed":
            records[block.section, block.row].append(block)
    prices = [block for blocks in records.values() for block in _price_fields(blocks, watch)]
    texts = [block.text for block in prices] or [
        money.figure for block in version.blocks for money in scan(block.text, watch.currency) if money.marked
    ]
    notation = Notation(watch.decimal, watch.currency, next(filter(None, map(decimal_mark, texts)), None))
    if not prices:
        return [offer for block in version.blocks for offer in _line_offers(block.text, notation)]
    offers = (
        offer for blocks in records.values() for offer in _record_offers(blocks, version, watch, notation)
    )
    return list(offers)


def _price_fields(record: Sequence[Block], watch: Watch) -> list[Block]:
    named = [
        block
        for block in record
        if cues.names_price(name := re.sub("(?<=[a-z])(?=[A-Z])", " ", block.column or "").lower())
        and not _NOT_AN_AMOUNT.search(name)
    ]
    present = [block for block in named if not cues.is_other_price((block.column or "").replace("_", " "))]
    return present or named or (list(record) if watch.select else [])


def _record_offers(
    record: Sequence[Block], version: Version, watch: Watch, notation: Notation
) -> Iterator[Offer]:
    fields = {re.split(r"[.@]", (block.column or "").lower())[-1]: block.text.strip('"') for block in record}

    def first(*names: str) -> str | None:
        return next((fields[name] for name in names if name in fields), None)

    prices = _price_fields(record, watch)
    for block in prices:
        is_number = version.format == "json" and re.fullmatch(r"[\d.]+", block.text)
        price, marked = parse_price(block.text.strip('"'), Notation(".") if is_number else notation)
        column = block.column if len(prices) > 1 else None
        stated = currency_code(first("currency", "pricecurrency", "currency_code"), watch.currency)
        offer = Offer(
            item=" / ".join(filter(None, (*block.section, block.row, column))) or OWN_ITEM,
            name=", ".join(filter(None, (first("name", "title") or block.row, column))) or block.column,
            price=price or None,
            currency=stated or marked or currency_in_label(block.column or "", watch.currency),
            availability=availability_name(
                first("availability", "available", "in_stock", "instock", "stock")
            ),
            sku=first("sku"),
        )
        if offer.price or offer.unavailable:
            yield offer


def _line_offers(line: str, notation: Notation) -> Iterator[Offer]:
    """A price list as text: each amount is named by the words before it."""
    text = plain_figures(line)
    amounts = [money for money in scan(text, notation.currency) if money.marked]
    start = 0
    for money in amounts:
        name = text[max(start, money.start - _LONGEST_LINE) : money.start].strip(" .:…–—-|\t")
        name = name or text[: amounts[0].start].strip(" .:…–—-|\t")[:_LONGEST_LINE]
        start = money.end
        if price := money.amount(notation):
            yield Offer(name or OWN_ITEM, name or None, price, money.currency)
