import pytest

from tests.support.documents import cards, json_ld, offer, offers_of, shop
from watcher.errors import PageError

RELATED = "<section><h2>You may also like</h2>" + cards({"Teapot": "$12.00", "Mug": "$6.00"}) + "</section>"
MICRODATA = """<div itemscope itemtype="https://schema.org/Product">
<meta itemprop="name" content="Alder kettle">
<div itemprop="offers" itemscope itemtype="https://schema.org/Offer"><meta itemprop="price" content="24.00">
<meta itemprop="priceCurrency" content="USD"></div>{}</div>"""
RDFA = """<div vocab="https://schema.org/" typeof="Product"><div property="offers" typeof="Offer">
<span property="price" content="24"></span><span property="priceCurrency" content="USD"></span></div></div>"""
OPEN_GRAPH = """<meta property="product:price:amount" content="24,00">
<meta property="product:price:currency" content="USD">"""
SPECIFIED = [{"price": 30, "priceType": "StrikethroughPrice"}, {"price": 24, "priceCurrency": "USD"}]
NEIGHBOUR = """<div class="related"><div itemprop="offers" itemscope itemtype="https://schema.org/Offer">
<span itemprop="price">$9.00</span></div></div>"""


@pytest.mark.parametrize(
    ("main", "head"),
    [
        ("", json_ld(offer(24))),
        ("", json_ld(offer("24.00")).replace("}}", "},}")),
        ("", json_ld({"@type": "AggregateOffer", "lowPrice": 24, "highPrice": 30, "priceCurrency": "USD"})),
        ("", json_ld({"@type": "Offer", "priceSpecification": SPECIFIED})),
        ("", json_ld(offer(9), name="Tea strainer") + json_ld(offer(24))),
        ("", json_ld(offer(24), isRelatedTo={"@type": "Product", "name": "Mug", "offers": offer(6)})),
        (MICRODATA.format(""), ""),
        (MICRODATA.format(NEIGHBOUR), ""),
        ("", json_ld(offer(24)).replace('"', "&quot;").replace("&quot;", '"', 2)),
        ("", json_ld(offer(24), description='A 9" base').replace("\\", "")),
        (RDFA, ""),
        ("", OPEN_GRAPH),
        ('<p class="price"><del>$30.00</del> $24.00</p>', json_ld(offer(30))),
        ('<p class="price"><del>$30.00</del> $24.00</p>', json_ld([offer(30), offer(24)])),
        ("<p>$24.00</p>", json_ld(offer(2400))),
        ("<p>$24.00</p>", json_ld(offer(20))),
        ("<p>$24.00</p>", json_ld(offer(0))),
    ],
)
def test_markup_gives_the_price_that_is_paid(main, head):
    assert [found.price_text for found in offers_of(shop(main + RELATED, head))] == ["24.00 USD"]


@pytest.mark.parametrize(
    "main",
    [
        "<p><s>$30.00</s> $24.00</p>",
        '<p><span style="text-decoration: line-through">$30.00</span> <b>$24.00</b></p>',
        '<p><span class="old-price">$30.00</span><span class="price">$24.00</span></p>',
        "<p><span>$30.00</span> <span>$24.00</span></p>",
        "<p>Was $30.00</p><p>Now $24.00</p><p>You save $6.00</p>",
        "<p>Shipping: $4.99</p><p>$24.00</p>",
        "<div>Shipping:</div><div>$4.99</div><div>$24.00</div>",
        "<p>$24.00</p><p>+ $4.99 shipping</p>",
        "<p>4 payments of $6.00</p><p>$24.00</p>",
        "<p>$2.40 / 100 g</p><p>$24.00</p>",
        "<p>$24.00 per month</p>",
        "<p>$24.00 / kg</p>",
        '<p>$24.00</p></main><aside><a href="/mug">Mug</a> <span class="price">$6.00</span></aside><main>',
        "<p>Used from $15.00</p><p>$24.00</p>",
        "<p>8ft cable</p><p>$24.00</p>",
        '<p class="price"><sup>$</sup><span>24</span><sup>00</sup></p>',
        '<p class="price">24.00 – 31.00 USD</p>',
        "<p>was <span>30.00</span><span>USD 24.00</span></p>",
        "<table><tr><td>RRP</td><td>$30.00</td></tr><tr><td>Price:</td><td>$24.00</td></tr>"
        "<tr><td>Gold members</td><td>$22.00</td></tr></table>",
        "<p>Regular price $24.00</p><button>Add to cart</button>".replace("<p>", '<p class="price">'),
        '<p>$24.00</p><p class="product-price">SKU 579695999</p>',
        "<p>The kettle costs $24.00 and ships for $4.99.</p>",
        "<p>Our steel kettle, which we have made by hand since 1920, is yours for $24.00 today.</p>",
        f"<p>{'It boils a litre in three minutes. ' * 80}</p><p>$24.00</p>",
        "<p>Price incl. shipping: $24.00</p>",
        "<p>Free delivery <b>$24.00</b></p>",
        "<p>Price with discount: $24.00</p><p>Price without discount: $30.00</p>",
        "<p>Retail price: $24.00</p><p>Delivery: $5.00</p>",
        "<p>VAT: $4.00</p><p>Total: $24.00</p>",
        "<p>$20.00 excl. VAT</p><p>$24.00 incl. VAT</p>",
        "<dl><dt>Price</dt><dd>$24.00</dd><dt>Shipping</dt><dd>$5.00</dd></dl>",
        "<p>$4.99 flat rate shipping</p><p>$24.00</p>",
        "<p>Handling charge $4.99</p><p>$24.00</p>",
        "<p>Member price: $19.00</p><p>Price: $24.00</p>",
        "<p>Lowest price in the last 30 days: $19.00</p><p>$24.00</p>",
        "<style>p .a,b:hover{text-decoration:line-through}</style><p><i class=a>$20.00</i> <b>$24.00</b></p>",
        "<div><div><a href=/bids>No bids</a> Starting price: $24.00</div><div>Enter $25.00</div></div>",
        '<p><b>$24.00</b> <a href="/help">Delivery info</a></p>',
        "<p><b>$24.00</b> <span>Delivery: tomorrow</span></p>",
        "<p>VAT incl. $24.00</p>",
        '<div class="hidden md:block">$24.00</div>',
        "<p>$24.00</p>" + cards({"Lid": "$6.00", "Filter": "$9.00"}),
    ],
)
def test_the_visible_price_is_told_from_other_amounts(main):
    found = offers_of(shop(main + RELATED))
    assert [(each.name, each.price_text) for each in found] == [("Alder kettle", "24.00 USD")]


