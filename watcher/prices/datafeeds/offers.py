"""From a feed's bytes to its offers, by its mapping."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from watcher.documents.decode import decode
from watcher.documents.formats.archives import gunzip, unzip_data
from watcher.documents.formats.records import number_repeats
from watcher.documents.formats.sizes import check_count
from watcher.documents.sniff import sniff
from watcher.documents.text import normalise
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.offers import UNAVAILABLE, Offer
from watcher.model.watch import Limits, Watch
from watcher.prices.datafeeds.mapping import FILTERS, PLACEHOLDER, PRESETS
from watcher.prices.datafeeds.rows import Row, csv_rows, json_rows, xml_rows
from watcher.prices.offers.amounts import Notation, decimal_mark, is_sane
from watcher.prices.offers.currencies import currency_code, currency_in_label
from watcher.prices.offers.declared import valid_gtin
from watcher.prices.offers.money import parse_price
from watcher.prices.offers.stock import availability_name
from watcher.words.phrases import Wording

Reader = Callable[[Row], str | None]
_TOTAL = Wording("prices", r"<total>\W*", re.IGNORECASE)  # names a last row that sums up the others

# Places and names repeat from record to record: one string serves them all.
_clean = lru_cache(maxsize=256)(normalise)
_availability = lru_cache(maxsize=256)(availability_name)


def feed_offers(snapshot: Snapshot, watch: Watch, limits: Limits) -> tuple[Offer, ...]:
    """The feed's offers in its own order, by which a cut can be known."""
    feed = _mapping(watch)
    paths = _paths(feed)
    is_wanted = _filter(feed, paths, watch)
    records, seen = [], 0
    for row in _rows(snapshot, feed, paths, watch, limits):
        check_count(seen := seen + 1, "records", limits)
        if is_wanted(row):
            records.append(row)
    offers = list(_offers(records, feed, paths))
    if not seen:
        advice = f" at {feed['record']}; see the feed's `record`" if "record" in feed else ""
        raise PageError(f"the feed has no records{advice}")
    if not records:
        raise PageError(f"none of the feed's {seen:,} records passes the watch's filters")
    if not offers:
        raise PageError(f"none of the feed's records has a price in {feed['fields']['price']!r}")
    return _with_unique_items(offers)


def _mapping(watch: Watch) -> dict[str, Any]:
    """The preset, overridden by the watch's `feed` table, and that by the watch's own options."""
    own = {name: getattr(watch, name) for name in ("currency", "decimal", "source", "licence")}
    feed = {"source": watch.url, **PRESETS.get(watch.preset or "", {}), **(watch.feed or {})}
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
    text = decode(body, content_type, watch.encoding)
    if format in ("xml", "feed"):
        source = io.BytesIO(text.lstrip().encode())
        return xml_rows(source, feed.get("record"), paths, limits, has_namespaces="xmlns" in text)
    if format == "json":
        return json_rows(text, feed.get("record"), paths, limits)
    return csv_rows(text, paths)


def _reader(spec: str, paths: list[str]) -> Reader:
    """Reads a field, or a template such as "{town} ({postcode})", from a row."""
    if spec in paths:
        at = paths.index(spec)
        return lambda row: _clean(str(row[at])) or None
    literals = [text.replace("{", "{{").replace("}", "}}") for text in PLACEHOLDER.split(spec)[::2]]
    places = [f"{{{paths.index(path)}!s}}" for path in PLACEHOLDER.findall(spec)]
    template = "".join(chain.from_iterable(zip(literals, [*places, ""], strict=True)))
    return lambda row: _clean(template.format(*row)).strip(", ") or None


def _filter(feed: Mapping[str, Any], paths: list[str], watch: Watch) -> Callable[[Row], bool]:
    conditions = list(feed.get("where", {}).items())
    if watch.fuels:
        conditions.append((feed["filters"]["fuels"], watch.fuels))
    tests = [(_reader(spec, paths), {value.casefold() for value in values}) for spec, values in conditions]
    postcode = _reader(feed["filters"]["postcodes"], paths) if watch.postcodes else None

    def is_wanted(row: Row) -> bool:
        if postcode and not (postcode(row) or "").startswith(watch.postcodes):
            return False
        return not tests or all((read(row) or "").casefold() in values for read, values in tests)

    return is_wanted


def _offers(rows: list[Row], feed: Mapping[str, Any], paths: list[str]) -> Iterator[Offer]:
    spec = feed["fields"]["price"]
    readers = {name: _reader(spec, paths) for name, spec in feed["fields"].items()}
    key = [_reader(spec, paths) for spec in feed["key"]]
    price_of = itemgetter(paths.index(spec)) if spec in paths else readers["price"]
    written = (price for price in map(price_of, rows) if isinstance(price, str))
    usual = feed.get("currency") or currency_in_label(spec, None)
    mark = feed.get("decimal") or next(filter(None, map(decimal_mark, written)), None)

    @lru_cache(maxsize=4096)
    def money(price: str | Decimal | None, stated: str | None) -> tuple[Decimal | None, str | None]:
        code = currency_code(stated, usual)
        if isinstance(price, Decimal):
            return price if is_sane(price) else None, code or usual
        amount, marked = parse_price(_clean(price or ""), Notation(mark, code or usual))
        return amount, code or marked or usual

    for row in rows:
        get = {name: read(row) for name, read in readers.items()}.get
        price, currency = money(price_of(row), get("currency"))
        availability = _availability(get("availability"))
        if price or availability in UNAVAILABLE:  # feeds write a missing price as blank or as zero
            item = " / ".join([read(row) or "" for read in key])
            if row is rows[-1] and _TOTAL.fullmatch(get("name") or item):
                continue
            credit = get("source") or feed["source"], get("licence") or feed.get("licence")
            where = get("sku"), get("seller"), get("location")
            known = (code := get("gtin")) and valid_gtin(code), get("brand"), get("url")
            yield Offer(item, get("name"), price or None, currency, availability, *where, *credit, *known)


def _with_unique_items(offers: list[Offer]) -> tuple[Offer, ...]:
    """Number offers of one key by their label and price, since their order in the feed means nothing."""
    counts = Counter(offer.item for offer in offers)
    twins = [n for n, offer in enumerate(offers) if counts[offer.item] > 1]
    twins.sort(key=lambda n: (offers[n].item, offers[n].label, offers[n].price or 0))
    alone = [item for item, count in counts.items() if count == 1] if twins else []
    items = islice(number_repeats([*alone, *(offers[n].item for n in twins)]), len(alone), None)
    for n, item in zip(twins, items, strict=True):
        offers[n] = replace(offers[n], item=item)
    return tuple(offers)
