import json

import pytest

from tests.support.documents import cards, json_ld, offers_of, pdf, prices_of, shop
from watcher.errors import PageError

NINE = {f"Kettle {letter}": f"${n}.00" for n, letter in enumerate("ABCDEFGHI", 20)}
PLANS = {"Starter": "9.00 USD", "Team": "29.00 USD"}


def table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def plan(name, price, badge=""):
    return f"""<div class="plan">{badge}<h2>{name}</h2><p class="price">{price}<small>/month</small></p>
    <ul><li>5 users</li><li>10 GB</li></ul><a href="/join">Buy now</a></div>"""


@pytest.mark.parametrize(
    "main",
    [
        table("Plan|Seats|Price", "Starter|1|$9.00", "Team|10|$29.00"),
        table("Starter|$9", "Team|$29"),
        table("Plan|Price (USD)", "Starter|9", "Team|29"),
        table("Plan|List price|Our price", "Starter|$12|$9", "Team|$35|$29"),
        table("Plan|Price", "Starter|<del>$12</del> $9", "Team|$29", "Enterprise|Contact us"),
        table("|Starter|Team", "Price|$9|$29", "Seats|1|10"),
        f"<div>{plan('Starter', '$9')}{plan('Team', '$29', '<span>Most popular</span>')}</div>",
        table("Starter|$9", "Team|$29").replace("<table", '<table class="comparison"'),
        '<ul class="menu"><li>Starter <b>$9</b></li><li>Team <b>$29</b></li></ul>',
        "<ul><li>Starter – $9.00</li><li>Team – $29.00</li></ul>",
        "<dl><dt>Starter</dt><dd>$9.00</dd><dt>Team</dt><dd>$29.00</dd></dl>",
        "<h2>Starter</h2><p>$9 per month</p><p>For one.</p><h2>Team</h2><p>$29 per month</p><p>For ten.</p>",
        "<p>Starter: $9.00</p><p>Team: $29.00</p>",
        "<p>Starter: $9.00<br>Team: $29.00</p>",
        cards({"Starter": "$9.00", "Team": "<s>$35.00</s> $29.00"}),
    ],
)
def test_one_offer_a_row(main):
    assert prices_of(shop(main, name="Pricing")) == PLANS


@pytest.mark.parametrize(
    "team",
    [
        plan("Team", "$29").replace('"plan"', '"featured plan"'),
        plan("Team", "$29").replace('"plan"', '"plan recommended"'),
        plan("Team", "$29").replace('"plan"', '"plan-team"'),
        plan("Team", "$29", "<h5>Recommended</h5>"),
    ],
)
def test_a_plan_that_stands_out_is_a_row_like_the_others(team):
    main = f"<div>{plan('Starter', '$9')}{team}{plan('Firm', '$79')}</div>"
    assert prices_of(shop(main, name="Pricing")) == PLANS | {"Firm": "79.00 USD"}


def test_lines_need_no_mark_between_name_and_price():
    main = "<p>Starter $9<br>Team $29<br>Firm $79</p>"
    assert prices_of(shop(main, name="Pricing")) == PLANS | {"Firm": "79.00 USD"}


def test_a_carousel_is_the_list_only_where_the_page_has_nothing_else():
    carousel = cards({"Starter": "$9", "Team": "$29"}, 'class="carousel"')
    assert prices_of(shop(carousel, name="Pricing")) == PLANS
    for page in (
        shop(f"<p>{'It boils a litre in three minutes. ' * 30}</p>{carousel}"),
        shop(carousel, json_ld([])),
        shop(carousel.replace("carousel", "related carousel")),
    ):
        with pytest.raises(PageError, match="no price"):
            offers_of(page)


def test_names_that_sound_like_fees_or_savings():
    goods = {"Express delivery": "$9", "Saver": "$3", "Gift box": "$5", "Travel insurance": "$7"}
    for main in (cards(goods), table("Service|Price", *map("|".join, goods.items()))):
        assert list(prices_of(shop(main, name="Pricing"))) == list(goods)


def test_rows_of_one_name_are_told_apart_by_the_next_cell():
    repeated = table("Item|Size|Price", "Tea|S|$4", "Tea|L|$6", "Jam|S|$3")
    spanned = repeated.replace("<td>Tea</td><td>L", "<td>L").replace("<td>Tea", '<td rowspan="2">Tea')
    for main in (repeated, spanned):
        assert prices_of(shop(main, name="Pricing")) == {
            "Tea, S": "4.00 USD",
            "Tea, L": "6.00 USD",
            "Jam": "3.00 USD",
        }


def test_a_list_that_only_markup_gives():
    items = [{"item": {"@type": "Product", "name": name, "offers": {"price": 3}}} for name in ("Tea", "Jam")]
    head = (
        json_ld(None, name=None, itemListElement=items)
        .replace('"Product"', '"ItemList"', 1)
        .replace('"offers": null,', "")
    )
    assert prices_of(shop("", head, name="Kitchen")) == {"Tea": "3.00", "Jam": "3.00"}


def test_one_row_may_be_free_but_all_zeros_are_a_broken_page():
    assert prices_of(shop(table("Plan|Price", "Hobby|$0", "Team|$29")))["Hobby"] == "0.00 USD"
    with pytest.raises(PageError, match="no price"):
        offers_of(shop(table("Plan|Price", "Hobby|$0", "Team|$0")))


def test_each_price_column_is_an_offer():
    found = prices_of(shop(table("Plan|Monthly|Yearly", "Starter|$9|$90", "Team|$29|$290"), name="Pricing"))
    assert (len(found), found["Team, Yearly"]) == (4, "290.00 USD")


@pytest.mark.parametrize("box", ['class="grid"', "hidden", 'class="results-with-filters"'])
def test_a_category_page(box):
    assert prices_of(shop(cards(NINE, box), name="Kitchen")) == {k: f"{v[1:]} USD" for k, v in NINE.items()}


def test_a_category_that_calls_itself_a_product():
    assert len(offers_of(shop(cards(NINE), json_ld([], name="Kitchen", sku="k"), name="Kitchen"))) == 9


def test_a_card_that_is_sold_out_stays_an_item():
    found = offers_of(shop(cards(NINE | {"Kettle B": "Sold out"}), name="Kitchen"))
    assert (len(found), found[1].price, found[1].availability) == (9, None, "OutOfStock")


def test_select_points_at_many_prices():
    page = shop(cards({"Starter": "$9.00", "Team": "$29.00"}) + "<p>Set-up: $99</p>", name="Pricing")
    assert prices_of(page, select=[".card .price"]) == prices_of(page, select=["ul"]) == PLANS


@pytest.mark.parametrize(
    ("body", "type"),
    [
        (
            json.dumps(
                [{"name": n, "price": p, "currency": "USD"} for n, p in [("Starter", 9), ("Team", 29)]]
            ),
            None,
        ),
        ("name,price (USD)\nStarter,9\nTeam,29\n", "text/csv"),
        ("Starter ..... $9.00\nTeam ..... $29.00\n", "text/plain"),
        (pdf(["Starter $9.00", "Team $29.00"]), None),
        ('<plans><plan name="Starter" price="$9"/><plan name="Team" price="$29"/></plans>', "text/xml"),
    ],
    ids=["json", "csv", "text", "pdf", "xml"],
)
def test_prices_in_other_documents(body, type):
    assert prices_of(body, type) == PLANS
