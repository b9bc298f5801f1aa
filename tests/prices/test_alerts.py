"""Stories of one price watch, from its pages to what is told."""

from functools import partial

import pytest

from tests.support.documents import HTML, alerted, cards, checker, counted, json_ld, offer, shop


@pytest.fixture
def watch(watcher, offline):
    return partial(checker, watcher, offline, HTML, kind="price")


def declared(price, stock="InStock"):
    return shop("", json_ld(offer(price, stock)))


def shown(main, **related):
    related = cards(related or {"Teapot": "$12.00", "Mug": "$6.00"}, 'class="more"')
    return shop(f'<div class="buy">{main}<button>Add to cart</button></div>{related}')


def price(amount):
    return f'<p class="price">${amount}</p>'


@pytest.mark.parametrize(
    ("rules", "prices", "expected"),
    [
        ({}, [29, "29.00", 24, 29], ["29.00 → 24.00 USD (−17%)", "24.00 → 29.00 USD (+21%)"]),
        ({}, [1000, 999.99], ["1000.00 → 999.99 USD (−<0.1%)"]),
        ({"price_alert": "drop"}, [20, 30, 27, 28], ["30.00 → 27.00 USD (−10%)"]),
        ({"min_percent": 10}, [100, 96, 93, 90, 85], ["100.00 → 90.00 USD (−10%)"]),
        ({"min_percent": 10}, [100, 95, 105, 100, 111], ["100.00 → 111.00 USD (+11%)"]),
        ({"min_percent": 10, "price_alert": "drop"}, [100, 120, 114, 108], ["120.00 → 108.00 USD (−10%)"]),
        ({"below": 50}, [60, 55, 50, 45, 47], ["60.00 → 45.00 USD (−25%)"]),
        ({"below": 50}, [45, 60, 45], ["60.00 → 45.00 USD (−25%)"]),
        ({"below": 50, "min_percent": 20}, [51, 49, 48], ["51.00 → 49.00 USD (−3.9%)"]),
        ({"above": 50}, [40, 45, 60, 55, 30, 60], ["40.00 → 60.00 USD (+50%)", "30.00 → 60.00 USD (+100%)"]),
        (
            {"below": 20, "above": 50},
            [40, 60, 40, 10],
            ["40.00 → 60.00 USD (+50%)", "40.00 → 10.00 USD (−75%)"],
        ),
        (
            {"price_alert": "lowest"},
            [20, 40, 25, 20, 30, 15],
            ["30.00 → 15.00 USD (−50%), the lowest ever (was 20.00)"],
        ),
    ],
)
def test_which_moves_are_told(watch, rules, prices, expected):
    check = watch(**rules)
    summaries = [summary for amount in prices for summary in alerted(check(declared(amount)))]
    assert summaries == [f"Alder kettle: {each}" for each in expected]


def test_a_move_that_is_not_told_is_stored_with_the_reason(watch):
    check = watch(min_percent=10)
    check(declared(100))
    line = check(declared(96))
    assert (line["result"], line["edits"][0]["ignored"]) == ("minor", "less than 10% from 100.00")


def test_prices_are_never_damped_as_flapping(watch):
    check = watch()
    lines = [check(declared(amount)) for amount in [10, 20] * 4]
    assert [event["type"] for line in lines for event in line["events"]] == ["price.changed"] * 7


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("any", ["out of stock", "back in stock at 24.00 USD"]),
        ("back", ["back in stock at 24.00 USD"]),
        ("off", []),
    ],
)
def test_stock(watch, rule, expected):
    check = watch(stock_alert=rule)
    pages = [shown(price(24)), shown("<p>Sold out</p>"), shown(price(24))]
    assert [s for page in pages for s in alerted(check(page))] == [
        f"Alder kettle: {each}" for each in expected
    ]


def test_back_in_stock_at_another_price_tells_both(watch):
    check = watch()
    check(declared(30))
    check(declared(0, "OutOfStock"))
    assert alerted(check(declared(24))) == [
        "Alder kettle: 30.00 → 24.00 USD (−20%)",
        "Alder kettle: back in stock at 24.00 USD",
    ]


