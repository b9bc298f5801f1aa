import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from watcher.documents.read import read_document
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.prices.read import as_product

WATCH = Watch("https://shop.example/", kind="price")
BUY = "<button>Add to cart</button>"
CARD = '<li><h2><a href="/p/{0}">Kettle {0}</a></h2><p class="price">${0}9.00</p>' + BUY + "</li>"


def product(body):
    page = f"<html><title>Blue kettle</title><body><main><h1>Blue kettle</h1>{body}</main></body></html>"
    return as_product(read_document(Snapshot(WATCH.url, page.encode(), "text/html"), WATCH, Limits()), WATCH)


def test_a_products_own_page_gets_its_offers():
    (offer,) = product(f'<p class="price">$29.00</p>{BUY}').offers
    assert offer.price_text == "29.00 USD"


@pytest.mark.parametrize(
    "body",
    [
        f"<ul>{''.join(map(CARD.format, range(1, 6)))}</ul>",
        "<p>We paid $29.00 for it.</p>",
        "<p>No price here.</p>",
    ],
)
def test_other_pages_are_no_products(body):
    assert product(body) is None


KEYS = ["@id", "offers", "isVariantOf", "hasVariant", "priceSpecification", "price", "url", "name", "gtin"]
KEYS += ["referenceQuantity", "eligibleQuantity", "value", "validThrough", "size", "inProductGroupWithID"]
MARKUP = st.recursive(
    st.sampled_from([None, True, 24, "24.00", "1.299", "#k", "http://[", "2020-01-01", "²"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.fixed_dictionaries(
            {"@type": st.sampled_from(["Product", "ProductGroup", "Offer"])},
            optional=dict.fromkeys(KEYS, inner),
        )
    ),
    max_leaves=25,
)


@given(MARKUP)
def test_no_markup_makes_it_raise(markup):
    found = product(f'<script type="application/ld+json">{json.dumps(markup)}</script><p>$24.00</p>{BUY}')
    assert found is None or found.offers
