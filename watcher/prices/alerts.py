"""Which changes of price and stock are told.

Each item has a mark: the price from which its next move is measured. That is the price last told, so that
small steps add up; where only drops are told it also follows rises, so that a drop is measured from the peak.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from watcher.model.events import Edit, EventType, Notice
from watcher.model.offers import OWN_ITEM, Offer, show_amount
from watcher.model.watch import Watch

_STOCK_WORDS = {"InStock": "in stock", "OutOfStock": "out of stock", "PreOrder": "on pre-order"}


class _Finding(NamedTuple):
    edit: Edit
    summary: str = ""
    weight: Decimal = Decimal(0)  # the largest heads the summary


def compare_offers(
    old: Sequence[Offer], new: Sequence[Offer], watch: Watch, *, alerted: Sequence[Offer] | None = None
) -> tuple[tuple[Edit, ...], tuple[Notice, ...]]:
    """Every edit, and the notices. `told` holds the items whose mark is not their price in `old`."""
    marks = {offer.item: offer for offer in alerted or ()}
    prices: list[_Finding] = []
    stock: list[_Finding] = []
    for before, after in _pairs(old, new):
        mark = marks.get((before or after or new[0]).item)
        prices += _price_findings(before, after, mark, watch)
        if before and after:
            stock += _stock_findings(before, after, watch)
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
        return "on sale"
    spaced = "".join(f" {letter}" if letter.isupper() else letter for letter in availability)
    return _STOCK_WORDS.get(availability, spaced.strip().lower())


def _pairs(old: Sequence[Offer], new: Sequence[Offer]) -> Iterator[tuple[Offer | None, Offer | None]]:
    """The offers that differ. One whose key changed is still known by its SKU or label."""
    left = {offer.item: offer for offer in old}
    matched = [(before, offer) for offer in new if (before := left.pop(offer.item, None)) != offer]
    by_name = {offer.sku or offer.label: offer.item for offer in left.values()}
    for before, after in matched:
        if before is None and (item := by_name.pop(after.sku or after.label, None)) is not None:
            before = left.pop(item, None)
        if before is None and (item := _same_lone_offer(after, left)) is not None:
            before = left.pop(item)
        if before != after:
            yield before, after
    yield from ((offer, None) for offer in left.values())


def _same_lone_offer(offer: Offer, left: Mapping[str, Offer]) -> str | None:
    """A page's only offer has no key of its own, so when others join or leave it, its price tells."""
    if offer.item == OWN_ITEM:
        return next((each.item for each in left.values() if each.price == offer.price), None)
    return OWN_ITEM if OWN_ITEM in left and left[OWN_ITEM].price == offer.price else None


def _price_findings(
    before: Offer | None, after: Offer | None, mark: Offer | None, watch: Watch
) -> Iterator[_Finding]:
    if before and after is None:
        edit = Edit("removed", before.label, before=_state(before), ignored=_why_not_news(None, watch))
        yield _Finding(edit, f"{before.label}: no longer offered")
    elif before is None and after:
        yield _came(after, mark, watch)
    elif before and after and after.price is not None:
        start = mark or before
        if before.price == after.price and _same_currency(before, after):
            if before.label != after.label:
                yield _Finding(Edit("changed", after.label, before.label, after.label, ignored="same price"))
        elif start.price is None:
            # Its return to stock is told as such; the price is news only against a target.
            if watch.below or watch.stock_alert == "off":
                yield _came(after, None, watch)
        elif before.price is not None or start.price != after.price:
            yield _moved(start, before, after, watch)


def _came(offer: Offer, mark: Offer | None, watch: Watch) -> _Finding:
    reason = _why_not_news(offer.price, watch)
    if reason and mark and offer.price is not None:
        return _moved(mark, mark, offer, watch)  # back after an absence, perhaps cheaper
    edit = Edit("added", offer.label, after=_state(offer), ignored=reason)
    return _Finding(edit, f"{offer.label}: new, {_state(offer)}")


def _moved(start: Offer, before: Offer, after: Offer, watch: Watch) -> _Finding:
    edit = Edit("changed", after.label, start.price_text, after.price_text)
    if start.price is None or after.price is None or not _same_currency(start, after):
        return _Finding(edit, f"{after.label}: {start.price_text} → {after.price_text}")
    reason = _why_no_alert(start.price, after.price, watch)
    if reason is None and _only_drops(watch) and before.price is not None and after.price > before.price:
        reason = "only drops are told"
    if reason:
        return _Finding(replace(edit, before=before.price_text or start.price_text, ignored=reason))
    summary = f"{after.label}: {show_amount(start.price)} → {after.price_text}"
    if not start.price:
        return _Finding(edit, summary)
    weight = abs(after.price / start.price - 1)
    return _Finding(edit, f"{summary} ({percent(start.price, after.price)})", weight)


def _why_no_alert(mark: Decimal, price: Decimal, watch: Watch) -> str | None:
    if watch.below and price >= Decimal(watch.below):
        return f"not below the target of {watch.below}"
    if watch.below and mark >= Decimal(watch.below):
        return None  # crossing the target is told, however small the step
    if price == mark:
        return "back at the price last told"
    if price > mark and _only_drops(watch):
        return "only drops are told"
    if watch.min_percent and abs(price - mark) * 100 < Decimal(watch.min_percent) * abs(mark):
        return f"less than {watch.min_percent}% from {show_amount(mark)}"
    return None


def _why_not_news(price: Decimal | None, watch: Watch) -> str | None:
    """Why an offer that came (at this price) or went is not told."""
    if watch.below:
        is_below = price is not None and price < Decimal(watch.below)
        return None if is_below else f"not below the target of {watch.below}"
    return "only drops are told" if watch.price_alert == "drop" else None


def _stock_findings(before: Offer, after: Offer, watch: Watch) -> Iterator[_Finding]:
    was, now = before.availability, after.availability
    if was == now:
        return
    was_orderable = not before.unavailable and (was not in ("BackOrder", "PreOrder") or now != "InStock")
    is_back = not was_orderable and not after.unavailable
    reason = None
    if watch.stock_alert == "off":
        reason = "stock alerts are off"
    elif before.unavailable == after.unavailable and (was is None or now is None):
        reason = "availability is not stated in both versions"
    elif watch.stock_alert == "back" and not is_back:
        reason = "only a return to stock is told"
    edit = Edit("changed", after.label, stock_words(was), stock_words(now), ignored=reason)
    words = "back in stock" if before.unavailable and now in (None, "InStock") else stock_words(now)
    price = f" at {after.price_text}" if after.price_text and not after.unavailable else ""
    yield _Finding(edit, f"{after.label}: {words}{price}", Decimal(is_back))


def _summary(findings: list[_Finding]) -> str:
    first = max(findings, key=lambda finding: finding.weight).summary
    return first if len(findings) == 1 else f"{first}, and {len(findings) - 1:,} more"


def _state(offer: Offer) -> str:
    return offer.price_text or stock_words(offer.availability)


def _same_currency(one: Offer, other: Offer) -> bool:
    return one.currency == other.currency or None in (one.currency, other.currency)


def _only_drops(watch: Watch) -> bool:
    return watch.price_alert == "drop" or watch.below is not None


def next_mark(mark: Decimal | None, price: Decimal | None, watch: Watch) -> Decimal | None:
    """An item's mark, once a move to this price has been judged."""
    if price is None or mark is None:
        return mark if price is None else price
    if _only_drops(watch) and price > mark:
        return price
    return mark if _why_no_alert(mark, price, watch) else price
