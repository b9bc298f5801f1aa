"""Spans of a page's history: the versions that held some text."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence

# The first version that held it, and the first that no longer did (None: the last still does).
Span = tuple[int, int | None]


def merged(spans: Iterable[Span]) -> list[Span]:
    """The same positions in the fewest spans, oldest first."""
    result: list[Span] = []
    for start, end in sorted(spans, key=lambda span: span[0]):
        if not result or ((reached := result[-1][1]) is not None and reached < start):
            result.append((start, end))
        elif reached is not None:
            result[-1] = (result[-1][0], None if end is None else max(reached, end))
    return result


def within(spans: Iterable[Span], count: int) -> list[Span]:
    """What was known of these spans when the history had `count` versions."""
    return [
        (start, end if end is not None and end < count else None) for start, end in spans if start < count
    ]


def thinned(spans: Iterable[Span], kept: Sequence[int]) -> list[Span]:
    """The spans once only the versions at the sorted positions `kept` are left, the last among them."""

    def next_kept(position: int) -> int:
        return kept[bisect_left(kept, position)]

    moved = ((next_kept(start), None if end is None else next_kept(end)) for start, end in spans)
    return merged(span for span in moved if span[0] != span[1])


class Order:
    """Turns spans of version numbers, which outlive pruning, into spans of positions, and back."""

    def __init__(self, numbers: Iterable[int]) -> None:
        self._numbers = list(numbers)
        self._positions = {number: position for position, number in enumerate(self._numbers)}

    def positions(self, spans: Iterable[Span]) -> list[Span]:
        # A search reads the index and the history one after the other, and either may move between.
        known = self._positions
        return [(known[a], None if b is None else known.get(b)) for a, b in spans if a in known]

    def numbers(self, spans: Iterable[Span]) -> list[Span]:
        return [(self._numbers[a], None if b is None else self._numbers[b]) for a, b in spans]
