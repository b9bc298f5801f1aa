"""Which changes of price and stock alert.

Each item has a mark: the price from which its next move is measured. That is the price of its last alert, so
that small steps add up; where only drops alert it also follows rises, so that a drop counts from the peak.
For `price_alert = "lowest"` it is the lowest price ever. A price in another currency leaves the mark alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from watcher.model.events import Edit, EventType, Notice
from watcher.model.offers import OWN_ITEM, Offer, show_amount
from watcher.model.watch import Watch
from watcher.prices.identity import renamed, renumbered

_AWAITED = ("BackOrder", "PreOrder", "PreSale")
_STOCK_WORDS = {"InStock": "in stock", "OutOfStock": "out of stock", "PreOrder": "on pre-order"}


class _Finding(NamedTuple):
    edit: Edit
    summary: str = ""
    weight: Decimal = Decimal(0)  # the largest heads the summary


def compare_offers(
    old: Sequence[Offer], new: Sequence[Offer], watch: Watch, *, alerted: Sequence[Offer] | None = None
) -> tuple[tuple[Edit, ...], tuple[Notice, ...]]:
    """Every edit, and the notices. `alerted` holds the items whose mark is not their price in `old`."""
    marks = {offer.item: offer for offer in alerted or ()}
    if marks:  # they may have been stored under other keys
        marks |= renamed(list(marks.values()), old)
    if keys := renumbered(old, new, marks):
        old = [replace(o, item=keys[o.item]) if o.item in keys else o for o in old]
        marks = {keys.get(item, item): mark for item, mark in marks.items()}
    # The lowest ever is known for each currency, but a target is meant in one.
    records = {} if _has_targets(watch) else {(mark.item, mark.currency): mark for mark in alerted or ()}
    usual = watch.currency or next((offer.currency for offer in old if offer.currency), None)
    prices: list[_Finding] = []
    stock: list[_Finding] = []
    for before, after in _pairs(old, new):
        mark = marks.get((before or after or new[0]).item)
        if mark and after:
            mark = records.get((mark.item, after.currency), mark)
        if before is None and after and _has_targets(watch) and after.currency not in (usual, None) and usual:
            prices.append(_Finding(Edit("added", after.label, after=_state(after), ignored=_foreign(usual))))
        else:
            prices += (_with_doubt(each, after) for each in _price_findings(before, after, mark, watch))
        if before and after:
            stock += (_with_doubt(each, after) for each in _stock_findings(before, after, watch))
    by_type: dict[EventType, list[_Finding]] = {"price.changed": prices, "stock.changed": stock}
    notices = [
        Notice(type, _summary(counted), tuple(finding.edit for finding in counted))
        for type, findings in by_type.items()
        if (counted := [finding for finding in findings if not finding.edit.ignored])
    ]
    return tuple(finding.edit for finding in (*prices, *stock)), tuple(notices)


def percent(before: Decimal, after: Decimal) -> str:
    """Such as "−17%"; a small move keeps a decimal, so that it never reads as zero."""
    share = abs(after - before) * 100 / abs(before)
    size = f"{share:.0f}" if share >= Decimal("9.95") else f"{share:.1f}".removesuffix(".0")
    return f"{'−' if after < before else '+'}{'<0.1' if size == '0' else size}%"


def stock_words(availability: str | None) -> str:
    if availability is None:
        return "stock not stated"
    spaced = "".join(f" {letter}" if letter.isupper() else letter for letter in availability)
    return _STOCK_WORDS.get(availability, spaced.strip().lower())


def _pairs(old: Sequence[Offer], new: Sequence[Offer]) -> Iterator[tuple[Offer | None, Offer | None]]:
    """The offers that differ."""
    left, moved = {offer.item: offer for offer in old}, renamed(old, new)
    for after in new:
        if (before := left.pop(moved.get(after.item, after).item, None)) != after:
            yield before, after
    yield from ((offer, None) for offer in left.values())


def _with_doubt(finding: _Finding, offer: Offer | None) -> _Finding:
    edit = replace(finding.edit, link=offer.url) if offer and offer.item != OWN_ITEM else finding.edit
    doubt = f" (unsure: {offer.doubt})" if offer and offer.doubt else ""
    return _Finding(edit, finding.summary + doubt, finding.weight)


def _price_findings(
    before: Offer | None, after: Offer | None, mark: Offer | None, watch: Watch
) -> Iterator[_Finding]:
    if before and after is None:
        edit = Edit("removed", before.label, before=_state(before), ignored=_why_not_news(None, watch))
        yield _Finding(edit, f"{before.label}: no longer offered")
    elif before is None and after:
        yield _added(after, mark, watch)
    elif before and after and after.price is not None:
        start = mark or before
        if before.price == after.price and _same_currency(before, after):
            is_record = watch.price_alert == "lowest" and after.price < (start.price or 0)
            if is_record and before.unavailable and not after.unavailable:
                yield _moved(start, before, after, watch)  # only now can it be bought for that
            elif before.label != after.label:
                yield _Finding(Edit("changed", after.label, before.label, after.label, ignored="same price"))
        elif start.price is None:
            # Its return to stock alerts as such; the price is news only against a target.
            is_back = after.availability is not None and not after.unavailable
            if _has_targets(watch) or watch.stock_alert == "off" or not is_back:
                yield _added(after, None, watch)
        elif before.price is not None or start.price != after.price:
            yield _moved(start, before, after, watch)


def _added(offer: Offer, mark: Offer | None, watch: Watch) -> _Finding:
    reason = _why_foreign(offer, watch) or _why_not_news(offer.price, watch)
    if reason and mark and offer.price is not None and offer.price != mark.price:
        return _moved(mark, mark, offer, watch)  # back after an absence, perhaps cheaper
    edit = Edit("added", offer.label, after=_state(offer), ignored=reason)
    return _Finding(edit, f"{offer.label}: new, {_state(offer)}")


def _moved(start: Offer, before: Offer, after: Offer, watch: Watch) -> _Finding:
    if _same_currency(before, after) and not _same_currency(start, after) and before.price is not None:
        if _has_targets(watch) and after.currency != watch.currency:
            return _ignored(before, after, _foreign(start.currency))
        start = before
    if start.price is None or after.price is None or not _same_currency(start, after):
        return _ignored(before if before.price_text else start, after, "another currency")
    reason = _why_foreign(after, watch) or _why_no_alert(start.price, after.price, watch)
    is_rise = before.price is not None and _same_currency(before, after) and after.price > before.price
    if reason is None and is_rise and _follows(after.price, watch) > 0:
        reason = "only drops are told"
    if watch.price_alert == "lowest" and after.unavailable:
        reason = "out of stock"
    if reason:
        return _ignored(before if before.price_text else start, after, reason)
    record = ""
    if watch.price_alert == "lowest":
        record = f", the lowest ever (was {show_amount(start.price)})"
        has_moved = before.price and before.price != after.price and _same_currency(before, after)
        start = before if has_moved else start
    was = start.price or Decimal(0)
    edit = Edit("changed", after.label, start.price_text, after.price_text)
    summary = f"{after.label}: {show_amount(was)} → {after.price_text}"
    if not was:
        return _Finding(edit, summary)
    return _Finding(edit, f"{summary} ({percent(was, after.price)}){record}", abs(after.price / was - 1))


def _ignored(before: Offer, after: Offer, reason: str) -> _Finding:
    return _Finding(Edit("changed", after.label, before.price_text, after.price_text, ignored=reason))


def _why_foreign(offer: Offer, watch: Watch) -> str | None:
    is_foreign = _has_targets(watch) and watch.currency and offer.currency not in (None, watch.currency)
    return _foreign(watch.currency) if is_foreign else None


def _foreign(currency: str | None) -> str:
    return f"the target is in {currency}; `currency` names another"


def _why_no_alert(mark: Decimal, price: Decimal, watch: Watch) -> str | None:
    side = _side(price, watch)
    if _has_targets(watch) and not side:
        return _off_target(watch)
    if watch.price_alert == "lowest" and price >= mark:
        return f"not below the lowest ever, {show_amount(mark)}"
    if side != _side(mark, watch):
        return None  # crossing the target alerts, however small the step
    if price == mark:
        return "back at the price last told"
    if (price - mark) * _follows(price, watch) > 0:
        return f"only {'drops' if price > mark else 'rises'} are told"
    if watch.min_percent and abs(price - mark) * 100 < Decimal(watch.min_percent) * abs(mark):
        return f"less than {watch.min_percent}% from {show_amount(mark)}"
    return None


def _why_not_news(price: Decimal | None, watch: Watch) -> str | None:
    """Why an offer that came (at this price) or went does not alert."""
    if _has_targets(watch):
        return None if price is not None and _side(price, watch) else _off_target(watch)
    return None if watch.price_alert == "any" else "only drops are told"


def _has_targets(watch: Watch) -> bool:
    return bool(watch.below or watch.above)


def _side(price: Decimal, watch: Watch) -> int:
    """-1 below the lower target, 1 above the upper, else 0."""
    is_below = watch.below and price < Decimal(watch.below)
    return -1 if is_below else 1 if watch.above and price > Decimal(watch.above) else 0


def _off_target(watch: Watch) -> str:
    targets = {"below the target": watch.below, "above the limit": watch.above}
    return "not " + " or ".join(f"{words} of {amount}" for words, amount in targets.items() if amount)


def _follows(price: Decimal, watch: Watch) -> int:
    """The direction in which the mark follows this price in silence: 1 for up, -1 for down, else 0."""
    if watch.above and (not watch.below or _side(price, watch) > 0):
        return -1
    return int(watch.price_alert != "any" or watch.below is not None)


def _stock_findings(before: Offer, after: Offer, watch: Watch) -> Iterator[_Finding]:
    was, now = before.availability, after.availability
    if was == now:
        return
    is_back = not after.unavailable and (
        before.unavailable or was is None or (was in _AWAITED and now not in _AWAITED)
    )
    reason = None
    if watch.stock_alert == "off":
        reason = "stock alerts are off"
    elif now is None:
        reason = "the stock is no longer stated"
    elif watch.stock_alert == "back" and not is_back:
        reason = "only a return to stock is told"
    edit = Edit("changed", after.label, stock_words(was), stock_words(now), ignored=reason)
    words = "back in stock" if before.unavailable and now == "InStock" else stock_words(now)
    price = f" at {after.price_text}" if after.price_text and not after.unavailable else ""
    yield _Finding(edit, f"{after.label}: {words}{price}", Decimal(is_back))


def _summary(findings: list[_Finding]) -> str:
    first = max(findings, key=lambda finding: finding.weight).summary
    return first if len(findings) == 1 else f"{first}, and {len(findings) - 1:,} more"


def _state(offer: Offer) -> str:
    return offer.price_text or stock_words(offer.availability)


def _same_currency(one: Offer, other: Offer) -> bool:
    return one.currency == other.currency or None in (one.currency, other.currency)


def next_mark(mark: Offer, last: Offer, offer: Offer, watch: Watch) -> Offer:
    """An item's mark, once its move from `last` has been judged."""
    if not _same_currency(mark, offer) and offer.price is not None and mark.price is not None:
        is_settled = _same_currency(last, offer) and last.price is not None
        if offer.currency != watch.currency and (_has_targets(watch) or not is_settled):
            return mark
        mark = last if is_settled else offer
    if offer.price is None or mark.price is None:
        return mark if offer.price is None else offer
    is_off_target = _has_targets(watch) and _side(mark.price, watch) and not _side(offer.price, watch)
    if is_off_target or (offer.price - mark.price) * _follows(offer.price, watch) > 0:
        return offer
    return mark if _why_no_alert(mark.price, offer.price, watch) else offer
