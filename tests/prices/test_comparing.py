"""One product in several shops."""

import json

import pytest

from tests.support.cli import Cli
from tests.support.documents import alerted, cards, json_ld, offer, shop

EAN, UPC = "0036000291452", "036000291452"


@pytest.fixture
def sell(watcher, offline):
    def configure(**shops):
        watcher.configure(
            *(
                {"url": f"https://{name}.example/k", "name": name, "kind": "price", **more}
                for name, more in shops.items()
            )
        )
        return lambda name, *terms, **product: offline.check(
            shop("", json_ld(offer(*terms), **product)), name
        )

    return configure


def compared(*arguments):
    lines = Cli().invoke("prices", "--compare", "--json", *arguments).output.splitlines()
    return [(line["shop"], line["price"], line["lowest"]) for line in map(json.loads, lines)]


def test_a_gtin_matches_in_any_length_and_the_lowest_is_in_stock(sell):
    check = sell(north={}, south={}, east={}, west={}, far={})
    check("north", 30, gtin13=EAN)
    check("south", 24, gtin12=UPC)
    check("east", 9, "OutOfStock", gtin=EAN)
    check("west", 5, gtin13="0000000000000")
    check("far", 6, gtin13="0000000000000")
    assert compared() == [
        ("south.example", "24.00", True),
        ("north.example", "30.00", False),
        ("east.example", "9.00", False),
    ]
    assert "24.00 USD *" in Cli().invoke("prices", "--compare").output
    assert compared("--item", "teapot") == []


def test_a_tag_joins_a_shop_without_a_gtin_but_no_list(sell, offline):
    tagged = {"tags": ["kettle"]}
    check = sell(north=tagged, south=tagged, east={}, west=tagged)
    check("north", 30, gtin13=EAN)
    check("south", 24)
    check("east", 27, gtin13=EAN)
    offline.check(shop(cards({"Mug": "$6", "Jug": "$8"}), name="Kitchen"), "west")
    assert [price for _, price, _ in compared()] == ["24.00", "27.00", "30.00"]


def test_the_lowest_ever_counts_other_shops_and_the_time_before_it_was_asked_for(sell):
    check = sell(north={}, south={})
    for name, price in (("north", 22), ("north", 30), ("south", 20), ("south", 40)):
        check(name, price, gtin13=EAN)
    check = sell(north={"price_alert": "lowest"}, south={})
    assert [alerted(check("north", price, gtin13=EAN)) for price in (25, 21, 19)] == [
        [],
        [],
        ["Alder kettle: 21.00 → 19.00 USD (−9.5%), the lowest ever (was 20.00)"],
    ]
