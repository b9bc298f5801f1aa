from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from tests.support.documents import offers_of, shop
from watcher.errors import PageError
from watcher.prices.offers.amounts import Notation, UnsettledError
from watcher.prices.offers.money import parse_price


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("$1,299.50", "1299.5", "USD"),
        ("1.299,50 €", "1299.5", "EUR"),
        ("1\u202f299,50\xa0€", "1299.5", "EUR"),
        ("CHF 1’299.–", "1299", "CHF"),
        ("1.299,- kr", "1299", "SEK"),
        ("12€99", "12.99", "EUR"),
        ("$19⁹⁹", "19.99", "USD"),
        ("$.75", "0.75", "USD"),
        ("₹1,23,456", "123456", "INR"),
        ("Rs. 499/-", "499", "INR"),
        ("￥１，２８０", "1280", "JPY"),
        ("1.5万円", "15000", "JPY"),
        ("١٢٫٥٠ ر.س", "12.5", "SAR"),
        ("Rp 1.250.000", "1250000", "IDR"),
        ("R$ 1.299,90", "1299.9", "BRL"),
        ("$10 CAD", "10", "CAD"),
        ("12 990 Ft", "12990", "HUF"),
        ("1 299 руб.", "1299", "RUB"),
        ("₺1.299,00", "1299", "TRY"),
        ("KWD 1.250", "1.25", "KWD"),
        ("$0.0025", "0.0025", "USD"),
        ("1.2995E+03", "1299.5", None),
        ("99¢", "0.99", "USD"),
        ("Was $30, now $24", "24", "USD"),
        ("20% off: 15,99", "15.99", None),
    ],
)
def test_ways_of_writing_a_price(text, amount, currency):
    assert parse_price(text, Notation()) == (Decimal(amount), currency)


@pytest.mark.parametrize("text", ["", "Call us", "20%", "12.03.2027", "1" * 40])
def test_what_is_no_price(text):
    assert parse_price(text, Notation()) == (None, None)


@given(
    st.decimals("0.01", "9999999", places=2),
    st.sampled_from(
        ["en_US", "de_DE", "fr_FR", "de_CH", "en_IN", "pt_BR", "nl_NL", "pl_PL", "ar_EG", "ru_RU"]
    ),
    st.sampled_from(["EUR", "GBP", "CHF", "BRL"]),
)
def test_a_price_in_any_locale_reads_back(amount, locale, currency):
    written = format_currency(amount, currency, locale=locale)
    (found,) = offers_of(shop(f'<p class="price">{written}</p>'))
    assert (found.price, found.currency) == (amount, currency)


def test_an_unsettled_figure_names_the_option():
    with pytest.raises(UnsettledError, match=r"1\.299 may mean 1299 or 1\.299.*`decimal`"):
        parse_price("1.299 €", Notation())
    with pytest.raises(PageError, match="`decimal`"):
        offers_of('<h1>Kettle</h1><p class="price">1.299 €</p>')


@pytest.mark.parametrize(
    ("main", "lang", "options", "price"),
    [
        ("", "en", {"decimal": ","}, "1299"),
        ("", "de", {"decimal": "."}, "1.299"),
        ("", "de", {}, "1299"),
        ("<p>Shipping: 4,95 €</p>", "en", {}, "1299"),
        ("<p>Shipping: 4.95 €</p>", "en", {}, "1.299"),
    ],
)
def test_what_settles_it(main, lang, options, price):
    page = shop(f'<p class="price">1.299 €</p>{main}', lang=lang).replace("$0.00", "")
    assert offers_of(page, **options)[0].price == Decimal(price)


@pytest.mark.parametrize(
    ("lang", "mark", "currency"), [("en-CA", "$", "CAD"), ("nb", "kr", "NOK"), ("zh-CN", "¥", "CNY")]
)
def test_a_shared_mark_follows_the_page(lang, mark, currency):
    assert offers_of(shop(f'<p class="price">{mark} 120</p>', lang=lang))[0].currency == currency
