"""The ways of writing currencies, and what a page's language and country say about them."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from importlib.resources import files
from unicodedata import normalize

# Codes that are also words, brands or names of things.
_WORDLIKE_CODES = frozenset({"ALL", "AMD", "BAM", "BOB", "CUP", "GEL", "MAD", "MOP", "PEN", "SOS", "TOP"})
_CODES_IN_ANY_CASE = frozenset({"EUR", "USD", "GBP", "CHF", "PLN", "SEK", "NOK", "DKK", "CZK", "NZD", "VND"})
_FULL_WIDTH = str.maketrans("＄￡￥￦", "$£¥₩")
_GENERIC_DOMAINS = frozenset({"io", "co", "ai", "tv", "me", "cc", "fm", "ly", "to", "gg", "ws", "eu"})
LONGEST_MARK = 9


def _read_marks() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    sure: dict[str, list[str]] = {}
    doubtful: dict[str, list[str]] = {}
    lines = (files(__package__) / "currencies.txt").read_text("utf-8").splitlines()
    for entry in ";".join(line for line in lines if not line.startswith("#")).split(";"):
        clear, _, unclear = entry.partition("|")
        code, *marks = clear.split()
        for table, written in ((sure, marks), (doubtful, unclear.split())):
            for mark in written:
                table.setdefault(mark.casefold(), []).append(code)
        table = sure if code in _CODES_IN_ANY_CASE else doubtful
        table.setdefault(code.casefold(), []).append(code)
    return sure, doubtful


_SURE, _DOUBTFUL = _read_marks()
_CODES = frozenset(code for table in (_SURE, _DOUBTFUL) for codes in table.values() for code in codes)


@lru_cache(maxsize=4096)
def currency_of_mark(mark: str, local: str | None, *, expected: bool = False) -> str | None:
    """The code that a mark stands for on a page whose currency is likely `local`.

    Where a price is `expected`, a mark that could be a word counts too.
    """
    if mark in _CODES and mark not in _WORDLIKE_CODES:
        return mark
    if mark == "Ft":  # in lower case it is feet
        return "HUF"
    folded = mark.translate(_FULL_WIDTH).casefold()
    folded = re.sub(r"^([a-z]{1,3}) \$$", r"\1$", folded)  # "US $"
    sure, doubtful = _SURE.get(folded, []), _DOUBTFUL.get(folded, [])
    if local in sure or local in doubtful:
        return local
    if sure:
        return sure[0]
    return doubtful[0] if expected and doubtful and (len(mark) > 1 or mark.isupper()) else None


def is_shared_mark(mark: str) -> bool:
    """Whether several currencies are written with it, as with $ or kr."""
    return len(_SURE.get(mark.translate(_FULL_WIDTH).casefold(), ())) > 1


def currency_code(text: str | None, local: str | None) -> str | None:
    """The currency that a field meant to hold one names."""
    text = normalize("NFKC", text or "").strip().rstrip(".")
    if text.upper() == "RUR":  # withdrawn, but still common in markup
        return "RUB"
    if code := currency_of_mark(text, local, expected=True):
        return code
    return text.upper() if re.fullmatch("[A-Za-z]{3}", text) and _is_iso(text.upper()) else None


def currency_in_label(label: str, local: str | None) -> str | None:
    """Such as the heading "Price (EUR)"."""
    words = re.split(r"[\s(),/\[\]._]+", label)
    return next(filter(None, (currency_of_mark(word, local) for word in words)), None)


def local_currency(language: str | None, host: str) -> str | None:
    """The currency of the country that the domain, or else the language, points to."""
    from babel.core import get_global

    ending = host.rpartition(".")[2].lower()
    if len(ending) == 2 and ending not in _GENERIC_DOMAINS:
        country = "GB" if ending == "uk" else ending.upper()
    else:
        tongue, *rest = re.split("[-_]", language or "")
        likely = str(get_global("likely_subtags").get(tongue.lower(), ""))
        country = next((part.upper() for part in rest if len(part) == 2), likely.rpartition("_")[2])
    # Each entry is a code, its first and last day, and whether it is legal tender.
    history = get_global("territory_currencies").get(country, ())
    return next((str(code) for code, _, end, tender in reversed(history) if tender and not end), None)


@cache
def usual_decimals(currency: str) -> int:
    from babel.core import get_global

    # Each entry is the digits and rounding in accounts, then in cash.
    digits, _, cash_digits, _ = get_global("currency_fractions").get(currency, (2, 0, 2, 0))
    return 0 if currency == "IRT" else int(min(digits, cash_digits))


@lru_cache(maxsize=256)
def decimal_mark_of(language: str) -> str | None:
    """Of a language tag such as de-CH; und-BR stands for whatever is spoken in Brazil."""
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        return get_decimal_symbol(Locale.parse(language.replace("-", "_")))
    except (UnknownLocaleError, ValueError, OSError):
        return None


def _is_iso(code: str) -> bool:
    from babel.core import get_global

    return code in get_global("all_currencies")
