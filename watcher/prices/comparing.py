"""One product in several shops."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from watcher.model.offers import OWN_ITEM, Observation, Offer
from watcher.model.watch import Watch

COLUMNS = (
    "product",
    "gtin",
    "tag",
    "shop",
    "watch",
    "link",
    "name",
    "price",
    "currency",
    "availability",
    "lowest",
)


@dataclass(frozen=True, slots=True)
class Quote:
    """What one shop asks."""

    watch: Watch
    seen: Observation

    @property
    def offer(self) -> Offer:
        return self.seen.offer

    @property
    def shop(self) -> str:
        host = urlsplit(self.watch.url).netloc.rpartition("@")[2].removeprefix("www.")
        return f"{self.offer.seller} ({host})" if self.offer.seller and self.watch.feed else host


@dataclass(frozen=True, slots=True)
class Match:
    """One product, known by a GTIN or by a tag."""

    quotes: Sequence[Quote]  # cheapest first
    gtin: str | None = None
    tag: str | None = None

    @property
    def name(self) -> str:
        return self.tag or min((quote.offer.name or "" for quote in self.quotes), key=len) or self.gtin or ""

    def is_lowest(self, quote: Quote) -> bool:
        """Whether no offer in stock is cheaper in its currency. One without a currency competes with all."""
        offer = quote.offer
        rivals = (each.offer for each in self.quotes if offer.currency in (None, each.offer.currency))
        prices = (rival.price or 0 for rival in rivals if _can_be_bought(rival))
        return _can_be_bought(offer) and offer.price == min(prices)

    def at(self, shop: str) -> list[Quote]:
        return [quote for quote in self.quotes if quote.shop == shop]

    def lines(self) -> Iterator[dict[str, object]]:
        """Each quote, under the names in COLUMNS."""
        for quote in self.quotes:
            line = quote.offer.as_json() | {"product": self.name, "tag": self.tag, "shop": quote.shop}
            whole = {**line, "watch": quote.watch.label, "lowest": self.is_lowest(quote)}
            yield {name: whole[name] for name in COLUMNS}


def matches(quotes: Iterable[Quote]) -> list[Match]:
    """The products that two watches or shops offer. A tag matches the watches of one product each."""
    by_gtin, by_watch, by_tag = defaultdict(list), defaultdict(list), defaultdict(list)
    for quote in sorted(quotes, key=_cheapness):
        if quote.offer.gtin:
            by_gtin[_code(quote)].append(quote)
        if quote.watch.kind == "price":
            by_watch[quote.watch.id].append(quote)
    for own in filter(_are_of_one_product, by_watch.values()):
        for tag in own[0].watch.tags:
            by_tag[tag.casefold()].append(own)
    found: list[Match] = []
    for tag, products in sorted(by_tag.items()):
        stated = Counter(code for own in products for code in set(map(_code, own)) if code)
        tagged = [next((each for each in own if stated[_code(each)] > 1), own[0]) for own in products]
        codes = set(filter(None, map(_code, tagged)))
        if len(codes) > 1:  # different products, whatever their tag
            tagged = [quote for quote in tagged if not _code(quote)]
        # A tag joins a shop that states no GTIN to those that do.
        joined = by_gtin.pop(min(codes), []) if len(codes) == 1 and len(tagged) > 1 else []
        members = sorted([*tagged, *(each for each in joined if each not in tagged)], key=_cheapness)
        if len(members) > 1:
            found.append(Match(members, joined[0].offer.gtin if joined else None, tag))
    for same in by_gtin.values():
        if len({(quote.watch.id, quote.shop) for quote in same}) > 1:
            found.append(Match(same, same[0].offer.gtin))
    return sorted(found, key=lambda match: match.name.casefold())


def shops_of(found: Iterable[Match]) -> list[str]:
    return sorted({quote.shop for match in found for quote in match.quotes})


def _are_of_one_product(quotes: Sequence[Quote]) -> bool:
    """Whether they are one offer, or variants with one page between them, and not rows of a list."""
    pages = {(quote.offer.url or "").partition("?")[0] for quote in quotes}
    return (len(pages) == 1 and "" not in pages) or [quote.offer.item for quote in quotes] == [OWN_ITEM]


def _code(quote: Quote) -> str:
    return (quote.offer.gtin or "").lstrip("0")


def _can_be_bought(offer: Offer) -> bool:
    return offer.price is not None and not offer.unavailable


def _cheapness(quote: Quote) -> tuple[object, ...]:
    return not _can_be_bought(quote.offer), quote.offer.currency or "", quote.offer.price or 0
