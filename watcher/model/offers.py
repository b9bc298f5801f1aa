"""Prices."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal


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
