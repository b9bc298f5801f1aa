"""The features of an edit's words: what differs, and what stands beside it."""

import re
from functools import reduce
from math import log2
from operator import or_

from watcher.diff.align import differences, differing_middle
from watcher.words.senses import FIGURE, LONGEST, Word, near, senses_of, steady, tagged
from watcher.words.vocabulary import Sense

Features = dict[str, float]
WHEN = FIGURE | Sense.AGE | Sense.DAY | Sense.MONTH | Sense.WEEKDAY | Sense.UNIT
_SENSES = [(sense.name.lower(), sense.value) for sense in Sense]
_LABELS = [(name, bit) for name, bit in _SENSES if bit < Sense.MONTH]
_RANGE = re.compile(r"[:.h]\d\d ?(?:[ap]m)? ?[-–] ?\d\d?[:.h]\d\d", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.]+")
_NOT_DIGITS = re.compile(r"\D")


class Difference:
    """The words of both sides of an edit, and which of them differ."""

    def __init__(self, before: str | None, after: str | None) -> None:
        self.before, self.after = before or "", after or ""
        # Of a long text, only the stretch in which the difference begins is read.
        skip = max(0, differing_middle(self.before, self.after)[0].start - LONGEST // 2) * (
            len(self.text) > LONGEST
        )
        self.old, self.new = tagged(self.before[skip:]), tagged(self.after[skip:])
        hunks = differences([word.text for word in self.old], [word.text for word in self.new])
        self.gone, self.come = ([k for hunk in hunks for k in hunk[side]] for side in (0, 1))
        self.sides = (self.old, self.gone), (self.new, self.come)
        self.words = [words[k] for words, differing in self.sides for k in differing]
        self.senses, self.all_senses = _union(self.words), _union([*self.old, *self.new])
        self.is_cut = max(len(self.before), len(self.after)) > skip + LONGEST

    @property
    def text(self) -> str:
        return self.after or self.before

    def near(self, reach: int) -> int:
        """The senses within `reach` words of those that differ."""
        return reduce(
            or_, (near(words, k, reach) for words, differing in self.sides for k in differing[:20]), 0
        )

    def only(self, senses: int) -> bool:
        """Whether every word that differs has one of these senses."""
        return bool(self.words) and all(word.senses & senses for word in self.words)

    def replaces(self, senses: int) -> bool:
        """Whether such a word went, and another came."""
        return all(any(words[k].senses & senses for k in differing) for words, differing in self.sides)

    def numbers(self) -> list[tuple[str, str]]:
        """Each number that differs, as it was and as it is."""
        was, now = ([w[k].text for k in at if w[k].senses & Sense.NUMBER] for w, at in self.sides)
        return list(zip(was, now, strict=False))


def wording_features(edit: Difference, label: str) -> Features:
    """`label` is the column, term or short line that says what the text is."""
    words, count, text = edit.new or edit.old, len(edit.words), edit.text
    # "View" counts nothing without a number, and "open" sets no deadline without a time.
    meant = ~0 if edit.all_senses & WHEN else ~(Sense.COUNTER | Sense.DEADLINE | Sense.LIMIT | Sense.CLOCK)
    beside, labelled = edit.near(2) & meant, senses_of(label) & meant
    found: Features = {
        "length": len(text.encode()),
        "shorter_side": min(len(edit.before.encode()), len(edit.after.encode())),
        "plain_words": _bytes([word for word in words if not word.senses]),
        "differing": count,
        "differing_share": count / max(1, len(edit.old) + len(edit.new)),
        "differing_plain": _bytes([word for word in edit.words if not word.senses]) + 100 * edit.is_cut,
        "differing_not_when": _bytes([word for word in edit.words if not word.senses & WHEN]),
        "same_when_steady": (steady(edit.before) or "\0") == (steady(edit.after) or "\0"),
        "same_but_case": edit.before.casefold() == edit.after.casefold(),
        "other_address": _ADDRESS.findall(edit.before[:LONGEST])
        not in ([], _ADDRESS.findall(edit.after[:LONGEST]))
        and "@" in edit.after,
        "ends_sentence": text[-1:] in ".!?。",
        "has_colon": ": " in text or "：" in text,
        "ends_in_count": bool(re.search(r"[(（]\d[\d.,]*[)）]$", text)),
        "time_range": bool(_RANGE.search(text)),
        "label_length": len(label.encode()),
        "was_age": bool(_union([edit.old[k] for k in edit.gone]) & (Sense.AGE | Sense.DAY)),
    }
    for name, bit in _SENSES:
        found[f"differs_{name}"] = (
            sum(bool(word.senses & bit) for word in edit.words) / count if edit.senses & meant & bit else 0
        )
        found[f"says_{name}"] = 2 if beside & bit else bool(edit.all_senses & meant & bit)
    found |= {f"label_{name}": bool(labelled & bit) for name, bit in _LABELS}
    return found | _figure_features(edit)


def _figure_features(edit: Difference) -> Features:
    """The features of the figures that differ. Counters and clocks land on any; people choose round ones."""
    values = [
        (int(was), int(now))
        for was, now in (
            (_NOT_DIGITS.sub("", a)[:15], _NOT_DIGITS.sub("", b)[:15]) for a, b in edit.numbers()
        )
    ]
    times = [
        [int(part) for part in re.findall(r"\d+", word.text)]
        for word in edit.words
        if word.senses & Sense.TIME
    ]
    is_epoch = bool(values) and all(
        re.fullmatch(r"(?:1[5-9]|2\d)\d{8}(?:\d{3})?", str(n)) for pair in values for n in pair
    )
    odd_seconds = any(len(time) > 2 and time[2] not in (0, 59) for time in times)
    # A figure that no word explains, as the rate in "4.5% (5 minutes ago)"
    explained = (
        Sense.COUNTER | Sense.AUDIENCE | Sense.AGE | Sense.TIME | Sense.DATE | Sense.MONTH | Sense.RIGHTS
    )
    loose = [
        k
        for words, at in edit.sides
        for k in at[:20]
        if words[k].senses & Sense.NUMBER and not near(words, k, 3) & explained
    ]
    priced = [
        k
        for words, at in edit.sides
        for k in at[:20]
        if words[k].senses & Sense.NUMBER and near(words, k, 1) & (Sense.MONEY | Sense.MEASURE)
    ]
    return {
        "numbers": len(values),
        "loose_numbers": len(loose),
        "priced_numbers": len(priced),
        "growth": min((log2((now + 1) / (was + 1)) for was, now in values), default=0),
        "step": max((abs(now - was) for was, now in values), default=0),
        "magnitude": max((now for _, now in values), default=0),
        "epochs": is_epoch,
        "roundness": 0
        if is_epoch
        else min((_zeros(number) for pair in values for number in pair), default=0),
        "decimals": any(
            re.search(r"[.,]\d\d?$|\.\d+\.", number) for pair in edit.numbers() for number in pair
        ),
        "years": bool(values) and all(1990 < number < 2100 for pair in values for number in pair),
        "odd_seconds": odd_seconds,
        "odd_minutes": 3
        if odd_seconds
        else max((sum(time[1] % n > 0 for n in (5, 15)) for time in times if time[1] != 59), default=0),
    }


def _zeros(number: int) -> int:
    """How round a number is: the trailing zeros of its double, so that 5 and 50 count too."""
    return len(str(2 * number)) - len(str(2 * number).rstrip("0"))


def _bytes(words: list[Word]) -> int:
    """A length that is alike in all scripts."""
    return sum(len(word.text.encode()) for word in words)


def _union(words: list[Word]) -> int:
    return reduce(or_, (word.senses for word in words), 0)
