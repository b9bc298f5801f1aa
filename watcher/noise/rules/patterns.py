"""What stays and what varies in a text, told from two examples."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import regex
from rapidfuzz.distance import Indel

from watcher.diff import sentences
from watcher.diff.align import differing_middle
from watcher.diff.words import mark, words
from watcher.noise.rules.facts import facts
from watcher.noise.rules.rule import Pattern
from watcher.words.senses import LONGEST, senses_of, tagged
from watcher.words.vocabulary import Sense

_MASK = "\0"
_MASKED = re.compile("\0+")
_NUMBER = re.compile(r"#|(?:(?<![\w\0])[-+−])?\d+(?:[.,:٫٬']\d+| \d{3}\b)*(?:[kKM]\b)?")
_TIMELY = Sense.DATE | Sense.TIME | Sense.MONTH | Sense.WEEKDAY | Sense.AGE
_IN_WORDS = Sense.AGE | Sense.DAY | Sense.UNIT  # times that are figures only in some sentences
_WITHIN_A_TIME = re.compile(r"(?<=\0)(?: ?[ap]\.?m\b|st|nd|rd|th)?(?:[ ,./T+–-]{0,3}(?=\0))?", re.IGNORECASE)
_DATES = Sense.DATE | Sense.MONTH
_RANGE_DASH = re.compile(r" ?– ?| - |(?<![T\d:.]{6})-(?=\d\d?:\d\d)")  # and not a time zone's minus
_CLAUSE = r"[,;:(\[|·–—，；（]| - "
_ARTICLE = re.compile(r"\b(?:an?|the) $")
_LABEL = re.compile(r".*[:：] ?(?=(?:\S+ ){0,2}$)")
_HEX = re.compile(r"(?=.*[a-f])[\da-f-]{6,}", re.IGNORECASE)
_LONE_FIGURE = re.compile("(?<![A-Za-z\0])\0")  # and not that of a model, such as X200
_STOPS = " .!…。"
_PHRASE = 4  # words; what is longer may be a sentence
_SIMILAR = 0.65  # unrelated sentences of one language score about 0.4
_SECONDS = 1.0  # for one match


def generalise(before: str, after: str) -> Pattern:
    """The narrowest pattern that both texts fit: other figures, other words, or another text altogether."""
    old, new = before.rstrip(_STOPS), after.rstrip(_STOPS)
    for pattern in (_by_figures(old, new), _by_words(old, new)):
        if pattern and varies(pattern, before, after):
            return pattern
    return ((before, after),)


def is_whole(pattern: Pattern) -> bool:
    """Whether nothing stays, not even that it is a figure."""
    return len(pattern) == 1 and isinstance(pattern[0], tuple) and not _are_figures(pattern[0])


def is_worded(pattern: Pattern) -> bool:
    return sum(map(str.isalpha, "".join(part for part in pattern if isinstance(part, str)))) >= 2


def has_words(pattern: Pattern) -> bool:
    """Whether words vary, and not only figures."""
    return any(isinstance(part, tuple) and not _are_figures(part) for part in pattern)


def open_parts(pattern: Pattern) -> int:
    """How many stand for any words."""
    return sum(part is None or (isinstance(part, tuple) and _is_open(part)) for part in pattern)


def fits(pattern: Pattern, text: str) -> bool:
    return _split(pattern, text) is not None


def varies(pattern: Pattern, before: str, after: str) -> bool:
    """Whether the texts differ only where the pattern varies, and as its examples do."""
    old, new = _split(pattern, before), _split(pattern, after)
    if old is None or new is None or old[0] != new[0]:
        return False
    slots = [part for part in pattern if isinstance(part, tuple)]
    return not any(
        _extends(a, b) and not _extends(slot[0], slot[-1])
        for slot, a, b in zip(slots, old[1], new[1], strict=True)
        if not _are_figures(slot)
    )


def shortenings(pattern: Pattern) -> Iterator[Pattern]:
    """The pattern, and then with only the nearest of its outer words, which other items may share."""
    yield pattern
    slots = [n for n, part in enumerate(pattern) if isinstance(part, tuple)]
    head, tail = ("".join(map(str, side)) for side in (pattern[: slots[0]], pattern[slots[-1] + 1 :]))
    lead = found[0] if (found := re.search(r"[^\W\d]+\W{0,3}$", head[-40:])) else ""
    trail = found[0] if (found := re.match(r"\W{0,3}[^\W\d]+", tail)) else ""
    middle = pattern[slots[0] : slots[-1] + 1]
    for left, right in ((lead, trail), ("", trail), (lead, "")):
        if (left or right) and ((left and right) or not has_words(middle)):
            yield (None, *filter(None, (left, *middle, right)), None)
        elif (left and not tail) or (right and not head):  # words that vary need an edge on both sides
            yield (None, left, *middle) if left else (*middle, right, None)


def in_words(pattern: Pattern, example: str) -> str:
    """Such as "Driver of the day: …". Where no word stays, it is the example."""
    if not is_worded(pattern):
        return example
    said = "".join(part if isinstance(part, str) else "…" for part in filter(None, pattern))
    if None in pattern or not (found := _split(pattern, example)):
        return said.replace("#", "…")
    figures = (part[run.start() : run.end()] for part in found[0] for run in _MASKED.finditer(_masked(part)))
    return re.sub("#", lambda _: next(figures, "…"), said)


def differing(before: str, after: str) -> tuple[str, str]:
    """Without the sentences at both ends, and the last clause, that the texts share."""
    old, new = sentences.split(before), sentences.split(after)
    gone, come = differing_middle(old, new)
    before, after = " ".join(old[gone.start : gone.stop]), " ".join(new[come.start : come.stop])
    shared = (
        after[at.start() :] for at in re.finditer(_CLAUSE, after) if before.endswith(after[at.start() :])
    )
    clause = next(shared, "")
    return before.removesuffix(clause).strip(), after.removesuffix(clause).strip()


def is_similar(a: str, b: str) -> bool:
    return similarity(a, b) >= _SIMILAR


def similarity(a: str, b: str) -> float:
    return Indel.normalized_similarity(a[:LONGEST].lower(), b[:LONGEST].lower())


def _by_figures(old: str, new: str) -> Pattern | None:
    was, now = (list(_MASKED.finditer(_masked(text))) for text in (old, new))
    if len(was) != len(now):
        return None
    parts: list[str | tuple[str, ...]] = []
    done = 0
    for a, b in zip(was, now, strict=True):
        if (pair := (old[a.start() : a.end()], new[b.start() : b.end()]))[0] != pair[1]:
            parts += [_literal(new, done, b.start()), pair]
            done = b.end()
    return tuple(filter(None, (*parts, _literal(new, done, len(new))))) if parts else None


def _by_words(old: str, new: str) -> Pattern | None:
    """One stretch varies. Words that two sentences share by chance belong to it."""
    marks = mark(old, new)
    head = marks[0][1] if marks and marks[0][0] == "same" else ""
    tail = marks[-1][1] if len(marks) > 1 and marks[-1][0] == "same" else ""
    pair = [text[len(head) : len(text) - len(tail)] for text in (old, new)]
    if not all(map(str.strip, pair)):
        return None
    longest = max(len(words(text)) for text in pair)
    head, tail = re.sub(r"(?:\w+[-./'’@])+$", "", head), re.sub(r"^(?:[-./'’@]\w+)+", "", tail)
    # Two Japanese loanwords may share letters by chance.
    head, tail = re.sub("[ァ-ー]+$", "", head), re.sub("^[ァ-ー]+", "", tail)
    if all(map(_is_name, pair)):  # two people may share a first name, or a last
        head = regex.sub(r"(?<= )(?:\p{Lu}[\w'’-]* )+$", "", head)
        tail = regex.sub(r"^(?: \p{Lu}[\w'’-]*)+", "", tail)
    label = _LABEL.match(head)
    head = label[0] if label else _ARTICLE.sub("", head)
    head *= bool(label) or longest < _PHRASE or len(words(head)) >= 3
    tail *= longest < _PHRASE or len(words(tail)) >= 3
    slot = tuple(text[len(head) : len(text) - len(tail)] for text in (old, new))
    parts: Pattern = _literal(new, 0, len(head)), slot, _literal(new, len(new) - len(tail), len(new))
    pattern: Pattern = tuple(part for part in parts if part)
    return pattern if is_worded(pattern) else None


def _literal(text: str, start: int, stop: int) -> str:
    return _MASKED.sub("#", _masked(text)[start:stop])


@lru_cache(maxsize=4096)
def _masked(text: str) -> str:
    """As long as the text, with its figures masked. A date with its time, or an age, is one figure."""
    found, masked = tagged(text), list(text)
    has_units = sum(bool(word.senses & Sense.UNIT) for word in found) > 2
    for n, word in enumerate(found):
        is_stamp = any(each.senses & (Sense.DATED | Sense.CLOCK) for each in found[max(0, n - 8) : n])
        timely = _TIMELY | Sense.DAY * is_stamp | Sense.UNIT * (is_stamp or has_units)
        beside = [each.senses for each in found[max(0, n - 1) : n + 2]]
        in_date = any(each.senses & Sense.MONTH for each in found[max(0, n - 2) : n + 3])
        is_part = word.senses & Sense.NUMBER and (in_date or beside[-1] & timely & Sense.UNIT)
        if is_part or word.senses & (timely | Sense.CODE):
            masked[word.start : word.start + len(word.text)] = _MASK * len(word.text)
    joined = "".join(masked)
    for expression in (_WITHIN_A_TIME, _NUMBER):
        joined = expression.sub(lambda match: _MASK * len(match[0]), joined)
    return _MASKED.sub(lambda run: _masked_range(text[run.start() : run.end()]), joined)


def _masked_range(figure: str) -> str:
    """A range of two times or two dates is two figures, since its end may be a deadline."""
    for dash in _RANGE_DASH.finditer(figure):
        start, end = figure[: dash.start()], figure[dash.end() :]
        if any(senses_of(start) & kind and senses_of(end) & kind for kind in (Sense.TIME, _DATES)):
            return _MASK * len(start) + dash[0] + _MASK * len(end)
    return _MASK * len(figure)


@lru_cache(maxsize=4096)
def _are_figures(examples: tuple[str, ...]) -> bool:
    """Out of its sentence, a stamp's "2 hours 7 min" needs a label to read as one figure."""
    return all(text and _MASKED.fullmatch(_masked(f"Posted {text}")[7:]) for text in examples)


