"""How close an extract comes to the truth, by the public benchmarks' measures."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from watcher.training.labels import Truth

_WORD = re.compile(r"\w+")
Extracts = Sequence[tuple[Truth, str]]


@dataclass(frozen=True, slots=True)
class Score:
    count: int  # of pages or blocks
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, count: int, right: float, given: float, wanted: float) -> Score:
        return cls(count, right / (given or 1), right / (wanted or 1), 2 * right / (given + wanted or 1))


def word_score(extracts: Extracts) -> Score:
    """Bags of lower-case words, averaged over pages, as in WCXB."""
    return _mean(
        _overlap(_grams(text.lower(), 1), _grams((truth.text or "").lower(), 1)) for truth, text in extracts
    )


def shingle_score(extracts: Extracts) -> Score:
    """Bags of four-word runs, as in Scrapinghub's benchmark, where F1 is that of the two means."""
    mean = _mean(_overlap(_grams(text, 4), _grams(truth.text or "", 4)) for truth, text in extracts)
    both = mean.precision + mean.recall
    return Score(mean.count, mean.precision, mean.recall, 2 * mean.precision * mean.recall / (both or 1))


def snippet_score(extracts: Extracts) -> Score:
    """Strings that must and must not be there, pooled over pages, as in Trafilatura's evaluation."""
    right = wrong = wanted = 0
    for truth, text in extracts:
        flat = " ".join(text.split())
        right += sum(" ".join(snippet.split()) in flat for snippet in truth.wanted)
        wrong += sum(" ".join(snippet.split()) in flat for snippet in truth.unwanted)
        wanted += len(truth.wanted)
    return Score.of(len(extracts), right, right + wrong, wanted)


def field_score(pairs: Sequence[tuple[str | None, str | None]]) -> Score:
    """For true and found titles, authors or dates: right when the words are the same."""
    words = [[_WORD.findall((each or "").lower()) for each in pair] for pair in pairs]
    wanted = [(true, found) for true, found in words if true]
    right = sum(true == found for true, found in wanted)
    return Score.of(len(wanted), right, sum(bool(found) for _, found in wanted), len(wanted))


def _grams(text: str, size: int) -> Counter[tuple[str, ...]]:
    words = _WORD.findall(text)
    return Counter(tuple(words[at : at + size]) for at in range(max(len(words) - size + 1, bool(words))))


def _overlap(given: Counter[tuple[str, ...]], wanted: Counter[tuple[str, ...]]) -> Score:
    if not given and not wanted:
        return Score(1, 1, 1, 1)
    return Score.of(1, (given & wanted).total(), given.total(), wanted.total())


def _mean(scores: Iterable[Score]) -> Score:
    rows = [(score.precision, score.recall, score.f1) for score in scores]
    return Score(len(rows), *map(fmean, zip(*rows, strict=True)))
