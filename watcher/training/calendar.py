"""Babel's months, weekdays, units and ages for each language that has a word file."""

import json
from collections import defaultdict
from itertools import product
from typing import Any, Literal

from babel import Locale
from babel.dates import format_timedelta
from babel.units import format_unit

from watcher.words.vocabulary import TOKEN, key_of, languages

_UNITS: dict[Any, int] = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": 86400,
    "week": 7 * 86400,
    "month": 30 * 86400,
    "year": 365 * 86400,
}
_WIDTHS: tuple[Literal["long", "short", "narrow"], ...] = ("long", "short", "narrow")
_COUNTS = (1, 2, 3, 5, 11, 21)  # every form of the plural


def calendar_words() -> str:
    """The content of words/calendar.json."""
    found = defaultdict[str, set[str]](set)
    for code in languages():
        locale = Locale.parse(code)
        for context in ("format", "stand-alone"):
            found["weekday"] |= set(locale.days[context]["wide"].values())
            found["month"] |= {
                name for width in ("wide", "abbreviated") for name in locale.months[context][width].values()
            }
        for unit, seconds in _UNITS.items():
            for count, width in product(_COUNTS, _WIDTHS):
                found["unit"].add(
                    _plain(format_unit(count, f"duration-{unit}", width, locale=locale)).replace("0", "")
                )
                age = format_timedelta(-count * seconds, unit, 1000, True, width, locale)
                if not age.startswith(("-", "−")):  # that is any negative figure
                    found["age"].add(age)
    lists = {name: sorted(set(map(_plain, entries)) - {"", "0"}) for name, entries in found.items()}
    return json.dumps(lists, ensure_ascii=False, indent=0) + "\n"


def _plain(text: str) -> str:
    return " ".join(map(key_of, TOKEN.finditer(text)))
