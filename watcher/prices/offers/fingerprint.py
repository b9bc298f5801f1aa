"""One digest for a set of offers."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable

from watcher.model.offers import Offer


def offers_fingerprint(offers: Iterable[Offer]) -> str:
    """A digest that neither the offers' order nor the spelling of a price changes."""
    digest = hashlib.sha256()
    for offer in sorted(offers, key=lambda offer: offer.item):
        terms: tuple[str | None, ...]
        terms = (offer.item, offer.label, offer.price_text, offer.availability, offer.source, offer.licence)
        terms += (offer.gtin, offer.brand, offer.doubt)
        digest.update("\x1f".join([*(term or "" for term in terms), "\n"]).encode(errors="surrogatepass"))
    return digest.hexdigest()
