"""From a feed's bytes to its offers, by its mapping."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from watcher.documents.datafeeds.mapping import FILTERS, PLACEHOLDER, PRESETS
from watcher.documents.datafeeds.rows import Row, csv_rows, json_rows, xml_rows
from watcher.documents.decode import decode
from watcher.documents.formats.archives import gunzip, unzip_data
from watcher.documents.formats.records import number_repeats
from watcher.documents.formats.sizes import check_count
from watcher.documents.offers.amounts import Notation, decimal_mark, is_sane
from watcher.documents.offers.currencies import currency_code
from watcher.documents.offers.money import parse_price
from watcher.documents.offers.stock import availability_name
from watcher.documents.sniff import sniff
from watcher.documents.text import normalise
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.offers import UNAVAILABLE, Offer
from watcher.model.watch import Limits, Watch

Record = dict[str, str | Decimal]

# Places and names repeat from record to record: one string serves them all.
_clean = lru_cache(maxsize=256)(normalise)


def feed_offers(snapshot: Snapshot, watch: Watch, limits: Limits) -> tuple[Offer, ...]:
    feed = _mapping(watch)
    paths = _paths(feed)
    records, seen = [], 0
    for row in _rows(snapshot, feed, paths, watch, limits):
        check_count(seen := seen + 1, "records", limits)
        record = dict(zip(paths, row, strict=True))
        if _is_wanted(record, feed, watch):
            records.append(record)
    notation = Notation(
        decimal=feed.get("decimal") or _shown_mark(records, feed), currency=feed.get("currency")
    )
    offers = [offer for record in records if (offer := _offer(record, feed, notation))]
    if not seen:
        raise PageError(
            f"the feed has no records at {feed.get('record', 'its top')}; see the feed's `record`"
        )
    if not records:
        raise PageError(f"none of the feed's {seen:,} records passes the watch's filters")
    if not offers:
        raise PageError(f"none of the feed's records has a price in {feed['fields']['price']!r}")
    return _with_unique_items(offers)


def _mapping(watch: Watch) -> dict[str, Any]:
    """The preset, under the watch's own table, under its own options."""
    own = {name: getattr(watch, name) for name in ("currency", "decimal", "source", "licence")}
    feed = {**PRESETS.get(watch.preset or "", {}), **(watch.feed or {})}
    feed |= {name: value for name, value in own.items() if value}
    if "fields" not in feed:
        raise PageError("the feed's mapping needs `fields`, or the watch a `preset`")
    for name in FILTERS:
        if getattr(watch, name) and name not in feed.get("filters", {}):
            raise PageError(f"`{name}` needs the feed's `filters` to say which field it applies to")
    fields = feed["fields"]
    own_key = [fields[name] for name in ("sku", "name") if name in fields][:1]
    own_key += [fields[name] for name in ("seller", "location") if name in fields]
    return feed | {"key": feed.get("key") or watch.key or own_key}


def _paths(feed: Mapping[str, Any]) -> list[str]:
    specs = [
        *feed["key"],
        *feed["fields"].values(),
        *feed.get("filters", {}).values(),
        *feed.get("where", {}),
    ]
    return list(dict.fromkeys(path for spec in specs for path in PLACEHOLDER.findall(spec) or [spec]))


def _rows(
    snapshot: Snapshot, feed: Mapping[str, Any], paths: list[str], watch: Watch, limits: Limits
) -> Iterator[Row]:
    body, content_type = snapshot.body, snapshot.content_type
    format = sniff(body, content_type)
    if format in ("gzip", "zip"):
        body = gunzip(body, limits) if format == "gzip" else unzip_data(body, feed.get("file"), limits)
        format, content_type = sniff(body, None), None
    elif format == "html" and sniff(body, None) != "html":
        format = sniff(body, None)  # scripts that export data often leave the header at its default
    if format not in ("xml", "feed", "json", "csv", "text"):
        raise PageError(f"the reply is {format}, not the CSV, JSON or XML of a data feed")
    text = decode(body, content_type, watch.encoding, html=False)
    if format == "json":
        return json_rows(text, feed.get("record"), paths, limits)
    if format in ("xml", "feed"):
        return xml_rows(text, feed.get("record"), paths, limits)
    return csv_rows(text, paths)


def _field(record: Record, spec: str | None) -> str | None:
    if spec is None:
        return None
    if spec in record:
        return _clean(str(record[spec])) or None
    return _clean(PLACEHOLDER.sub(lambda found: str(record[found[1]]), spec)).strip(", ") or None


def _is_wanted(record: Record, feed: Mapping[str, Any], watch: Watch) -> bool:
    if watch.postcodes and not (_field(record, feed["filters"]["postcodes"]) or "").startswith(
        watch.postcodes
    ):
        return False
    conditions = list(feed.get("where", {}).items())
    if watch.fuels:
        conditions.append((feed["filters"]["fuels"], watch.fuels))
    return all(
        (_field(record, spec) or "").casefold() in map(str.casefold, values) for spec, values in conditions
    )


def _shown_mark(records: list[Record], feed: Mapping[str, Any]) -> str | None:
    """The decimal mark that the feed's own prices give away."""
    prices = (record.get(feed["fields"]["price"]) for record in records)
    return next((mark for price in prices if isinstance(price, str) and (mark := decimal_mark(price))), None)


def _offer(record: Record, feed: Mapping[str, Any], notation: Notation) -> Offer | None:
    values = {name: _field(record, spec) for name, spec in feed["fields"].items()}
    number = record.get(feed["fields"]["price"])
    price: Decimal | None
    if isinstance(number, Decimal):
        price, currency = number if is_sane(number) else None, None
    else:
        price, currency = parse_price(values["price"] or "", notation)
    availability = availability_name(values.get("availability"))
    if not price and availability not in UNAVAILABLE:
        return None  # feeds write a missing price as blank or as zero
    return Offer(
        item=" / ".join(_field(record, spec) or "" for spec in feed["key"]),
        name=values.get("name"),
        price=price or None,
        currency=currency_code(values.get("currency"), notation.currency) or currency or notation.currency,
        availability=availability,
        sku=values.get("sku"),
        seller=values.get("seller"),
        location=values.get("location"),
        source=values.get("source") or feed.get("source"),
        licence=values.get("licence") or feed.get("licence"),
    )


def _with_unique_items(offers: list[Offer]) -> tuple[Offer, ...]:
    """In the order of their keys, since a feed's own order means nothing."""
    offers.sort(key=lambda offer: (offer.item, offer.label, offer.price or 0))
    items = number_repeats(offer.item for offer in offers)
    return tuple(
        offer if item == offer.item else replace(offer, item=item)
        for offer, item in zip(offers, items, strict=True)
    )
