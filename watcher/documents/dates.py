"""Calendar dates in text, as articles write them."""

from __future__ import annotations

import re
from datetime import date
from functools import cache

_LANGUAGES = "en de fr es it pt nl tr pl ru uk sv da cs ro id el ar"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?"
_MONTH = r"(?P<month>[^\W\d_]{3,12})\.?"
_FORMS = tuple(
    re.compile(rf"(?<!\d){form}(?!\d)")
    for form in (
        rf"{_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)",
        rf"{_DAY}[ -]?(?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}",
        rf"\b{_MONTH} {_DAY},? {_YEAR}",
        rf"(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?{_YEAR}",
    )
)


def find_date(text: str, *, month_first: bool = False) -> str | None:
    """The first date in the text, as YYYY-MM-DD. `month_first` settles the likes of 03/04/2026."""
    matches = (match for form in _FORMS for match in form.finditer(text))
    for match in sorted(matches, key=lambda match: match.start()):
        name = match["month"]
        day, month = int(match["day"]), int(name) if name.isdecimal() else _month_number(name.lower())
        if (mark := match.groupdict().get("mark")) and (
            month > 12 or (month_first and mark != "." and day <= 12)
        ):
            day, month = month, day
        try:
            return date(int(match["year"]), month, day).isoformat()
        except ValueError:
            continue
    return None


def _month_number(name: str) -> int:
    """0 if no language knows it. Each language's names are loaded only when those before it fail."""
    return next((months[name] for months in map(_months, _LANGUAGES.split()) if name in months), 0)


@cache
def _months(language: str) -> dict[str, int]:
    from babel.dates import get_month_names

    return {"sept": 9} | {
        name.lower().rstrip("."): number
        for names in (
            get_month_names("wide", "format", language),
            get_month_names("wide", "stand-alone", language),
            get_month_names("abbreviated", "format", language),
        )
        for number, name in names.items()
    }