def test_a_first_price_after_being_out_of_stock(watch):
    check = watch()
    check(shown("<p>Sold out</p>"))
    assert alerted(check(shown(price(24)))) == ["Alder kettle: back in stock at 24.00 USD"]


def euros(amount):
    return shown(f'<p class="price">{amount},00 €</p>')


def test_another_currency_is_no_move_and_hides_none(watch):
    check = watch()
    check(shown(price(24)))
    line = check(euros(22))
    assert (line["events"], line["edits"][0]["ignored"]) == ([], "another currency")
    assert alerted(check(shown(price(18)))) == ["Alder kettle: 24.00 → 18.00 USD (−25%)"]
    check(euros(22))
    assert alerted(check(euros(11))) == ["Alder kettle: 22.00 → 11.00 EUR (−50%)"]


def test_another_currency_is_never_below_the_target(watch):
    check = watch(below=20)
    lines = [check(page) for page in (shown(price(24)), euros(19), euros(18), euros(17), shown(price(19)))]
    assert [summary for line in lines for summary in alerted(line)] == [
        "Alder kettle: 24.00 → 19.00 USD (−21%)"
    ]
    assert "`currency`" in lines[3]["edits"][0]["ignored"]


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        (["Out of stock", ""], []),
        (["In stock", ""], []),
        (["", "In stock"], ["in stock at 24.00 USD"]),
        (["Out of stock", "", "In stock"], ["in stock at 24.00 USD"]),
        (["Out of stock", "Back in stock soon"], []),
        (["On backorder", "In stock"], ["in stock at 24.00 USD"]),
    ],
)
def test_a_restock_ends_in_stock(watch, states, expected):
    check = watch(stock_alert="back")
    told = [summary for state in states for summary in alerted(check(shop(f"{price(24)}<p>{state}</p>")))]
    assert told == [f"Alder kettle: {each}" for each in expected]


def test_a_conflict_is_told_with_its_option(watch):
    check = watch()
    check(shop(price(30), json_ld(offer(30))))
    (summary,) = alerted(check(shop('<p class="price"><del>$30</del> $24</p>', json_ld(offer(30)))))
    assert summary.startswith("Alder kettle: 30.00 → 24.00 USD")
    assert "the page shows 24.00, its markup 30.00 USD; `select`" in summary


def boards(*rows):
    card = '<li><a href="/p/{}?rank={}"><h3>{}</h3></a><span class="price">${}</span></li>'.format
    return shop(
        f"<ul>{''.join(card(link, n, *rest) for n, (link, *rest) in enumerate(rows))}</ul>", name="Boards"
    )


def test_offers_are_known_by_their_links(watch):
    check = watch()
    cheap, dear, other = (1, "Custom", 399), (2, "Custom", 549), (3, "Flight", 200)
    check(boards(cheap, dear, other))
    assert counted(check(boards(dear, other))) == [("removed", "399.00 USD", None)]
    line = check(boards((4, "Custom", 450), (3, "Flight, 2027 model", 180)))
    assert sorted(op for op, _, _ in counted(line)) == ["added", "changed", "removed"]
    assert ("changed", "200.00 USD", "180.00 USD") in counted(line)


@pytest.mark.parametrize(
    "later",
    [
        shown(price("24.00"), Toaster="$40.00", Whisk="$3.00", Jug="$8.00"),
        shown(price(24) + "<p>Shipping: $5.99</p><p>12 people are looking</p>"),
        shown('<p class="price"><s>$30</s> $24</p>'),
        shown(price(24) + "<p>In stock</p>"),
        shown(price(24)).replace("Alder kettle", "Alder kettle, steel"),
        shown(price(24)).replace("</head>", json_ld(offer(24)) + "</head>"),
    ],
)
def test_the_same_price_is_no_news(watch, later):
    check = watch()
    check(shown(price(24)))
    line = check(later)
    assert (line["result"] in ("unchanged", "minor"), line["events"]) == (True, [])


