"""A snapshot as a version with offers: those of a shop's page, or of a data feed."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from email.utils import parsedate

from watcher.documents.read import check_body, read_document
from watcher.errors import PageError
from watcher.model.content import Block, Snapshot, Version
from watcher.model.offers import Offer
from watcher.model.watch import Limits, Watch
from watcher.prices.datafeeds.offers import feed_offers
from watcher.prices.offers.find import find_offers, own_offers


def read_offers(snapshot: Snapshot, watch: Watch, limits: Limits) -> Version:
    """The version with its offers. Raises PageError where there is no price."""
    if not watch.preset and watch.feed is None:
        return _with_offers(read_document(snapshot, watch, limits), watch, _day_of(snapshot))
    check_body(snapshot.body, limits)
    offers = feed_offers(snapshot, watch, limits)
    blocks = tuple(
        Block(f"{offer.label}: {offer.price_text or offer.availability}", "item") for offer in offers
    )
    return Version(snapshot.url, "offers", _fingerprint(offers), blocks, offers=offers)


def _day_of(snapshot: Snapshot) -> date | None:
    served = next((parsedate(value) for name, value in snapshot.headers if name.lower() == "date"), None)
    with suppress(ValueError):
        return date(*served[:3]) if served else None
    return None


def _with_offers(version: Version, watch: Watch, day: date | None) -> Version:
    offers = find_offers(version, watch, day=day)
    if not any(offer.price or offer.unavailable for offer in offers):  # one plan may be free, but not all
        advice = "in what `select` matches" if watch.select else "on the page; `select` can point at one"
        raise PageError(f"no price was found {advice}", "no_price")
    return replace(version, offers=offers, fingerprint=_fingerprint(offers))


def as_product(version: Version, watch: Watch) -> Version | None:
    """The version with its offers, if it is one product's own page. Never raises."""
    try:
        offers = own_offers(version, watch)
    except PageError:
        return None
    return replace(version, offers=offers, fingerprint=_fingerprint(offers)) if offers else None


def _fingerprint(offers: Iterable[Offer]) -> str:
    """A digest that neither the offers' order nor the spelling of a price changes."""
    digest = hashlib.sha256()
    for offer in sorted(offers, key=lambda offer: offer.item):
        terms: tuple[str | None, ...]
        terms = (offer.item, offer.label, offer.price_text, offer.availability, offer.source, offer.licence)
        terms += (offer.gtin, offer.brand, offer.doubt)
        digest.update("\x1f".join([*(term or "" for term in terms), "\n"]).encode(errors="surrogatepass"))
    return digest.hexdigest()
