"""Looking up stored prices."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import Connection

from watcher.errors import UsageError
from watcher.model.events import iso_time
from watcher.model.offers import Observation, Offer
from watcher.model.watch import Watch, has_tag
from watcher.prices.comparing import Match, Quote, matches
from watcher.store.prices import comparable, observations_of
from watcher.store.watches import watches_of_kind
from watcher.watches.manage import WatchRef, find_watch

COLUMNS = (
    *("watch", "url", "item", "name", "price", "currency", "availability", "sku"),
    *("seller", "location", "time", "gone", "source", "licence"),
    *("gtin", "brand", "link", "doubt"),
)


@dataclass(frozen=True, slots=True)
class Series:
    """One item of one watch, with its observations, oldest first."""

    watch: Watch
    observations: list[Observation]

    @property
    def last(self) -> Observation:
        return self.observations[-1]

    @property
    def prices(self) -> list[Decimal]:
        return [each.offer.price for each in self.observations if each.offer.price is not None]

    def lines(self) -> Iterator[dict[str, object]]:
        """Each observation, under the names in COLUMNS."""
        for each in self.observations:
            offer = each.offer
            line = {"watch": self.watch.label, "url": self.watch.url, "item": offer.item, **offer.as_json()}
            yield {**line, "time": iso_time(each.time), "gone": each.gone} | {
                "source": offer.source,
                "licence": offer.licence,
            }


def price_watches(connection: Connection, name: WatchRef | None, tag: str | None) -> list[Watch]:
    if name is not None:
        watch = find_watch(connection, name).watch
        if not watch.has_offers:
            raise UsageError(
                f'{watch.label} does not watch prices. Set its `kind` to "price", or `prices` on a site.'
            )
        watches = [watch]
    else:
        stored = watches_of_kind(connection, "price", "site")
        watches = [each.watch for each in stored if each.state != "removed" and each.watch.has_offers]
    tagged = [watch for watch in watches if has_tag(watch.tags, tag)]
    if tag is not None and not tagged:
        raise UsageError(f"No price watch has the tag {tag!r}.")
    return tagged


def price_series(
    connection: Connection, watches: Iterable[Watch], words: str | None, *, history: bool
) -> Iterator[Series]:
    """The items that have all of `words`: with their whole history, or those on offer now."""
    for watch in watches:
        items = defaultdict(list)
        for observation in observations_of(connection, watch.id, latest=not history):
            items[observation.page_id, observation.offer.item].append(observation)
        for _, observed in sorted(items.items()):
            series = Series(watch, observed)
            if (history or not series.last.gone) and _has_words(series.last.offer, words):
                yield series


def compare_prices(
    connection: Connection, watch: WatchRef | None = None, *, tag: str | None = None, item: str | None = None
) -> list[Match]:
    """The products that several shops offer: those of one watch or tag, or with the words of `item`."""
    everyone = {each.id: each for each in price_watches(connection, None, None)}
    chosen = {each.id for each in price_watches(connection, watch, tag)} if watch or tag else everyone
    found = matches(Quote(everyone[watch_id], seen) for watch_id, seen in comparable(connection, everyone))
    return [
        match
        for match in found
        if any(q.watch.id in chosen and _has_words(q.offer, item, match.name) for q in match.quotes)
    ]


def _has_words(offer: Offer, words: str | None, more: str = "") -> bool:
    text = " ".join(filter(None, (offer.label, offer.item, offer.brand, offer.gtin, more))) if words else ""
    return all(word in text.casefold() for word in (words or "").casefold().split())


def lowest(all_series: Iterable[Series]) -> list[Series]:
    """The cheapest offer that can be bought, in each currency: amounts are never converted."""
    cheapest: dict[str, Series] = {}
    for series in all_series:
        offer = series.last.offer
        if offer.price is not None and not offer.unavailable:
            rival = cheapest.setdefault(offer.currency or "", series)
            if offer.price < rival.prices[-1]:
                cheapest[offer.currency or ""] = series
    return [cheapest[currency] for currency in sorted(cheapest)]
