"""Price history: a row for each time that an offer came, changed or went."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import fields, replace
from decimal import Decimal
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, insert, select, update

from watcher.batches import batches
from watcher.model.offers import OWN_ITEM, UNAVAILABLE, Observation, Offer, show_amount
from watcher.prices.identity import renamed, renumbered
from watcher.store.schema import observations, pages, watches

_OFFER_FIELDS = tuple(field.name for field in fields(Offer) if field.compare)
_FIELDS_OF = attrgetter(*_OFFER_FIELDS)
NextMark = Callable[[Offer, Offer, Offer], Offer]  # from the mark, the last offer and the new one
_BATCH = 2000

OBSERVATION_COLUMNS = [
    observations.c[name]
    for name in (*_OFFER_FIELDS, "id", "time", "gone", "mark", "mark_currency", "page_id")
]


def record_offers(
    connection: Connection, page_id: int, offers: Sequence[Offer], now: float, next_mark: NextMark
) -> int:
    """Store what differs from the page's latest observations. Returns how many were added."""
    _renumber(connection, page_id, offers)
    unseen = {offer.item: offer for offer in offers}
    additions: list[tuple[Offer, bool, Offer]] = []  # each with whether it is gone, and its mark
    corrections: list[dict[str, Any]] = []
    superseded: list[dict[str, Any]] = []
    missing: dict[str, Row[Any]] = {}

    def follow(row: Row[Any], offer: Offer | None) -> None:
        last = _offer(row)
        if offer and not row.gone and _terms(offer) == _terms(last):
            corrections.append({"row": row.id, **_values(offer)})
        elif offer or not row.gone:
            superseded.append({"row": row.id, "latest": False})
            successor = offer or replace(last, price=None, availability=None)
            additions.append((successor, not offer, next_mark(_mark(row), last, successor)))

    for row in connection.execute(_latest(page_id)):
        if (offer := unseen.pop(row[0], None)) is None:
            missing[row[0]] = row
        elif row.gone or _cells(offer) != row[: len(_OFFER_FIELDS)]:
            follow(row, offer)
    if missing and unseen:  # an item's history follows it to a new key
        stayed = [offer for offer in offers if offer.item not in unseen]
        moved = renamed([*stayed, *map(_offer, missing.values())], offers)
        for item, was in moved.items():
            follow(missing.pop(was.item), unseen.pop(item))
        if keys := [{"was": was.item, "item": item} for item, was in moved.items()]:
            is_its = (observations.c.page_id == page_id) & (observations.c.item == bindparam("was"))
            connection.execute(update(observations).where(is_its), keys)
    for row in missing.values():
        follow(row, None)
    for changes in filter(None, (corrections, superseded)):
        connection.execute(update(observations).where(observations.c.id == bindparam("row")), changes)
    additions += [(offer, False, offer) for offer in unseen.values()]
    common = {"page_id": page_id, "time": now, "latest": True}
    rows = (
        common
        | _values(offer)
        | {"gone": gone, "mark": _text(mark.price)}
        | {"mark_currency": None if mark.currency == offer.currency else mark.currency}
        for offer, gone, mark in additions
    )
    for batch in batches(rows, _BATCH):
        connection.execute(insert(observations), batch)
    return len(additions)


def _renumber(connection: Connection, page_id: int, offers: Sequence[Offer]) -> None:
    """Move each twin's history to the number that it has now."""
    column = observations.c
    numbered = _latest(page_id).where(column.item.contains(" #")).limit(1)
    if not (any(" #" in offer.item for offer in offers) or connection.execute(numbered).first()):
        return
    rows = connection.execute(_latest(page_id)).all()
    old, gone = [_offer(row) for row in rows if not row.gone], [row.item for row in rows if row.gone]
    if keys := renumbered(old, offers, gone):
        # By row, since two may trade keys.
        history = connection.execute(select(column.id, column.item).where(column.page_id == page_id))
        moves = [{"row": row, "item": keys[item]} for row, item in history if item in keys]
        connection.execute(update(observations).where(column.id == bindparam("row")), moves)


def alerted_offers(connection: Connection, page_id: int) -> tuple[Offer, ...]:
    """The items whose mark is not their price, each at the price of its mark."""
    options = connection.scalar(select(watches.c.options).join(pages).where(pages.c.id == page_id))
    if options and options.get("price_alert") == "lowest":
        return _lowest_ever(connection, page_id)
    mark, price = observations.c.mark, observations.c.price
    differs = mark.is_distinct_from(price) | observations.c.mark_currency.is_not(None)
    return tuple(map(_mark, connection.execute(_latest(page_id).where(mark.is_not(None), differs))))


