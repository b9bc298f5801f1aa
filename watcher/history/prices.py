"""Looking up stored prices."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import Connection

from watcher.errors import UsageError
from watcher.model.events import iso_time
from watcher.model.offers import Observation
from watcher.model.watch import Watch, has_tag
from watcher.store.prices import observations_of
from watcher.store.watches import all_watches
from watcher.watches.manage import WatchRef, find_watch

COLUMNS = (
    *("watch", "url", "item", "name", "price", "currency", "availability", "sku"),
    *("seller", "location", "time", "gone", "source", "licence"),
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
        if watch.kind != "price":
            raise UsageError(f'{watch.label} does not watch prices. Set its `kind` to "price".')
        watches = [watch]
    else:
        stored = (each.watch for each in all_watches(connection) if each.state != "removed")
        watches = [watch for watch in stored if watch.kind == "price"]
    tagged = [watch for watch in watches if has_tag(watch.tags, tag)]
    if tag is not None and not tagged:
        raise UsageError(f"No price watch has the tag {tag!r}.")
    return tagged


def price_series(
    connection: Connection, watches: Iterable[Watch], words: str | None, *, history: bool
) -> Iterator[Series]:
    """The items that have all of `words`: with their whole history, or those on offer now."""
    wanted = (words or "").casefold().split()
    for watch in watches:
        items = defaultdict(list)
        for observation in observations_of(connection, watch.id, latest=not history):
            items[observation.offer.item].append(observation)
        for item in sorted(items):
            series = Series(watch, items[item])
            text = f"{series.last.offer.label} {item}".casefold()
            if (history or not series.last.gone) and all(word in text for word in wanted):
                yield series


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
