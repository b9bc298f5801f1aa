import gzip
import json

import pytest

from tests.support.documents import URL, checker, counted, offers_of, prices_of, zipped
from watcher.errors import PageError, UsageError
from watcher.prices.datafeeds.mapping import validate_feed

FIELDS = {"name": "title", "price": "cost"}
GOODS = {"Thé": "4.50 EUR", "Jam": "1200.00 EUR"}
CSV = 'ref;title;cost\n1;Thé;4,50\n2;Jam;"1.200,00"\n3;Soon;\n'
RECORDS = [{"ref": 1, "title": "Thé", "cost": 4.5}, {"ref": 2, "title": "Jam", "cost": "1200"}]
XML = """<?xml version="1.0" encoding="{}"?><shop xmlns:g="u"><item><g:ref>1</g:ref><title>Thé</title>
<g:cost>4.50 EUR</g:cost></item><item><g:ref>2</g:ref><title>Jam</title><g:cost>1200</g:cost></item></shop>"""
BODIES = {
    "csv": (CSV.encode(), {}),
    "csv from Excel": (f"sep=;\r\nPrice list;;\r\n;;\r\n{CSV}".encode("cp1252"), {}),
    "json": (json.dumps(RECORDS).encode(), {}),
    "json path": (json.dumps({"data": {"items": RECORDS}}).encode(), {"record": "$.data.items[*]"}),
    "json name": (json.dumps({"items": RECORDS}).encode(), {"record": "items"}),
    "json lines": ("\n".join(map(json.dumps, RECORDS)).encode(), {}),
    "xml": (XML.format("UTF-8").encode(), {"record": "item"}),
    "xml in Latin-1": (XML.format("ISO-8859-1").encode("latin-1"), {"record": "/shop/item"}),
    "xml in UTF-16": (XML.format("UTF-16").encode("utf-16"), {"record": "item"}),
}
WRAPPINGS = {
    "plain": bytes,
    "gzip": gzip.compress,
    "zip": lambda body: zipped({"README.txt": "", "a.csv": body}),
}
FUEL = """<?xml version="1.0" encoding="ISO-8859-1"?><pdv_liste>
<pdv id="1000001" cp="01000"><adresse>1 rue de l'Été</adresse><ville>Bourg</ville>
<prix nom="Gazole" maj="2023-11-25 09:00:00" valeur="1.799"/><prix nom="E10" valeur="1.850"/></pdv>
<pdv id="75001001" cp="75001"><adresse>2 quai Nord</adresse><ville>Paris</ville>
<prix nom="Gazole" valeur="1.999"/></pdv><pdv id="9" cp="75002"/></pdv_liste>"""


def mapping(**more):
    return {"key": ["ref"], "fields": FIELDS, "currency": "EUR", **more}


def fuel(text=FUEL):
    return zipped({"PrixCarburants_instantane.xml": text.encode("latin-1")})


def rows(numbers):
    return "ref,title,cost\n" + "".join(f"{n},Item {n},{100 + n}.50\n" for n in numbers)


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
@pytest.mark.parametrize(("body", "more"), BODIES.values(), ids=BODIES)
def test_one_mapping_for_every_form(body, more, wrap):
    assert prices_of(wrap(body), "application/octet-stream", feed=mapping(**more)) == GOODS


def test_nested_records_templates_and_each_rows_own_credit():
    goods = [
        {"sku": "a", "offer": {"price": 1.299}, "left": 0, "by": "Ann's list"},
        {"sku": "b", "offer": {"price": 2}},
    ]
    body = json.dumps({"shops": [{"name": "North", "town": "Oslo", "zip": "0150", "goods": goods}]})
    fields = {
        "sku": "sku",
        "price": "offer.price",
        "availability": "left",
        "source": "by",
        "seller": "../name",
    }
    feed = {
        "record": "$.shops[*].goods[*]",
        "fields": fields | {"location": "{../zip} {../town}"},
        "licence": "CC0",
    }
    first, second = offers_of(body, None, feed=feed)
    assert (first.label, first.price_text, first.availability) == (
        "a (North, 0150 Oslo)",
        "1.299",
        "OutOfStock",
    )
    assert [(each.source, each.licence) for each in (first, second)] == [("Ann's list", "CC0"), (URL, "CC0")]


def test_a_spreadsheets_total_is_no_offer():
    feed = mapping(fields=FIELDS | {"currency": "unit"})
    assert prices_of("ref,title,cost,unit\n1,Tea,5,ＵＳＤ\nTotal,,5,\n", None, feed=feed) == {
        "Tea": "5.00 USD"
    }