def _lowest_ever(connection: Connection, page_id: int) -> tuple[Offer, ...]:
    """Each item at the least that it could be bought for, here or in any shop that states its GTIN.

    It comes once for each currency, and last in that of its mark.
    """
    column, rows = observations.c, connection.execute(_latest(page_id)).all()
    codes = sorted({row.gtin.lstrip("0").zfill(n) for row in rows if row.gtin for n in (8, 12, 13, 14)})
    scopes = [column.gtin.in_(batch) for batch in batches(codes, _BATCH)]
    past: Select[Any] = select(
        column.page_id, column.item, column.gtin, column.currency, column.price, column.availability
    )
    least: dict[tuple[object, ...], Decimal] = {}

    def keys(row: Row[Any], currency: str | None) -> list[tuple[object, ...]]:
        return [(row.page_id, row.item, currency), *([(row.gtin.lstrip("0"), currency)] if row.gtin else [])]

    for scope in (column.page_id == page_id, *scopes):
        for row in connection.execute(past.where(scope, column.price.is_not(None)).distinct()):
            for key in keys(row, row.currency) if row.availability not in UNAVAILABLE else ():
                least[key] = min(least.get(key, Decimal(row.price)), Decimal(row.price))
    found = []
    currencies = {key[-1] for key in least if isinstance(key[-1], str)}
    for row, mark in zip(rows, map(_mark, rows), strict=True):
        for currency in (*sorted(currencies - {mark.currency}), mark.currency):
            prices = [least[key] for key in keys(row, currency) if key in least]
            if prices or currency == mark.currency:
                found.append(replace(mark, price=min(prices, default=mark.price), currency=currency))
    return tuple(found)


def comparable(connection: Connection, watch_ids: Collection[int]) -> Iterator[tuple[int, Observation]]:
    """What is on offer now and can be matched with other shops' offers, each after its watch's id."""
    column = observations.c
    is_known = column.gtin.is_not(None) | (column.item == OWN_ITEM) | column.url.is_not(None)
    query: Select[Any] = (
        select(*OBSERVATION_COLUMNS, pages.c.watch_id)
        .join(pages)
        .where(column.latest, ~column.gone, is_known)
    )
    for row in connection.execute(query.order_by(column.id)):
        if row.watch_id in watch_ids:
            yield row.watch_id, observation_of(row)


def observations_of(connection: Connection, watch_id: int, *, latest: bool) -> Iterator[Observation]:
    """A watch's observations, oldest first; or only the newest of each item."""
    query = (
        select(*OBSERVATION_COLUMNS)
        .join(pages)
        .where(pages.c.watch_id == watch_id)
        .order_by(observations.c.id)
    )
    for row in connection.execute(query.where(observations.c.latest) if latest else query):
        yield observation_of(row)


def observation_of(row: Row[Any]) -> Observation:
    """From a row that starts with OBSERVATION_COLUMNS."""
    return Observation(_offer(row), row.time, row.gone, row.page_id)


def _latest(page_id: int) -> Select[Any]:
    return select(*OBSERVATION_COLUMNS).where(observations.c.page_id == page_id, observations.c.latest)


def _mark(row: Row[Any]) -> Offer:
    return replace(_offer(row), price=_amount(row.mark), currency=row.mark_currency or row.currency)


def _terms(offer: Offer) -> tuple[object, ...]:
    """A change in these is a new observation. The rest only describes the item, and is corrected in place."""
    return offer.price, offer.currency, offer.availability, offer.seller, offer.location


def _values(offer: Offer) -> dict[str, Any]:
    return dict(zip(_OFFER_FIELDS, _cells(offer), strict=True))


def _cells(offer: Offer) -> tuple[str | None, ...]:
    item, name, price, *rest = _FIELDS_OF(offer)
    return item, name, _text(price), *rest


def _offer(row: Row[Any]) -> Offer:
    item, name, price, *rest = row[: len(_OFFER_FIELDS)]
    return Offer(item, name, _amount(price), *rest)


def _amount(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


def _text(amount: Decimal | None) -> str | None:
    return None if amount is None else show_amount(amount)
