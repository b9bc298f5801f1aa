"""Price history: a row for each time that an offer came, changed or went."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from decimal import Decimal
from itertools import islice
from operator import attrgetter
from typing import Any

from sqlalchemy import (
    Connection,
    Row,
    Select,
    bindparam,
    insert,
    select,
    update,
)

from watcher.model.offers import Observation, Offer, show_amount
from watcher.store.schema import observations, pages

_OFFER_FIELDS = tuple(field.name for field in fields(Offer) if field.compare)
_FIELDS_OF = attrgetter(*_OFFER_FIELDS)
NextMark = Callable[[Decimal | None, Decimal | None], Decimal | None]  # from the last mark and the price
_BATCH = 2000

OBSERVATION_COLUMNS = [observations.c[name] for name in (*_OFFER_FIELDS, "id", "time", "gone", "mark")]


def record_offers(
    connection: Connection, page_id: int, offers: Sequence[Offer], now: float, next_mark: NextMark
) -> int:
    """Store what differs from the page's latest observations. Returns how many were added."""
    unseen = {offer.item: offer for offer in offers}
    additions: list[tuple[Offer, bool, Decimal | None]] = []
    corrections: list[dict[str, Any]] = []
    superseded: list[dict[str, Any]] = []
    for row in connection.execute(_latest(page_id)):
        offer = unseen.pop(row[0], None)
        if offer and not row.gone and _cells(offer) == row[: len(_OFFER_FIELDS)]:
            continue
        last = _offer(row)
        if offer and not row.gone and _terms(offer) == _terms(last):
            if offer != last:
                corrections.append({"row": row.id, **_values(offer)})
        elif offer or not row.gone:
            superseded.append({"row": row.id, "latest": False})
            additions.append(_successor(last, _amount(row.mark), offer, next_mark))
    for changes in filter(None, (corrections, superseded)):
        connection.execute(update(observations).where(observations.c.id == bindparam("row")), changes)
    additions += [(offer, False, offer.price) for offer in unseen.values()]
    common = {"page_id": page_id, "time": now, "latest": True}
    rows = (common | _values(offer) | {"gone": gone, "mark": _text(mark)} for offer, gone, mark in additions)
    while batch := list(islice(rows, _BATCH)):
        connection.execute(insert(observations), batch)
    return len(additions)


def alerted_offers(connection: Connection, page_id: int) -> tuple[Offer, ...]:
    """The items whose mark is not their price, each at the price of its mark."""
    mark, price = observations.c.mark, observations.c.price
    rows = connection.execute(_latest(page_id).where(mark.is_not(None), mark.is_distinct_from(price)))
    return tuple(replace(_offer(row), price=_amount(row.mark)) for row in rows)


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
    return Observation(_offer(row), row.time, row.gone)


def _latest(page_id: int) -> Select[Any]:
    return select(*OBSERVATION_COLUMNS).where(observations.c.page_id == page_id, observations.c.latest)


def _successor(
    last: Offer, mark: Decimal | None, offer: Offer | None, next_mark: NextMark
) -> tuple[Offer, bool, Decimal | None]:
    """The next observation of an item, whether it is gone, and its mark."""
    if offer is None:
        return replace(last, price=None, availability=None), True, mark
    if offer.currency and last.currency and offer.currency != last.currency:
        mark = None
    return offer, False, next_mark(mark, offer.price)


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
