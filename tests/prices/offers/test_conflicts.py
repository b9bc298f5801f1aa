"""Pages that invite a wrong price or stock."""

import json

import pytest

from tests.support.documents import cards, json_ld, offer, offers_of, prices_of, shop
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.reading import read

BUY = "<button>Add to cart</button>"


def price_of(main, head="", **more):
    (found,) = offers_of(shop(main, head, **more))
    return found.price_text


def rows(*lines):
    return (
        "<table>"
        + "".join(f"<tr><td>{line.replace('|', '</td><td>')}</td></tr>" for line in lines)
        + "</table>"
    )


@pytest.mark.parametrize(
    ("main", "price"),
    [
        ('<p class="price">€120</p><div><button>38</button><button>39</button></div>', "120.00 EUR"),
        ('<div><span class="price">$85</span><label>42</label></div>', "85.00 USD"),
        ('<div class="price">120 €</div><ul><li>38</li><li>39</li></ul>', "120.00 EUR"),
        ('<div class="price">£45</div><div>12</div><div>reviews so far, all good</div>', "45.00 GBP"),
        ('<div><span class="price">$85</span> <span>42</span> <span>44</span></div>', "85.00 USD"),
        ('<span class="promo-price">68\n <sup>50</sup></span>', "68.50"),
        ('<div class="price"><div>€68</div><div>50</div></div>', "68.50 EUR"),
        ('<p class="price"><span>1.299</span><span class="cents">95</span> €</p>', "1299.95 EUR"),
        ('<p class="price">,89 €</p>', "0.89 EUR"),
        ('<p class="price">€ ,49</p>', "0.49 EUR"),
        ('<p><span>Size S</span> <span class="price">$35.95</span></p>', "35.95 USD"),
        ("<p>Size A $35.95</p>", "35.95 USD"),
        ("<p>Size: <b>S</b><b>$35.95</b></p>", "35.95 USD"),
        ('<p class="price">S$35.95</p>', "35.95 SGD"),
    ],
)
def test_where_a_price_begins_and_ends(main, price):
    assert price_of(main + BUY) == price


@pytest.mark.parametrize("code", ["al2605", "rb2510", "CU2607"])
def test_a_code_is_no_price(code):
    page = shop(rows("合约|价格", f"{code}|20150", "zn2609|22400"), name="行情", lang="zh-CN")
    assert list(prices_of(page).values()) == ["20150.00", "22400.00"]
    with pytest.raises(PageError, match="no price"):
        offers_of(shop(f'<p class="price">{code}</p><p>{code} 元月</p>', lang="zh-CN"))


@pytest.mark.parametrize(
    "main",
    [
        "<p>$240.00</p>" + rows("1x|$240.00", "2x|$120.00", "3x|$80.00", "6x|$40.00"),
        rows("Cuotas|Valor", "3 cuotas|$80.00", "6 cuotas|$40.00", "12 cuotas|$20.00") + "<p>$240.00</p>",
        "<ul><li>2x de $120.00 sem juros</li><li>3x de $80.00 sem juros</li></ul><b>$240.00</b>",
        "<p>$240.00</p>" + rows("Quantity|Price", "10+|$220.00", "50+|$200.00"),
        '<p class="price">$200.00 <small>excl. VAT</small></p><p>$240.00 inc. VAT</p>',
        '<p class="price">$200.00</p><p>($240.00 incl. VAT)</p>',
        rows("Cena bez DPH|$200.00", "Cena s DPH|$240.00"),
        '<div><span class="price">$200.00 HT</span> <span>$240.00 TTC</span></div>',
        cards({"Lid": "$6.00", "Filter": "$9.00", "Base": "$19.00"}) + '<p class="price">$240.00</p>',
        "<div>$240.00</div>" + cards({f"Kettle {n}": f"${n}.00" for n in range(20, 32)}),
    ],
)
def test_the_price_is_what_a_shopper_pays_for_this_one(main):
    assert price_of(main + BUY) == "240.00 USD"


@pytest.mark.parametrize(
    "main",
    [
        '<div class="price"><span class="a">$30.00</span> <span class="b">$24.00</span> <i>20% off</i></div>',
        '<div><span class="x1">$24.00</span><span class="x2">$30.00</span></div>',
        "<p>Was $30.00</p><p>Now $24.00</p>",
        '<p class="price">$24.00</p>',
        "<p>$24.00</p>",
    ],
)
def test_the_page_wins_over_stale_markup_and_says_so(main):
    (found,) = offers_of(shop(main + BUY, json_ld(offer(31 if "30" not in main else 30))))
    assert found.price_text == "24.00 USD"
    assert "markup" in found.doubt
    assert "`select`" in found.doubt


def test_two_likely_prices_are_a_doubt_that_select_settles():
    page = shop(f'<p class="price" id="a">$24.00</p><p>Steel, or glass.</p><p class="price">$19.00</p>{BUY}')
    assert "`select`" in offers_of(page)[0].doubt
    assert offers_of(page, select=["#a"])[0].doubt is None
    assert offers_of(shop(f'<p class="price">$24.00</p>{BUY}', json_ld(offer(24))))[0].doubt is None