def test_where_keeps_some_records():
    assert list(prices_of(CSV, None, feed=mapping(where={"title": ["jam"]}))) == ["Jam"]


def test_records_with_one_key_are_all_kept_whatever_their_order():
    lines = ["1,Tea,5\n", "1,Tea,7\n"]
    one, other = (
        offers_of("ref,title,cost\n" + "".join(x), None, feed=mapping()) for x in (lines, lines[::-1])
    )
    assert set(one) == set(other)
    assert len({offer.item for offer in one}) == 2


@pytest.mark.parametrize(
    ("filters", "items"),
    [
        ({}, ["1000001 / Gazole", "1000001 / E10", "75001001 / Gazole"]),
        ({"postcodes": ["01"]}, ["1000001 / Gazole", "1000001 / E10"]),
        ({"postcodes": ["75001", "01000"], "fuels": ["gazole"]}, ["1000001 / Gazole", "75001001 / Gazole"]),
    ],
)
def test_the_fuel_preset(filters, items):
    found = offers_of(fuel(), None, preset="prix-carburants", **filters)
    assert [offer.item for offer in found] == items
    assert (found[0].label, found[0].price_text) == ("Gazole (1 rue de l'Été, 01000 Bourg)", "1.799 EUR")
    assert (found[0].source, found[0].licence) == ("prix-carburants.gouv.fr", "Licence Ouverte 2.0")


def test_a_fuel_story(watcher, offline):
    check = checker(watcher, offline, "application/zip", preset="prix-carburants")
    check(fuel())
    assert check(fuel(FUEL.replace("09:00", "11:00")))["result"] == "unchanged"
    assert counted(check(fuel(FUEL.replace("1.799", "1.789")))) == [("changed", "1.799 EUR", "1.789 EUR")]


@pytest.mark.parametrize(
    ("body", "feed", "reason"),
    [
        (CSV, mapping(fields={"price": "prize"}), "no column 'prize'; it has ref, title, cost"),
        (CSV, mapping(where={"title": ["x"]}), "passes the watch's filters"),
        (CSV, mapping(fields={"price": "title"}), "has a price in 'title'"),
        ("ref,title,cost\n1,Tea,1.299\n", mapping(), "`decimal`"),
        (json.dumps({"items": RECORDS}), mapping(record="$.goods[*]"), "no records at"),
        (json.dumps(RECORDS)[:-9], mapping(), "truncated"),
        (XML.format("UTF-8")[:-9], mapping(record="item"), "truncated"),
        (XML.format("UTF-8"), mapping(), "`record` must name an element"),
        (XML.format("UTF-8"), mapping(record="item", fields={"price": "a[["}), "not valid XPath"),
        (gzip.compress(CSV.encode())[:-9], mapping(), "truncated"),
        (zipped({"a.csv": CSV})[:-30], mapping(), "truncated"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), mapping(), "`file`"),
        ("<html><p>Sign in</p></html>", mapping(), "the reply is html"),
    ],
    ids=range(13),
)
def test_the_reason_names_the_cause(body, feed, reason):
    with pytest.raises(PageError, match=reason):
        offers_of(body, None, feed=feed)


@pytest.mark.parametrize(
    ("feed", "message"),
    [
        ({"feilds": {}}, "did you mean 'fields'"),
        ({"fields": {"name": "n"}}, "needs `price`"),
        ({"fields": {"price": "p"}}, "needs `key`"),
        (mapping(max_loss=101), "percentage"),
    ],
)
def test_a_bad_mapping(feed, message):
    with pytest.raises(UsageError, match=message):
        validate_feed(feed, "watch 1")


@pytest.mark.parametrize(
    ("later", "more", "result"),
    [
        (rows(range(180)), {}, "failed"),
        (rows(range(0, 200, 2)), {}, "failed"),
        (rows(range(198))[:-5], {}, "failed"),
        (rows(range(198))[:-9], {}, "failed"),
        (rows(n for n in range(200) if n % 10), {}, "changed"),
        (rows(range(197)), {}, "changed"),
        (rows([*range(200, 230), *range(170)]), {}, "changed"),
        (rows(range(100)), {"max_loss": 50}, "changed"),
    ],
    ids=["its end", "half", "in a price", "in a row", "a tenth", "a few", "rolled on", "allowed"],
)
def test_a_cut_feed_is_a_failure_and_not_removals(watcher, offline, later, more, result):
    check = checker(watcher, offline, "text/csv", feed=json.dumps(mapping(**more)))
    check(rows(range(200)))
    line = check(later)
    assert (line["result"], "truncated" in (line["reason"] or "")) == (result, result == "failed")
