"""The kinds of fact that a text states. A rule silences none that its examples lack."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from watcher.words.senses import LONGEST, news_in, tagged
from watcher.words.vocabulary import News, Sense

_SHORTEST_FACT = 6  # Latin letters; in a sentence, "left" and "down" mostly mean something else
_OVERLAP = 20  # characters, so that no word is cut in both of two stretches


@lru_cache(maxsize=4096)
def facts(text: str) -> frozenset[str]:
    stretches = [text[start : start + LONGEST] for start in range(0, len(text), LONGEST - _OVERLAP)]
    words = [word for stretch in stretches for word in tagged(stretch)]
    telling = [w for w in words if len(words) <= 2 or len(w.text) >= _SHORTEST_FACT or not w.text.isascii()]
    stated = {
        "money": any(word.senses & Sense.MONEY for word in words),
        "date": any(word.senses & (Sense.DATE | Sense.TIME | Sense.MONTH) for word in words),
        "period": any(a.senses & Sense.NUMBER and b.senses & Sense.UNIT for a, b in pairwise(words)),
        "status": any(word.senses & Sense.STATUS for word in telling),
        "warning": any(word.senses & Sense.WARNING for word in telling),
    }
    announced = (kind.name for news in map(news_in, stretches) for kind in News if news & kind)
    return frozenset((*filter(stated.get, stated), *announced))


def new_facts(text: str, examples: Iterable[str]) -> frozenset[str]:
    return facts(text).difference(*map(facts, examples))


def examples_of(texts: Iterable[str]) -> tuple[str, ...]:
    """The first text for each kind of fact that they state."""
    found: list[str] = []
    for text in texts:
        if new_facts(text, found):
            found.append(text)
    return tuple(found)