def _split(pattern: Pattern, text: str) -> tuple[list[str], list[str]] | None:
    """The stretches that stay and those that vary, or None if the text does not fit."""
    text = text.rstrip(_STOPS) or text
    try:
        found = _expression(pattern).fullmatch(_masked(text), timeout=_SECONDS)
    except TimeoutError:
        return None
    if found is None:
        return None
    edges = [0, *(edge for n in range(len(found.groups())) for edge in found.span(n + 1)), len(text)]
    pieces = [text[start:stop] for start, stop in pairwise(edges)]
    slots = [part for part in pattern if isinstance(part, tuple)]
    if all(_is_like(each, slot) for slot, each in zip(slots, pieces[1::2], strict=True) if _is_open(slot)):
        return pieces[::2], pieces[1::2]
    return None


@lru_cache(maxsize=1024)
def _expression(pattern: Pattern) -> regex.Pattern[str]:
    """It has a group for each part that varies, and lets a further clause follow."""
    parts, expression, is_open = list(pattern), "", not is_whole(pattern)
    for n, part in enumerate(parts):
        if part is None:
            expression += ".*?"
        elif isinstance(part, str):
            expression += "\0+".join(map(regex.escape, part.split("#")))
        elif not _are_figures(part):
            expression += "(.+?)"
            is_phrase = all(len(words(each)) <= _PHRASE and "clauses" not in _traits(each) for each in part)
            is_open &= n + 1 < len(parts) or is_phrase
        elif _is_open(part):
            expression += "(.{1,30}?)"
            is_open &= n + 1 < len(parts)
        elif all(map(_HEX.fullmatch, part)):  # by chance, an id may have no digit or no letter
            expression += "([\0a-fA-F-]{6,})"
        elif isinstance(following := [*parts, ""][n + 1], str) and (
            unit := re.match(r" [^\W\d]{3,}", following)
        ):
            # What is counted may be one or many.
            stem = unit[0][: max(4, len(unit[0]) - (3 if len(unit[0]) > 7 else 2))]
            expression += f"(\0+{regex.escape(stem)}\\w{{0,3}})"
            parts[n + 1] = following[unit.end() :]
        else:
            expression += "(\0+)"
    return regex.compile(expression + f"(?: ?(?:{_CLAUSE}).*)?" * is_open, regex.DOTALL)