def test_a_sale_begins_and_ends(watch):
    check = watch()
    check(shown('<p class="price"><span class="regular">$30</span></p>'))
    sale = shown('<p class="price"><span class="regular">$30</span> <span class="sale">$24</span></p>')
    assert alerted(check(sale)) == ["Alder kettle: 30.00 → 24.00 USD (−20%)"]
    assert alerted(check(shown('<p class="price"><span class="regular">$30</span></p>'))) == [
        "Alder kettle: 24.00 → 30.00 USD (+25%)"
    ]


def test_a_new_design_with_a_new_price_is_told(watch):
    check = watch()
    check(shown(price(24)))
    assert alerted(check(shop("<section><strong>$18</strong></section>"))) == [
        "Alder kettle: 24.00 → 18.00 USD (−25%)"
    ]


@pytest.mark.parametrize("other", ["", "<p>With engraving $31.00</p>"])
def test_no_other_amount_stands_in_for_a_price_that_is_gone(watch, other):
    check = watch()
    check(shown(price(24) + other))
    line = check(shown(other))
    assert (line["result"], line["events"]) == ("failed", [])
    assert "`select`" in line["reason"]
    assert check(shown(price(24) + other))["result"] == "unchanged"


@pytest.mark.parametrize(
    "other",
    ["<p>Spare filters are $3.00 each.</p>", cards({"Lid": "$6.00", "Mug": "$9.00"}, 'class="slider"')],
)
def test_nor_does_one_on_a_page_without_classes_or_a_button(watch, other):
    check = watch()
    check(shop(f"<p>$24.00</p>{other}"))
    assert check(shop(other))["result"] == "failed"


def test_a_product_that_now_leads_to_its_category_has_failed(watch):
    check = watch()
    check(declared(24))
    assert check(shop(cards({"Teapot": "$12", "Mug": "$6"}), name="Kitchen"))["result"] == "failed"


def test_a_list_of_one_may_grow(watch):
    check = watch()
    page = "<title>Plans</title><h1>Plans</h1><table><tr><th>Plan</th><th>Price</th></tr>{}</table>"
    row = "<tr><td>{}</td><td>${}</td></tr>".format
    check(page.format(row("Starter", 9)))
    line = check(page.format(row("Starter", 9) + row("Team", 29)))
    assert counted(line) == [("added", None, "29.00 USD")]
    assert counted(check(page.format(row("Starter", 9)))) == [("removed", "29.00 USD", None)]


def test_a_lone_offer_is_matched_once(watch):
    check = watch()
    check(shown(price(24)))
    line = check(shop(cards({"Mug": "$24", "Alder kettle": "$24"}), name="Kitchen"))
    assert counted(line) == [("added", None, "24.00 USD")]


def test_offers_change_come_and_go_in_any_order(watch):
    check = watch()
    check(shop(cards({"Teapot": "$12", "Mug": "$6", "Jug": "$8"}), name="Kitchen"))
    shuffled = cards({"Jug": "$8", "Teapot": "$12", "Mug": "$6"}, query="?visit=8f2")
    assert check(shop(shuffled, name="Kitchen"))["result"] == "unchanged"
    line = check(shop(cards({"Whisk": "$3", "Mug": "$3", "Teapot": "$12"}), name="Kitchen"))
    assert alerted(line) == ["Mug: 6.00 → 3.00 USD (−50%), and 2 more"]
    assert sorted(op for op, _, _ in counted(line)) == ["added", "changed", "removed"]


def test_variants_without_names_keep_their_identity(watch):
    check = watch()
    check(shop(price(20), json_ld([offer(20), offer(24)])))
    assert check(shop(price(24), json_ld([offer(24), offer(20)])))["events"] == []


def test_a_new_selector_is_no_price_change(watch):
    page = shown(price(24) + '<p id="trade">Trade $19</p>')
    watch()(page)
    check = watch(select="#trade")
    assert check(page)["events"] == []
    assert alerted(check(page.replace("$19", "$17"))) == ["Alder kettle: 19.00 → 17.00 USD (−11%)"]
