"""Finding a rule's own sentence, block or item among its like, and what became of it.

Whatever is in doubt is not found, and so alerts.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from watcher.diff.align import differences
from watcher.diff.pairing import Pairing
from watcher.noise.rules import patterns
from watcher.noise.rules.facts import facts
from watcher.noise.rules.places import Piece, Places
from watcher.noise.rules.rule import GONE, QuietRule, Unit, digests, opening

_EDITED = 0.65  # the likeness of a text to itself after an edit


def candidates(rule: QuietRule, places: Places) -> list[int]:
    """The positions of the pieces that could be taken for the rule's own."""
    is_whole = patterns.is_whole(rule.text)
    return [
        n
        for n, piece in enumerate(places.pieces(rule.unit))
        if piece.at == rule.at and (is_whole or patterns.fits(rule.text, piece.text))
    ]


def locate(rule: QuietRule, places: Places, last: Collection[int]) -> list[int]:
    """The position of the rule's piece; two, where something was put between its neighbours.

    `last` has the digests of what the rule silenced last. They follow a piece wherever it moves.
    """
    found, pieces = candidates(rule, places), places.pieces(rule.unit)
    is_sole = rule.alone and len(found) == 1
    if GONE in last:
        found, last = [n for n in found if is_last(rule, pieces[n], last)], ()
    if not (found and rule.around):
        return found if is_sole else []
    if is_sole and places.is_under(pieces[found[0]].blocks.start, rule.under):
        return found
    above, below = _likeliest(rule.around[0], pieces, -1), _likeliest(rule.around[2], pieces, len(pieces))
    # The same figure can turn up in a twin by chance, but hardly the same sentence.
    weight = 3 if patterns.is_whole(rule.text) else 1.5
    scores = {
        n: weight * is_known + (n - 1 in above) + (n + 1 in below)
        for n in found
        if (is_known := is_last(rule, pieces[n], last)) or n not in above | below
        if weight == 3 or is_sole or places.is_under(pieces[n].blocks.start, rule.under)
    }
    best = max(scores.values(), default=0)
    likeliest = [n for n, score in scores.items() if score == best > 0]
    return likeliest if len(likeliest) <= 1 + patterns.is_whole(rule.text) else []


def is_last(rule: QuietRule, piece: Piece, last: Collection[int]) -> bool:
    is_first = opening(piece.text) in rule.around[1:2] and (not last or patterns.is_whole(rule.text))
    return is_first or not digests(piece.text).isdisjoint(last)


def _likeliest(text: str, pieces: Sequence[Piece], edge: int) -> set[int]:
    """Where a neighbour stands now, edited or not. No text stands for the page's edge."""
    if not text:
        return {edge}
    scores = [patterns.similarity(text, opening(piece.text)) for piece in pieces]
    best = max(scores)
    return {n for n, score in enumerate(scores) if score == best >= _EDITED}


class Succession:
    """Which piece of the new version took the place of one of the old."""

    def __init__(self, old: Places, new: Places, unit: Unit) -> None:
        self._sides, self._unit = (old, new), unit
        self.old, self.new = old.pieces(unit), new.pieces(unit)
        hunks = differences(*([piece.text for piece in side] for side in (self.old, self.new)))
        moved = Counter(self.old[i].text for gone, _ in hunks for i in gone) & Counter(
            self.new[j].text for _, come in hunks for j in come
        )
        self._hunks = [
            (
                [i for i in gone if self.old[i].text not in moved],
                [j for j in come if self.new[j].text not in moved],
            )
            for gone, come in hunks
        ]
        self.gone = {i for gone, _ in self._hunks for i in gone}
        self._edited = cache(self._pair_edited)

    def successor(self, position: int, rule: QuietRule) -> int | None:
        """None if the piece stayed, or went, or if it is unclear which of several took its place."""
        if position not in self.gone:
            return None
        was, now = (set(candidates(rule, side)) for side in self._sides)
        own: tuple[list[int], list[int]] = [], []
        strays = []
        for gone, come in self._hunks:
            gone, come = [i for i in gone if i in was], [j for j in come if j in now]
            if patterns.is_whole(rule.text):
                edited = self._edited(tuple(gone), tuple(come))
                if position in edited:
                    return edited[position]
                gone = [i for i in gone if i not in edited]
                come = [j for j in come if j not in edited.values()]
            if position in gone:
                own = gone, come
            elif not gone:
                strays += come
        gone, come = own
        if len(gone) == len(come):
            return come[gone.index(position)] if gone else None
        if len(gone) > 1:
            return None
        if not come:
            is_sole = rule.alone and len(now) == 1
            come = [j for j in strays if is_sole or self._kept_company(position, j)]
        return self._likeliest(come, rule)

    def kept_place(self, i: int, j: int) -> bool:
        """False where a piece has other neighbours, under another heading that the page had before."""
        old, new = self._sides
        heading = new.heading(self.new[j].blocks.start)
        is_elsewhere = heading != old.heading(self.old[i].blocks.start) and heading in old.page.texts
        return not is_elsewhere or self._kept_company(i, j)

    def _pair_edited(self, gone: Sequence[int], come: Sequence[int]) -> dict[int, int]:
        texts = [self.old[i].text for i in gone], [self.new[j].text for j in come]
        return {gone[i]: come[j] for i, j in Pairing().pairs(*texts, _EDITED)}

    def _kept_company(self, i: int, j: int) -> bool:
        was, now = (side.around(self._unit, n)[::2] for side, n in zip(self._sides, (i, j), strict=True))
        return was[0] == now[0] or was[1] == now[1] or was == now[::-1]

    def _likeliest(self, come: list[int], rule: QuietRule) -> int | None:
        """Of several new texts: one that stood there before, or the only one that states no fact."""
        if len(come) > 1:
            known = [j for j in come if self.new[j].text in rule.examples]
            is_plain = not any(map(facts, rule.examples))
            come = known or [j for j in come if is_plain and not facts(self.new[j].text)]
        return come[0] if len(come) == 1 else None
