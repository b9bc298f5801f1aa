"""Amounts, words and offers that look like something else."""

from decimal import Decimal
from functools import partial
from types import SimpleNamespace

import pytest

from tests.support.documents import HTML, alerted, checker, json_ld, offer, offers_of, shop
from watcher.model.offers import OWN_ITEM, Offer
from watcher.prices.comparing import Quote, matches

BUY = "<button>Add to cart</button>"
VARIANTS = json_ld([offer("80", sku="a", name="Red"), offer("80", sku="b", name="Blue")])


def priced(amount, rest=BUY, head=""):
    return shop(f'<p class="price">{amount}</p>{rest}', head)


def prices(page, **options):
    return [each.price_text for each in offers_of(page, **options)]


@pytest.fixture
def story(watcher, offline):
    def told(pages, **options):
        check = checker(watcher, offline, HTML, kind="price", **options)
        return [line for page in pages for line in alerted(check(page))]

    return told


@pytest.mark.parametrize(
    ("shown", "price"),
    [("24<sup>€90</sup>", "24.90 EUR"), ("-,79 €", "0.79 EUR"), ("CHF –.95", "0.95 CHF")],
)
def test_cents(shown, price):
    assert prices(priced(shown)) == [price]


def test_a_fit_is_no_real():
    page = shop(f'<div><span>Fit: R</span> <span class="price">$45.00</span></div>{BUY}')
    assert prices(page, currency="USD") == ["45.00 USD"]


def test_the_page_overrules_the_markup_of_variants():
    assert prices(priced("<del>$80.00</del> $60.00", head=VARIANTS)) == ["60.00 USD"] * 2
    sold_out = offers_of(priced("$80.00", "<p>Sold out</p>", VARIANTS))
    assert [each.availability for each in sold_out] == ["OutOfStock"] * 2


@pytest.mark.parametrize(
    ("other", "paid"),
    [
        ({"unitCode": "KGM"}, {"priceType": "https://schema.org/ListPrice"}),
        ({"billingDuration": 12}, {}),
        ({"eligibleCustomerType": "Business"}, {}),
    ],
)
def test_the_specification_that_anybody_pays(other, paid):
    parts = [{"price": n, "priceCurrency": "EUR", **more} for n, more in ((7, other), (9, paid))]
    assert prices(shop(BUY, json_ld({"@type": "Offer", "priceSpecification": parts}))) == ["9.00 EUR"]


def test_a_bulk_tier_is_no_second_offer():
    tiers = json_ld([offer("7", eligibleQuantity={"minValue": 10}), offer("9")])
    assert prices(priced("$9.00", head=tiers)) == ["9.00 USD"]


@pytest.mark.parametrize(
    ("shown", "stock"),
    [
        ("<p>Almost sold out</p>", "InStock"),
        ("<p>Fast ausverkauft</p>", "InStock"),
        ("<p>Sold out fast</p>", "OutOfStock"),
        ("<p>In stock: No</p>", "OutOfStock"),
        ("<p>In stock: <b>No</b></p>", "OutOfStock"),
        ("<p>In stock: <b>Yes</b></p>", "InStock"),
        ("<p>Presto di nuovo disponibile</p>", "OutOfStock"),
        (f"<fieldset disabled>{BUY}</fieldset>", "OutOfStock"),
        ('<button disabled aria-label="Add to cart"><svg></svg></button>', "OutOfStock"),
    ],
)
def test_stock(shown, stock):
    assert offers_of(priced("20,00 €", shown))[0].availability == stock


def lamps(link, *twins):
    rows = [*(("Floor lamp", price) for price in twins), ("Desk lamp", 39), ("Wall lamp", 49)]
    card = '<li class="card"><a href="{}"><img src="/i.png"><h3>{}</h3></a><b class="price">${}</b></li>'
    return shop(f"<ul>{''.join(card.format(link.format(n), name, n) for name, n in rows)}</ul>", name="Lamps")


@pytest.mark.parametrize("link", ["/detail?ref={}", "/shop#/p/{}"])
def test_twins_swap_leave_and_return_without_a_move(story, link):
    told = story(lamps(link, *twins) for twins in ((89, 129), (129, 89), (89,), (129, 89), (129, 89)))
    assert told == ["Floor lamp: no longer offered", "Floor lamp: new, 129.00 USD"]


def test_twins_keep_their_own_marks(story):
    steps = ((20, 100, 200), (20, 96, 200), (96, 200), (89, 200))
    pages = (shop(BUY, json_ld([offer(price) for price in step])) for step in steps)
    assert story(pages, min_percent=10) == [
        "Alder kettle: no longer offered",
        "Alder kettle: 100.00 → 89.00 USD (−11%)",
    ]


def test_a_target_holds_only_in_its_currency(story):
    assert story(map(priced, ("$60.00", "$55.00")), below=8000, currency="JPY") == []


def test_the_lowest_ever_outlasts_another_currency(story):
    pages = map(priced, ("£50.00", "£80.00", "€92.00", "€92.50", "£80.00", "£70.00", "£45.00"))
    (told,) = story(pages, price_alert="lowest")
    assert told.endswith("45.00 GBP (−36%), the lowest ever (was 50.00)")


def test_a_record_is_told_once_it_can_be_bought(story):
    pages = [priced("£20.00"), priced("£15.00", "<p>Sold out</p>"), priced("£15.00")]
    assert story(pages, price_alert="lowest", stock_alert="off") == [
        "Alder kettle: 20.00 → 15.00 GBP (−25%), the lowest ever (was 20.00)"
    ]


def quote(host, price, gtin, currency="EUR", tags=()):
    watch = SimpleNamespace(url=f"https://{host}/p", id=host, kind="price", tags=tags, feed=None)
    return Quote(watch, SimpleNamespace(offer=Offer(OWN_ITEM, "Kettle", Decimal(price), currency, gtin=gtin)))


def test_no_currency_is_not_lowest_beside_a_cheaper_offer():
    (match,) = matches([quote("a", 9, "4006381333931"), quote("b", 12, "4006381333931", None)])
    assert [each.shop for each in match.quotes if match.is_lowest(each)] == ["a"]


def test_a_tag_does_not_join_two_gtins():
    tagged = partial(quote, tags=("kitchen",))
    assert matches([tagged("a", 9, "4006381333931"), tagged("b", 80, "036000291452")]) == []


@pytest.mark.parametrize("link", ["/detail?ref={}", "/shop#/p/{}"])
def test_a_twin_with_another_link_is_another_product(story, link):
    assert story([lamps(link, 89, 129), lamps(link, 79, 129)], price_alert="drop") == []
