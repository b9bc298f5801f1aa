"""Lists whose entries have no box: a date, a link and a teaser, over and over."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import groupby, pairwise

Beat = tuple[Hashable, bool]  # a piece's markup, and whether it is a link


def repeating_groups(beats: Sequence[Beat], longest: int) -> list[tuple[range, int]]:
    """Each group with the place of its link, where the same unlinked pieces stand between like links."""
    links = [place for place, (_, is_link) in enumerate(beats) if is_link]
    groups: list[tuple[range, int]] = []
    for (first, *gap, last), run in groupby(pairwise(links), lambda pair: beats[pair[0] : pair[1] + 1]):
        if first != last or not 0 < len(gap) <= longest:
            continue
        pairs = list(run)
        places = [pairs[0][0], *(place for _, place in pairs)]
        # The list's two ends show how many of the pieces follow a link, and how many lead up to one.
        for after in range(len(gap), -1, -1):
            start, stop = places[0] - len(gap) + after, places[-1] + 1 + after
            is_free = start >= (groups[-1][0].stop if groups else 0)
            if is_free and [*beats[places[-1] + 1 : stop], *beats[start : places[0]]] == gap:
                groups += [(range(place - len(gap) + after, place + 1 + after), place) for place in places]
                break
    return groups
