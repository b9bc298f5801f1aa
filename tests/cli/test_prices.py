import csv
import io
import json

import pytest

from tests.support.cli import Cli
from tests.support.documents import json_ld, offer, shop
from watcher.errors import UsageError

SHOPS = {
    "North": [offer(30), offer(20), offer(24)],
    "South": [offer(22)],
    "East": [offer(9, "OutOfStock")],
    "West": [offer(40, priceCurrency="EUR")],
}


def prices(*arguments):
    return Cli().invoke("prices", *arguments).output


def lines(*arguments):
    return [json.loads(line) for line in prices(*arguments, "--json").splitlines()]


@pytest.fixture
def shops(watcher, offline):
    common = {"kind": "price", "tags": ["kettles"], "licence": "CC BY 4.0"}
    watcher.configure(*({"url": f"https://example.com/{name}", "name": name, **common} for name in SHOPS))
    for name, offers in SHOPS.items():
        for each in offers:
            offline.check(shop("", json_ld(each, name="=Alder [b]kettle")), name)


@pytest.mark.usefixtures("shops")
def test_current_history_lowest_and_csv():
    assert [line["price"] for line in lines()] == ["24.00", "22.00", "9.00", "40.00"]
    assert all(words in prices() for words in ("=Alder [b]kettle", "24.00 USD", "out of stock", "CC BY 4.0"))
    history = prices("North", "--history")
    assert all(words in history for words in ("█▁▄", "20.00 to 30.00", "−33%", "+20%"))
    lowest = lines("--tag", "Kettles", "--lowest")
    assert [(line["watch"], line["currency"]) for line in lowest] == [("West", "EUR"), ("South", "USD")]
    rows = list(csv.DictReader(io.StringIO(prices("North", "--history", "--csv"))))
    assert [row["price"] for row in rows] == ["30.00", "20.00", "24.00"]
    credit = ("'=Alder [b]kettle", "https://example.com/North", "CC BY 4.0")
    assert {(row["name"], row["source"], row["licence"]) for row in rows} == {credit}
    assert prices("--item", "toaster") == "No item matches.\n"
    with pytest.raises(UsageError, match="No price watch has the tag 'mugs'"):
        prices("--tag", "mugs")


@pytest.mark.usefixtures("workspace")
def test_without_prices_it_says_what_to_do():
    assert "--kind price" in prices()


def test_a_drop_reaches_the_channel_and_the_history(watcher, site, hook):
    watcher.configure({"url": site.url(), "kind": "price"}, notify=[hook.url()])
    for amount in (29, 24):
        site.pages["/page"] = shop(f'<p class="price">${amount}.00</p>', name="Team plan")
        watcher.check()
    (event,) = hook.take_events()
    assert (event["type"], event["summary"]) == ("price.changed", "Team plan: 29.00 → 24.00 USD (−17%)")
    assert [line["price"] for line in watcher.lines("prices", "--history")] == ["29.00", "24.00"]
