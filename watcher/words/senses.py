"""A text's words with their senses."""

import re
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from watcher.words.vocabulary import TOKEN, Sense, key_of, news_index, sense_index, sign_index

LONGEST = 400  # characters that are read of a text
FIGURE = Sense.NUMBER | Sense.DATE | Sense.TIME
_COUNTED = Sense.COUNTER | Sense.AUDIENCE | Sense.REQUEST | Sense.RIGHTS
_AMBIGUOUS = Sense.MONTH | Sense.UNIT
_DIGIT = re.compile(r"\d")


class Word(NamedTuple):
    text: str
    start: int
    senses: int


@lru_cache(maxsize=1024)
def tagged(text: str) -> tuple[Word, ...]:
    pairs = zip(_tokens(text)[0], _senses(text), strict=True)
    return tuple([Word(token[0], token.start(), senses) for token, senses in pairs])


@lru_cache(maxsize=4096)
def senses_of(text: str) -> int:
    return reduce(or_, _senses(text), 0)


def news_in(text: str) -> int:
    return reduce(or_, news_index().look_up(_tokens(text)[1]), 0)


def signs_in(text: str) -> list[int]:
    """For each word, the signs of an error page that it is."""
    return sign_index().look_up(_tokens(text)[1])


@lru_cache(maxsize=64)
def _tokens(text: str) -> tuple[list[re.Match[str]], list[str]]:
    """Each word, and its key."""
    tokens = list(TOKEN.finditer(text[:LONGEST]))
    return tokens, list(map(key_of, tokens))


def _senses(text: str) -> list[int]:
    tokens, keys = _tokens(text)
    senses = sense_index().look_up(keys)
    for at, token in enumerate(tokens):
        if form := token.lastgroup:
            senses[at] |= Sense[form].value
    _read_in_context(senses)
    return senses


def near(words: tuple[Word, ...], at: int, reach: int) -> int:
    """The senses of a word and of those around it."""
    return reduce(or_, (word.senses for word in words[max(0, at - reach) : at + reach + 1]), 0)


def steady(text: str) -> str:
    """The text without what looks like an age, a clock, a counter or a request's id. It judges nothing."""
    if len(text) > LONGEST or (len(text) > 40 and not _DIGIT.search(text)):
        return text
    words = tagged(text)
    whole = reduce(or_, [word.senses for word in words], 0)
    is_stamp = whole & Sense.TIME and whole & (Sense.CLOCK | Sense.DATED) and not whole & Sense.DEADLINE
    for at, word in reversed(list(enumerate(words))):
        counts = word.senses & (Sense.NUMBER | Sense.CODE) and near(words, at, 3) & _COUNTED
        has_seconds = word.text.count(":") == 2
        ticks = has_seconds or (is_stamp and word.senses & (FIGURE | Sense.MONTH | Sense.WEEKDAY))
        if counts or ticks or word.senses & (Sense.AGE | Sense.DAY):
            text = f"{text[: word.start]}\0{text[word.start + len(word.text) :]}"
    return re.sub("\0[\0 ]*", "\0", text)


def _read_in_context(senses: list[int]) -> None:
    """Drop a month or unit that has no figure beside it, and mark ages. Many short words are ambiguous."""
    for at, sense in enumerate(senses):
        if not sense & _AMBIGUOUS:
            continue
        start = max(0, at - 4)  # "hace más de 2 meses"
        if not any(each & FIGURE for each in senses[max(0, at - 2) : at + 3]) or sense & Sense.AGE:
            senses[at] &= ~Sense.MONTH
        marker = max(
            (k for k in range(start, min(at + 2, len(senses))) if senses[k] & Sense.AGO), default=None
        )
        is_counted = bool(at and senses[at - 1] & Sense.NUMBER)
        if sense & Sense.UNIT and marker is not None:
            for inside in range(min(marker, max(0, at - 1)), max(marker, at) + 1):
                senses[inside] |= Sense.AGE
        elif not is_counted:
            senses[at] &= ~Sense.UNIT
