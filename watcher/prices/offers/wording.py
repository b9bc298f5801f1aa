"""What the words before and after an amount say that it is."""

from __future__ import annotations

import re

from watcher.prices.offers import cues
from watcher.words.phrases import Wording

_CLAUSE_END = re.compile(r"[!|•]|[a-z]{5}\. |\d[.,]\d\d|%\)? ?(?:off)?")
_SURELY_PRESENT = Wording("prices", r"\b<now>\W*$|(?:our|sale|your|discount\w*) price\W*$")
_LABELS = {
    "labelled former": cues.FORMER,
    "labelled regular": cues.REGULAR,
    "labelled extra": cues.EXTRA,
    "labelled saving": cues.SAVING,
    "labelled threshold": cues.THRESHOLD,
    "for some buyers": cues.CONDITIONAL,
}
_BEFORE_A_FEE = Wording("prices", "^<kind> ")  # "$5 standard shipping"
_BEFORE_A_PERIOD = Wording("prices", r"^(?:/|<each> )\s?")  # "$5 a month"
# Words after a price that only sound like its label: "Delivery info", "Delivery: today", "Save".
_ANOTHER_MATTER = Wording("prices", r"\d|<unpriced>|^\w+ ?:|^save\b")


def label_signs(before: str) -> set[str]:
    """The signs in the last clause before an amount."""
    is_tier = cues.TIER.search(before) and not re.match(r"1\D", before)
    before = _CLAUSE_END.split(before)[-1]
    label = _without_inclusions(before)
    signs = {sign for sign, words in _LABELS.items() if words.search(label)}
    if cues.TAX.match(label.lstrip("(+ ")):
        signs.add("labelled extra")
    if _SURELY_PRESENT.search(label):
        signs = set()
    if not signs and cues.PRESENT.search(label):
        signs.add("labelled present")
    if is_tier:
        signs.add("for some buyers")
    if cues.INSTALMENT.search(before):
        signs.add("instalment")
    if cues.NET.search(before):
        signs.add("without tax")
    elif cues.TAX.search(before) and "labelled extra" not in signs:
        signs.add("with tax")
    return signs | ({"in brackets"} if before.endswith("(") else set())


def tail_signs(after: str, *, is_last: bool) -> set[str]:
    """The signs in the very next word: "$20 Free shipping" is a price, "$5 shipping" is not."""
    signs = set()
    if cues.PER_UNIT.match(after):
        signs.add("per unit")
    if cues.INSTALMENT.match(_BEFORE_A_PERIOD.pattern.sub("", after)):
        signs.add("instalment")
    if cues.NET.match(after.lstrip("(* ")):
        signs.add("without tax")
    elif cues.TAX.search(after[:16]) and not cues.NET.search(after):
        signs.add("with tax")
    word = _BEFORE_A_FEE.pattern.sub("", after)
    if is_last and not _ANOTHER_MATTER.search(word):
        signs |= {"labelled extra"} if cues.EXTRA.match(word) else set()
        signs |= {"labelled saving"} if cues.SAVING.match(word) else set()
    return signs


def _without_inclusions(before: str) -> str:
    """The label without "incl. delivery" and the like, where the rest only announces the price."""
    rest = cues.INCLUDED.pattern.sub("", before)
    return rest if not rest.strip(" .:()") or cues.is_price_caption(rest) else before
