"""Prices that went missing because a feed was cut or a page is broken, which is no news but a failure."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from watcher.errors import PageError
from watcher.model.offers import Offer
from watcher.model.watch import Watch

_USUAL_MOST_LOSS = 25  # percent
_LEAST_SUSPECT_LOSS = 20  # records
_ALWAYS_SUSPECT_LOSS = 1000


def check_whole(old: Sequence[Offer], new: Sequence[Offer], watch: Watch) -> None:
    """Raises PageError where only the last version shows that this one has lost its prices."""
    if watch.feed is not None or watch.preset is not None:
        _check_feed(old, new, watch)
    elif old and new and _is_substitute(old[0], new):
        raise PageError(
            "the product's price is gone, and the page shows only other amounts; "
            "if one of them is the price now, `select` can point at it"
        )


def _is_substitute(was: Offer, offers: Sequence[Offer]) -> bool:
    """Whether a fee, or the prices of other products, were read for want of the product's own."""
    then, now = was.spot, offers[0].spot
    if then is None or now is None or then.is_listed or now.is_declared:
        return False
    if now.is_listed:
        places = {offer.spot.place for offer in offers if offer.spot} - {None}
        return then.place not in places and was.name not in {offer.name for offer in offers}
    # A product that had no price may get it anywhere.
    return now.place in then.others and was.price is not None and offers[0].price != was.price


def _check_feed(old: Sequence[Offer], new: Sequence[Offer], watch: Watch) -> None:
    """Raise PageError where so many records are lost that the feed was probably cut between two rows."""
    lost = len(old) - len(new)
    if lost <= 0:
        return
    most = (watch.feed or {}).get("max_loss")
    is_too_much = lost >= _LEAST_SUSPECT_LOSS and lost * 100 > (
        _USUAL_MOST_LOSS if most is None else most
    ) * len(old)
    if is_too_much or (most is None and (lost >= _ALWAYS_SUSPECT_LOSS or _lost_its_end(old, new))):
        raise PageError(
            f"the feed looks truncated: it has {len(new):,} records where it had {len(old):,}; "
            "if they are really gone, set the feed's `max_loss` to the percentage that may go at once"
        )


def _lost_its_end(old: Sequence[Offer], new: Sequence[Offer]) -> bool:
    present = {offer.item for offer in new}
    gone = sum(1 for _ in takewhile(lambda offer: offer.item not in present, reversed(old)))
    if gone >= _LEAST_SUSPECT_LOSS:
        return len(old) - len(new) >= _LEAST_SUSPECT_LOSS
    # A cut inside the last price turns 129.00 into 12.
    before, after = old[-1 - gone] if gone < len(old) else None, new[-1]
    if not gone or before is None or before.item != after.item or before.price == after.price:
        return False
    return str(before.price).startswith(str(after.price))