@pytest.mark.parametrize(
    "other",
    [
        {"referenceQuantity": {"value": 1, "unitCode": "KGM"}},
        {"referenceQuantity": {"value": 100, "unitText": "ml"}},
        {"unitCode": "LTR"},
        {"eligibleQuantity": {"minValue": 10}},
        {"priceType": "SalePrice", "validThrough": "2020-01-31T00:00:00Z"},
        {"validFrom": "2999-01-01"},
        {"valueAddedTaxIncluded": False},
    ],
)
def test_other_specifications_are_not_the_price(other):
    given = [{"price": 9, "priceCurrency": "USD", **other}, {"price": 24, "priceCurrency": "USD"}]
    assert price_of("", json_ld({"@type": "Offer", "priceSpecification": given})) == "24.00 USD"


@pytest.mark.parametrize(
    "group",
    [
        {"isVariantOf": {"@id": "#k"}},
        {"isVariantOf": "#k"},
        {"inProductGroupWithID": "K"},
        {"isVariantOf": {"@type": "ProductGroup", "name": "Alder kettle"}},
    ],
)
def test_variants_that_name_their_group_have_names_of_their_own(group):
    parent = {"@type": "ProductGroup", "@id": "#k", "name": "Alder kettle", "productGroupID": "K"}
    variant = {"@type": "Product", "name": "Alder kettle", **group}
    variants = [
        variant | {"size": size, "sku": f"k{n}", "offers": offer(n)} for n, size in enumerate("SML", 20)
    ]
    head = f'<script type="application/ld+json">{json.dumps([*variants, parent])}</script>'
    assert prices_of(shop("", head)) == {
        f"Alder kettle, {size}": f"{n}.00 USD" for n, size in enumerate("SML", 20)
    }


def test_variants_of_one_name_are_told_apart():
    found = offers_of(shop("", json_ld([offer(20 + n, sku=f"K{n}") for n in range(8)])))
    assert len({each.name for each in found}) == 8


def test_a_button_that_a_script_may_enable_is_a_doubt():
    head = json_ld(offer(24)) + '<script src="/shop.js"></script>'
    page = shop("<p>$24.00</p><button disabled>Add to cart</button>", head)
    (found,), (rendered,) = offers_of(page), offers_of(page, render=True)
    assert (found.availability, rendered.availability) == ("InStock", "OutOfStock")
    assert "`render`" in found.doubt


def test_a_buy_box_may_stand_before_the_headline():
    box = '<div id="buybox"><p>Only 2 left in stock.</p><span class="btn">Buy</span></div><h1>'
    assert offers_of(shop("<p>$24.00</p>").replace("<h1>", box))[0].availability == "InStock"


def test_a_stored_page_is_read_as_on_its_day():
    sale = {"price": 9, "validThrough": "2020-01-31"}
    page = shop("", json_ld({"@type": "Offer", "priceSpecification": [{"price": 24}, sale]})).encode()
    then = Snapshot(
        "https://example.com/", page, "text/html", 200, (("Date", "Thu, 30 Jan 2020 10:00:00 GMT"),)
    )
    assert read(then, Watch(then.url, kind="price"), Limits()).offers[0].price == 9


def test_an_offer_keeps_its_gtin_brand_and_address():
    (found,) = offers_of(shop("", json_ld(offer(24), gtin13="4006381333931", brand={"name": "Alder"})))
    assert (found.gtin, found.brand, found.url[:8]) == ("4006381333931", "Alder", "https://")


@pytest.mark.parametrize(
    ("main", "marked", "stock"),
    [
        ("", None, None),
        (BUY, None, "InStock"),
        ("<button disabled>Add to cart</button>", None, "OutOfStock"),
        ('<a class="btn btn-disabled">In den Warenkorb</a>', "InStock", "OutOfStock"),
        ("<p>In stock</p><button disabled>Add to cart</button>", None, "InStock"),
        ("<p>Back in stock soon</p>", None, "OutOfStock"),
        ("<p>Expected in stock on 5 May</p>", "InStock", "OutOfStock"),
        ("<p>Bald wieder auf Lager</p>", None, "OutOfStock"),
        ("<p>Bientôt en stock</p>", None, "OutOfStock"),
        ("<p>Niet op voorraad</p>", None, "OutOfStock"),
        ("<p>Нет в наличии</p>", None, "OutOfStock"),
        ("<p>0 in stock</p>", None, "OutOfStock"),
        ("<p>Only 3 left in stock - order soon</p>", None, "InStock"),
        ("<p>In stock, no longer made</p>", None, "InStock"),
        ("<p>Email me when it is back in stock</p>", None, None),
        ("<p>Out of stock</p>", "InStock", "OutOfStock"),
        (f"<p>In stock</p>{BUY}", "OutOfStock", "InStock"),
        (f'<span class="badge">Sold out</span>{BUY}', "InStock", "InStock"),
    ],
)
def test_stock_is_in_out_or_unknown(main, marked, stock):
    (found,) = offers_of(
        shop(f'<p class="price">$24.00</p>{main}', json_ld(offer(24, marked)) if marked else "")
    )
    assert (found.price_text, found.availability) == ("24.00 USD", stock)
    assert bool(found.doubt) == (marked not in (None, stock))
