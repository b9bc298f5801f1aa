"""Prices."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal

UNAVAILABLE = frozenset({"OutOfStock", "SoldOut", "Discontinued"})
OWN_ITEM = "product"  # a lone offer keeps its history through renamings, and when its markup comes or goes


@dataclass(frozen=True, slots=True)
class Spot:
    """Where a web page shows a price, as a path of tags and classes. It is never stored."""

    place: str | None  # None where only markup gives it
    is_declared: bool = False
    is_listed: bool = False  # one row of many, not the page's own product
    others: frozenset[str] = frozenset()  # the places of fees, neighbours and the like


@dataclass(frozen=True, slots=True)
class Offer:
    item: str  # tells this offer from the page's others, and stays the same between versions
    name: str | None
    price: Decimal | None  # None only when it is out of stock
    currency: str | None = None  # ISO 4217
    availability: str | None = None  # a schema.org name such as InStock; None when not stated
    sku: str | None = None
    seller: str | None = None
    location: str | None = None
    source: str | None = None
    licence: str | None = None
    gtin: str | None = None  # the barcode's number; leading zeros mean nothing
    brand: str | None = None
    url: str | None = None  # of the product's own page
    doubt: str | None = None  # where the page's evidence conflicts, and which option settles it
    spot: Spot | None = field(default=None, compare=False, repr=False)

    @property
    def unavailable(self) -> bool:
        return self.availability in UNAVAILABLE

    @property
    def label(self) -> str:
        """What people call it: its name, with the seller and the place where they are known."""
        where = ", ".join(filter(None, (self.seller, self.location)))
        name = self.name or self.sku or self.item
        return f"{name} ({where})" if where else name

    @property
    def price_text(self) -> str | None:
        """Such as "29.00 USD"."""
        if self.price is None:
            return None
        return f"{show_amount(self.price)} {self.currency or ''}".rstrip()

    def as_json(self) -> dict[str, str | None]:
        return {
            "name": self.name,
            "price": None if self.price is None else show_amount(self.price),
            "currency": self.currency,
            "availability": self.availability,
            "sku": self.sku,
            "seller": self.seller,
            "location": self.location,
            "gtin": self.gtin,
            "brand": self.brand,
            "link": self.url,
            "doubt": self.doubt,
        }


@dataclass(frozen=True, slots=True)
class Observation:
    """An offer as it stood from this time on."""

    offer: Offer
    time: float
    gone: bool = False
    page_id: int = 0  # an item's key holds within its page


def show_amount(amount: Decimal) -> str:
    """One spelling for each amount: every digit that counts, and at least two decimals."""
    whole, _, fraction = f"{amount:f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(2, '0')}"
