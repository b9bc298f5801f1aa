"""Availability, as markup, feeds and pages state it."""

from __future__ import annotations

import re

from watcher.words.phrases import Phrases

_NAMES = (
    *("InStock", "OutOfStock", "SoldOut", "Discontinued", "PreOrder", "PreSale", "BackOrder"),
    *("LimitedAvailability", "InStoreOnly", "OnlineOnly", "MadeToOrder", "Reserved"),
)
_BY_LETTERS = {name.lower(): name for name in _NAMES}
_BY_LETTERS |= dict.fromkeys(("true", "yes", "y", "available", "availablefororder"), "InStock")
_BY_LETTERS |= dict.fromkeys(("false", "no", "n", "oos"), "OutOfStock")

BUY = Phrases("stock", "buy")
_IN, _OUT = Phrases("stock", "in"), Phrases("stock", "out")
_NOT, _SOON = Phrases("stock", "not"), Phrases("stock", "soon")  # with either, "in stock" means out
_LATER = Phrases("stock", "later")  # it can be ordered, and comes when the shop has it
# "Tell me when it is back in stock" states nothing, and delivery or a size may be what is not available.
_IF = Phrases("stock", "if")
_NEARLY = Phrases("stock", "nearly")  # just before "sold out", it means that some are left
_NO = Phrases("stock", "no")  # as the answer in "In stock: No"
_APOLOGY = Phrases("stock", "apology")
_SENTENCE_END = re.compile(r"[.!;] | [-–—] |, |(?:(?<=of stock)|(?<=sold out)): ")


def availability_name(text: str | None) -> str | None:
    """The schema.org name for what a field meant to hold availability says."""
    last = (text or "").strip().rstrip("/").rpartition("/")[2].rpartition(":")[2].lower()
    if last.isdecimal():  # a count, or a flag
        return "InStock" if last.strip("0") else "OutOfStock"
    return (_BY_LETTERS.get(re.sub("[^a-z]", "", last)) or stated_availability(last)) if last else None


def by_button(can_buy: bool | None) -> str | None:
    """The availability that an enabled or a disabled buy button implies."""
    return None if can_buy is None else "InStock" if can_buy else "OutOfStock"


def stated_availability(line: str) -> str | None:
    """What a line of a page states, judged by its first sentence."""
    line = line.strip().lower()
    if apology := _APOLOGY.match(line):
        line = line[apology.end() :].lstrip(",.! ")
    sentence = _SENTENCE_END.split(line, maxsplit=1)[0]
    if len(sentence) > 80:
        return None
    out, later, stocked = _OUT.search(sentence), _LATER.search(sentence), _IN.search(sentence)
    if not (found := out or later or stocked) or "?" in sentence:
        return None
    # "In stock for delivery" is a statement; "Delivery not available" is about something else.
    if (aside := _IF.search(sentence)) and (out or aside.start() < found.start()):
        return None
    if _NO.match(line[found.end() :].partition(":")[2].strip()) and not later:
        return "InStock" if out else "OutOfStock"
    if out and _NEARLY.search(sentence[: out.start()]):
        return "InStock"
    if out or (stocked and (_SOON.search(sentence) or _NOT.search(sentence) or re.match(r"0 ", sentence))):
        return "OutOfStock"
    return "BackOrder" if later else "InStock"
