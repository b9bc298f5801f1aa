import pytest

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
