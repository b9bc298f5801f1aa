"""Where two sequences differ, in about linear time whatever they hold."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from rapidfuzz.distance import Indel, Levenshtein

Hunk = tuple[range, range]  # old[first] gave way to new[second]

WINDOW = 3000  # an exact alignment is quadratic, so it never sees more than this of either side


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    """The hunks in order. What lies between them is equal on both sides."""
    gone, come = differing_middle(old, new)
    if not gone or not come:
        return [(gone, come)] if gone or come else []
    codes: dict[Hashable, int] = {}
    a = [codes.setdefault(old[i], len(codes)) for i in gone]
    b = [codes.setdefault(new[j], len(codes)) for j in come]
    hunks = []
    i = j = 0
    for at_a, at_b, size in [*_matches(a, b), (len(a), len(b), 0)]:
        if i < at_a or j < at_b:
            hunks.append((gone[i:at_a], come[j:at_b]))
        i, j = at_a + size, at_b + size
    return hunks


def differing_middle(old: Sequence[object], new: Sequence[object]) -> Hunk:
    """What is left when the common start and end are taken off."""
    start, shorter = 0, min(len(old), len(new))
    while start < shorter and old[start] == new[start]:
        start += 1
    end = 0
    while end < shorter - start and old[-1 - end] == new[-1 - end]:
        end += 1
    return range(start, len(old) - end), range(start, len(new) - end)


def longest_ascent(values: Sequence[int]) -> list[int]:
    """The positions of a longest strictly increasing subsequence."""
    tails: list[int] = []
    ends: list[int] = []
    parents = []
    for position, value in enumerate(values):
        length = bisect_left(tails, value)
        parents.append(ends[length - 1] if length else -1)
        tails[length : length + 1] = [value]
        ends[length : length + 1] = [position]
    chain = []
    position = ends[-1] if ends else -1
    while position >= 0:
        chain.append(position)
        position = parents[position]
    return chain[::-1]


def _matches(a: list[int], b: list[int]) -> Iterator[tuple[int, int, int]]:
    if max(len(a), len(b)) <= WINDOW:
        yield from _exact(a, b)
        return
    i = j = 0
    for at_a, at_b in _anchors(a, b):
        yield from _windowed(a, b, range(i, at_a), range(j, at_b))
        yield at_a, at_b, 1
        i, j = at_a + 1, at_b + 1
    yield from _windowed(a, b, range(i, len(a)), range(j, len(b)))


def _exact(a: list[int], b: list[int]) -> list[tuple[int, int, int]]:
    most = Indel.opcodes(a, b).as_matching_blocks()[:-1]
    # On a tie, keep things in their places: two values that swap then read as two replacements.
    in_place = Levenshtein.opcodes(a, b).as_matching_blocks()[:-1] if len(most) > 0 else []
    best = max(in_place, most, key=lambda runs: sum(run.size for run in runs))
    return [(run.a, run.b, run.size) for run in best]


def _anchors(a: list[int], b: list[int]) -> list[tuple[int, int]]:
    """Patience diff: what occurs once on each side, as far as it kept its order."""
    in_a, in_b = Counter(a), Counter(b)
    places = {code: j for j, code in enumerate(b) if in_b[code] == 1}
    pairs = [(i, places[code]) for i, code in enumerate(a) if in_a[code] == 1 and code in places]
    return [pairs[position] for position in longest_ascent([j for _, j in pairs])]


def _windowed(a: list[int], b: list[int], left: range, right: range) -> Iterator[tuple[int, int, int]]:
    """Align a window, trust its first half, and slide on."""
    half = WINDOW // 2
    while left and right:
        i, j = left.start, right.start
        runs = _exact(a[i : i + min(WINDOW, len(left))], b[j : j + min(WINDOW, len(right))])
        last = max(len(left), len(right)) <= WINDOW
        used_a = used_b = 0
        for at_a, at_b, size in runs:
            if not last and max(used_a, used_b) >= half:
                break
            yield i + at_a, j + at_b, size
            used_a, used_b = at_a + size, at_b + size
        if last:
            return
        if max(used_a, used_b) < half:
            used_a = used_b = half
        left, right = left[used_a:], right[used_b:]