def test_a_product_whose_name_is_in_no_heading():
    menu = "".join(f'<a href="/c/{n}">Department number {n}</a><br>' for n in range(300))
    page = f"<title>Alder kettle 1.7 l</title><h1>Norrow</h1>{menu}<div>Alder kettle 1.7 l</div><b>$24.00</b>"
    assert [(o.name, o.price_text) for o in offers_of(page)] == [("Alder kettle 1.7 l", "24.00 USD")]


def test_a_caption_makes_a_bare_number_a_price():
    assert (
        offers_of(shop("<p>Weight: 900</p><p>Price: <b>1200</b></p>"), currency="SEK")[0].price_text
        == "1200.00 SEK"
    )


def test_the_variant_on_show_comes_first():
    head = json_ld([offer(20, sku="S", name="Small"), offer(24, sku="L", name="Large", seller="Norrow")])
    first, second = offers_of(shop('<p class="price">$24.00</p>', head))
    assert (first.sku, first.label, second.sku) == ("L", "Alder kettle, Large (Norrow)", "S")


def test_markup_may_have_rounded_the_price():
    assert offers_of(shop("<p>$24.99</p>", json_ld(offer(25))))[0].price_text == "24.99 USD"


def test_a_price_above_sold_out_is_kept():
    (found,) = offers_of(shop(f"<p>{'Brushed steel. ' * 12}</p><p>$24.00</p><p>Sold out</p>"))
    assert (found.price_text, found.availability) == ("24.00 USD", "OutOfStock")


def test_nothing_about_customers_is_read():
    review = {"@type": "Review", "author": {"@type": "Person", "name": "A. Customer"}}
    assert "Customer" not in repr(offers_of(shop("", json_ld(offer(24), review=review))))


@pytest.mark.parametrize(
    ("main", "head"),
    [
        ("<p>Out of stock</p>", ""),
        ("<p>Leider ausverkauft</p>", ""),
        ("<p>Sorry, this item is out of stock.</p>", ""),
        ("<p>Out of stock: we will write when it is back</p>", ""),
        ('<input type="submit" value="Sold out" disabled>', ""),
        ("<p>Currently unavailable.</p><p>Shipping: $4.99</p>", ""),
        ("", json_ld(offer(0, "OutOfStock"))),
    ],
)
def test_a_product_out_of_stock_needs_no_price(main, head):
    (found,) = offers_of(shop(main + RELATED, head))
    assert (found.price, found.availability) == (None, "OutOfStock")


@pytest.mark.parametrize(
    ("main", "head"),
    [
        ("", ""),
        ('<p class="price">$0.00</p>', json_ld(offer(0))),
        ("<p><s>$30.00</s></p>", ""),
        ("<p>Was $30.00</p>", ""),
        ("<p>Call for a price.</p><p>Ships for $4.99</p>", ""),
        ("<p>Free delivery from $50.00</p>", ""),
        ('<p class="price">Shipping: $4.99</p>', ""),
        ("<p>Notify me if it is out of stock</p>", ""),
    ],
)
def test_a_page_without_its_price_has_failed(main, head):
    with pytest.raises(PageError, match="no price was found"):
        offers_of(shop(main + RELATED, head))


@pytest.mark.parametrize(
    ("select", "price"),
    [("#trade", "19.50 USD"), ("#fee", "4.99 USD"), ("//b/@data-net", "16.25 USD"), ("#bare", "18.00 USD")],
)
def test_select_points_at_a_price(select, price):
    main = """<p class="price">$24.00</p><p>Trade: <b id="trade" data-net="16.25">$19.50</b></p>
    <p id="fee">Shipping: $4.99</p><i id="bare">18</i>"""
    (found,) = offers_of(shop(main, json_ld(offer(24))), select=[select])
    assert found.price_text == price
