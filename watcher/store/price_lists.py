"""Stored prices, a screenful at a time: one feed can hold tens of thousands of items."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, false, or_, select, true, update

from watcher.model.offers import OWN_ITEM, Observation, Offer
from watcher.model.pages import Page
from watcher.store.prices import OBSERVATION_COLUMNS, NextMark, observation_of, record_offers
from watcher.store.schema import observations, pages

_DESCRIBING = [observations.c[name] for name in ("name", "item", "seller", "location", "brand", "gtin")]


@dataclass(frozen=True, slots=True)
class Price:
    id: int
    watch_id: int
    observation: Observation


def listed_prices(
    connection: Connection,
    limit: int,
    *,
    watch_id: int | None = None,
    item: str | None = None,
    words: str = "",
    history: bool = False,
    offset: int = 0,
    after: int | None = None,
) -> list[Price]:
    """What is on offer now, or with `history` every observation: by name; or, with `after`, oldest first."""
    query = _query(watch_id, item)
    if after is None:
        query = query.order_by(observations.c.name, observations.c.item)
    else:
        query = query.where(observations.c.id > after)
    if not history:
        query = query.where(observations.c.latest == true(), observations.c.gone == false())
    for word in words.split():
        query = query.where(or_(*(column.icontains(word, autoescape=True) for column in _DESCRIBING)))
    rows = connection.execute(query.order_by(observations.c.id).limit(limit).offset(offset))
    return list(map(_price, rows))


def first_item(connection: Connection, watch_id: int) -> str | None:
    """The page's own product: the one first seen, of those still on offer if there are any."""
    mine = select(observations.c.item).join(pages).where(pages.c.watch_id == watch_id)
    offered = mine.where(observations.c.latest == true(), observations.c.gone == false())
    first: str | None = connection.scalar(mine.order_by(observations.c.id).limit(1))
    if connection.scalar(offered.where(observations.c.item == first)) is not None:
        return first
    other: str | None = connection.scalar(offered.order_by(observations.c.id).limit(1))
    return other or first


def item_history(
    connection: Connection, watch_id: int, item: str, limit: int, page_id: int | None = None
) -> list[Observation]:
    """One item's newest observations, oldest first. A site's pages may use one key: by default, the first."""
    query = _query(watch_id, item)
    page_id = page_id or connection.scalar(
        query.with_only_columns(observations.c.page_id).order_by(observations.c.id).limit(1)
    )
    rows = connection.execute(
        query.where(observations.c.page_id == page_id).order_by(observations.c.id.desc()).limit(limit)
    )
    return [_price(row).observation for row in rows][::-1]


def former_offers(connection: Connection, watch_id: int, limit: int) -> list[Observation]:
    """The last observations of what is no longer on offer, latest first."""
    query = _query(watch_id, None).where(observations.c.latest == true(), observations.c.gone == true())
    return list(
        map(observation_of, connection.execute(query.order_by(observations.c.id.desc()).limit(limit)))
    )


def own_offers(connection: Connection, page_ids: Collection[int]) -> dict[int, Offer]:
    """The present offer of each of these pages that is one product's."""
    column = observations.c
    present = column.page_id.in_(page_ids), column.latest == true(), column.gone == false()
    rows = connection.execute(select(*OBSERVATION_COLUMNS).where(*present, column.item == OWN_ITEM))
    return {row.page_id: observation_of(row).offer for row in rows}


def close_history(connection: Connection, page: Page, now: float, next_mark: NextMark) -> None:
    """End the page's offers and free their keys. One that comes back with its GTIN, SKU or name goes on."""
    record_offers(connection, page.id, (), now, next_mark)
    column = observations.c
    its_rows = update(observations).where(column.page_id == page.id)
    # The old address must not tell the product from itself at the new one.
    connection.execute(its_rows.where(column.latest, column.item == OWN_ITEM).values(url=None))
    connection.execute(its_rows.values(item=column.item + f" ({page.revision})"))


def _query(watch_id: int | None, item: str | None) -> Select[Any]:
    query = select(*OBSERVATION_COLUMNS, pages.c.watch_id).join(pages)
    query = query if watch_id is None else query.where(pages.c.watch_id == watch_id)
    return query if item is None else query.where(observations.c.item == item)


def _price(row: Row[Any]) -> Price:
    return Price(row.id, row.watch_id, observation_of(row))