def _is_open(examples: tuple[str, ...]) -> bool:
    """Whether words may stand there, as "yesterday" may for an age."""
    return not _are_figures(examples) or any(senses_of(each) & _IN_WORDS for each in examples)


def _is_like(text: str, examples: tuple[str, ...]) -> bool:
    """Not much longer than the examples, and with no kind of fact that they lack."""
    if _are_figures(examples):
        return _are_figures((text,))
    longest = max(len(words(each)) for each in examples)
    traits = _traits(text).difference(*map(_traits, examples))
    if any(map(str.isdecimal, "".join(examples))):
        traits -= {"figures"}
    if longest > _PHRASE:
        traits -= {"clauses"}
    elif all(map(_is_name, examples)):
        if text.islower() or (text != text.upper() and not _is_name(text)):
            return False
        traits -= {"money"} if " " in text else set()  # Price is a surname
    most = max(len(sentences.split(each)) for each in examples)
    return not traits and len(words(text)) <= 3 + 2 * longest and len(sentences.split(text)) <= most


@lru_cache(maxsize=4096)
def _traits(text: str) -> frozenset[str]:
    """The kinds of fact that a text states, and whether it has figures and several clauses."""
    form = {
        "figures": _LONE_FIGURE.search(_masked(text)) and any(map(str.isdecimal, text)),
        "clauses": re.search(_CLAUSE, _masked(text)),
    }
    return facts(text).union(filter(form.get, form))


def _is_name(text: str) -> bool:
    found = text.split()
    return bool(found) and found[0][0].isupper() and any(map(str.isupper, found[-1][:4]))


def _extends(a: str, b: str) -> bool:
    """Whether one text is the other with at least two words more."""
    short, long = sorted((words(a), words(b)), key=len)
    return len(long) > len(short) + 1 and short in (long[: len(short)], long[len(long) - len(short) :])
