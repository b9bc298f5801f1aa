"""Which of the texts that went became which of those that came."""

from __future__ import annotations

from collections.abc import Sequence

from rapidfuzz.distance import Indel

ALIKE = 0.55
_REACH = 40  # how far from its expected place a text's counterpart is sought
_COMPARED = 400  # characters from each end
_BUDGET = 200_000  # comparisons for one page; after that, only texts in the same place are tried


class Pairing:
    """Pairs texts by likeness, within a budget for the whole page."""

    def __init__(self) -> None:
        self._budget = _BUDGET

    def pairs(self, old: Sequence[str], new: Sequence[str], least: float = ALIKE) -> list[tuple[int, int]]:
        """Positions in `old` and `new`, each used once; the most alike choose first."""
        if not old or not new:
            return []
        reach = min(_REACH, self._budget // (2 * len(old)))
        self._budget -= len(old) * min(len(new), 2 * reach)
        ends = [_ends(text) for text in new]
        candidates = []
        for i, text in enumerate(map(_ends, old)):
            expected = i * len(new) // len(old)
            for j in range(max(0, expected - reach), min(len(new), expected + reach + 1)):
                if likeness := Indel.normalized_similarity(text, ends[j], score_cutoff=least):
                    candidates.append((-likeness, abs(j - expected), i, j))
        found: dict[int, int] = {}
        taken = set()
        for _, _, i, j in sorted(candidates):
            if i not in found and j not in taken:
                found[i] = j
                taken.add(j)
        return sorted(found.items())


def _ends(text: str) -> str:
    return (text if len(text) <= 2 * _COMPARED else text[:_COMPARED] + text[-_COMPARED:]).lower()
