from dataclasses import replace
from decimal import Decimal
from functools import partial

import pytest
from sqlalchemy import insert, select

from watcher.config.settings import Settings
from watcher.history.prices import price_series, price_watches
from watcher.model.offers import OWN_ITEM, Offer
from watcher.prices.alerts import next_mark
from watcher.store.pages import seed_of
from watcher.store.price_lists import item_history
from watcher.store.prices import alerted_offers, observations_of, record_offers
from watcher.store.schema import pages
from watcher.watches.manage import add

TEA = Offer("t", "Tea", Decimal("100"), "EUR", "InStock", "T1", "Norrow", "Oslo", "norrow.example", "CC0")
JAM = Offer("j", "Jam", Decimal("0.12345678901234567890"))


@pytest.fixture
def connection(database):
    with database.write() as opened:
        yield opened


@pytest.fixture
def watch(connection):
    return add(connection, {"url": "https://example.com/", "kind": "price", "min_percent": "10"}, Settings())[
        0
    ].watch


def test_an_observation_is_stored_only_when_it_differs(connection, watch):
    page = seed_of(connection, watch.id).id
    renamed, sold_out = replace(TEA, name="Black tea"), replace(TEA, availability="OutOfStock")
    checks = [[TEA, JAM], [JAM, replace(TEA, price=Decimal("100.00"))], [renamed], [renamed], [sold_out, JAM]]
    added = [
        record_offers(connection, page, offers, time, partial(next_mark, watch=watch))
        for time, offers in enumerate(checks)
    ]
    assert added == [2, 0, 1, 0, 2]
    history = {(o.time, o.offer, o.gone) for o in observations_of(connection, watch.id, latest=False)}
    gone = (2, replace(JAM, price=None), True)
    assert history == {(0, renamed, False), (0, JAM, False), gone, (4, sold_out, False), (4, JAM, False)}
    assert {o.offer for o in observations_of(connection, watch.id, latest=True)} == {sold_out, JAM}


def test_the_price_last_told_outlives_small_steps(connection, watch):
    page = seed_of(connection, watch.id).id
    marks = []
    for time, price in enumerate([100, 96, 93, 90]):
        record_offers(
            connection, page, [replace(TEA, price=Decimal(price))], time, partial(next_mark, watch=watch)
        )
        marks.append([offer.price for offer in alerted_offers(connection, page)])
    assert marks == [[], [100], [100], []]


def test_history_follows_an_offer_from_its_name_to_its_link(connection, watch):
    page, mark = seed_of(connection, watch.id).id, partial(next_mark, watch=watch)
    names = {"Tea / /p/1": "Tea", "Tea / /p/2": "Tea", "Jam": "Jam", "New! Oats": "New! Oats"}
    for time in (0, 1):
        old = [
            Offer(key, name, Decimal(100 * n - time), "EUR") for n, (key, name) in enumerate(names.items(), 1)
        ]
        record_offers(connection, page, old, time, mark)
    new = [
        replace(
            offer, item=f"/p/{n}", name=offer.name.removeprefix("New! "), url=f"https://example.com/p/{n}"
        )
        for n, offer in enumerate(old, 1)
    ]
    assert record_offers(connection, page, new[::-1], 2, mark) == 0
    history = [(o.offer.item, o.offer.price) for o in observations_of(connection, watch.id, latest=False)]
    assert history == [(f"/p/{n}", 100 * n - time) for time in (0, 1) for n in range(1, 5)]
    assert {offer.item: offer.price for offer in alerted_offers(connection, page)}["/p/2"] == 200


def test_the_products_of_a_site_share_a_key_and_no_history(connection):
    site = add(connection, {"url": "https://shop.example/", "kind": "site", "prices": True}, Settings())[
        0
    ].watch
    first = seed_of(connection, site.id)
    copy = dict(connection.execute(select(pages).where(pages.c.id == first.id)).one()._mapping)
    other = {name: f"{value}jam" for name, value in copy.items() if value == first.url}
    connection.execute(insert(pages), copy | other | {"id": first.id + 1, "role": "page"})
    for page, product in enumerate((TEA, JAM), first.id):
        record_offers(connection, page, [replace(product, item=OWN_ITEM)], 0, partial(next_mark, watch=site))
    series = price_series(connection, price_watches(connection, None, None), None, history=True)
    assert [each.prices for each in series] == [[TEA.price], [JAM.price]]
    assert [seen.offer.name for seen in item_history(connection, site.id, OWN_ITEM, 9, first.id + 1)] == [
        "Jam"
    ]
