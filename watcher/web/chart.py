"""A price's history as a step chart. Coordinates are percentages, so it fits any width."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from watcher.model.offers import Observation, show_amount

_LINE_OF_TEXT = 10  # percent of the height


@dataclass(frozen=True, slots=True)
class Step:
    observation: Observation
    start: float
    end: float
    level: float  # from the top
    from_level: float | None  # of the step that it joins


@dataclass(frozen=True, slots=True)
class Chart:
    steps: list[Step]
    marks: list[tuple[float, str]]  # levels, and their amounts
    targets: list[tuple[float, str]]
    lowest: str
    highest: str
    since: float
    until: float


def chart(history: Sequence[Observation], until: float, targets: Sequence[Decimal] = ()) -> Chart | None:
    """The chart in the latest currency, with gaps while the item was gone or had no price."""
    currency = next((each.offer.currency for each in reversed(history) if each.offer.price is not None), None)
    prices = [None if each.gone or each.offer.currency != currency else each.offer.price for each in history]
    known = [price for price in prices if price is not None]
    if not known:
        return None
    low, high, since = min(known), max(known), history[0].time
    bottom, top = min([low, *targets]), max([high, *targets])
    until = max(until, history[-1].time)
    length = (until - since) or 1.0

    def level(price: Decimal) -> float:
        return round(88 - 76 * float((price - bottom) / (top - bottom)), 2) if top > bottom else 50.0

    # The last price gets some room even when it is only a moment old.
    edges = [*(round(1 + 95 * (each.time - since) / length, 2) for each in history), 100.0]
    levels = [None if price is None else level(price) for price in prices]
    steps = [
        Step(history[k], edges[k], edges[k + 1], here, levels[k - 1] if k else None)
        for k, here in enumerate(levels)
        if here is not None
    ]
    ends = [low, high] if level(low) - level(high) > _LINE_OF_TEXT else [high]
    marks, aims = ([(level(price), show_amount(price)) for price in amounts] for amounts in (ends, targets))
    lowest, highest = (f"{show_amount(price)} {currency or ''}".strip() for price in (low, high))
    return Chart(steps, marks, aims, lowest, highest, since, until)
