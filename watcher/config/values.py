"""Readers of single values, given as TOML types or as text from a flag, a cell or a form.

Each returns the value in its stored form, or raises UsageError with what is wrong. The caller
adds where it stood. Heavy libraries are imported only when a value needs them.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import regex

from watcher.errors import UsageError
from watcher.times import seconds

Reader = Callable[[Any], Any]

_YES = frozenset({"true", "yes", "y", "on", "1", "x", "wahr", "vrai", "verdadero", "waar", "ja", "oui"})
_NO = frozenset({"false", "no", "n", "off", "0", "falsch", "faux", "falso", "onwaar", "nein", "non"})
_MOST = 2**31 - 1  # what an integer column holds on every database
_MARKS = str.maketrans("．，٫٬", ".,.,")
_MOST_REPEATS = 100_000


def shown(value: object) -> str:
    """A value for a message: quoted, short, and with no control character left in it."""
    if isinstance(value, bool):
        return str(value).lower()
    quoted = repr(value) if isinstance(value, str | list | dict) else str(value)
    return quoted if len(quoted) <= 80 else f"{quoted[:77]}…"


def nearest(word: str, valid: Iterable[str]) -> str:
    return get_close_matches(word.lower().replace("-", "_"), list(valid), n=1, cutoff=0)[0]


def text(value: object) -> str:
    """One line of text. A number will do, since spreadsheets and TOML make one of `2026`."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise UsageError(f"expected text, got {shown(value)}")
    line = str(value).strip()
    if not line.isprintable():
        line = " ".join(line.split())
        if re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", line):
            raise UsageError(f"{shown(line)} holds a control character")
    if not line:
        raise UsageError("it is empty")
    return line


def flag(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _YES | _NO:
        raise UsageError(f"expected true or false, got {shown(value)}")
    return word in _YES


def choice(*words: str) -> Reader:
    def read(value: object) -> str:
        word = "off" if value is False else str(value).strip().lower()
        if word not in words:
            listed = ", ".join(map(repr, words))
            raise UsageError(
                f"{shown(value)} is not one of {listed}; the nearest is {nearest(word, words)!r}"
            )
        return word

    return read


def decimal_text(value: object) -> str:
    """A number that is not negative, with a point. `12,50` is understood; `1,299` could be either."""
    written = _in_ascii(text(value))
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", written):
        raise UsageError(_two_readings(value, written))
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:[ \xa0\u202f'’][0-9]{3})+(?:[.,][0-9]+)?", written):
        written = re.sub(r"[^0-9.,]", "", written)
    elif re.fullmatch(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+\.[0-9]+", written):
        written = written.replace(",", "")
    elif re.fullmatch(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+,[0-9]+", written):
        written = written.replace(".", "")
    if not re.fullmatch(r"[0-9]{1,18}(?:[.,][0-9]{1,18})?", written):
        raise UsageError(f"expected a number such as 20 or 19.99, not negative, got {shown(value)}")
    return written.replace(",", ".")


def amount(value: object) -> str:
    """As `decimal_text`, or as a shop writes a price: `100 €`, `$1,299.50`, `49,-`."""
    try:
        return decimal_text(value)
    except UsageError:
        from watcher.prices.offers.amounts import Notation, UnsettledError
        from watcher.prices.offers.money import plain_figures, scan

        written = plain_figures(text(value)).removesuffix(".")
        money = next(scan(written, None, expected=True), None)
        if money is None or (money.start, money.end) != (0, len(written)):
            raise
        try:
            number = money.amount(Notation())
        except UnsettledError:
            raise UsageError(_two_readings(value, _in_ascii(money.figure))) from None
        if number is None:
            raise
        return decimal_text(f"{number:f}")


def currency_beside(value: object, chosen: str | None) -> str | None:
    """The currency that an `amount` is written with. A mark such as $ names none, unless one is `chosen`."""
    if not (mark := re.sub(r"[\d\s.,:'’–—-]", "", str(value))):
        return None
    from watcher.prices.offers.currencies import currency_of_mark, is_shared_mark

    return currency_of_mark(mark, chosen, expected=True) if chosen or not is_shared_mark(mark) else None


class Figure(str):
    """The text of a workbook's number cell. Its point is a decimal point beyond doubt."""

    __slots__ = ()


def doubtful_amounts(options: Mapping[str, Any]) -> list[str]:
    """A message for each target that is written like `1.500`. `amount` reads that as 1.5."""
    written = {key: options.get(key) for key in ("below", "above")}
    return [
        f"{key}: {_two_readings(value, figure)}"
        for key, value in written.items()
        if isinstance(value, str)
        and not isinstance(value, Figure)
        and re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", figure := _in_ascii(value.strip()))
    ]


def _two_readings(value: object, figure: str) -> str:
    plain, pointed = re.sub("[.,]", "", figure), figure.replace(",", ".")
    short = pointed.rstrip("0").rstrip(".")
    return f"{shown(value)} could be {plain} or {short}; write {plain} or {short}{'0' * (short == pointed)}"


def _in_ascii(figure: str) -> str:
    return re.sub(r"\d", lambda digit: str(int(digit[0])), figure).translate(_MARKS)


def whole(least: int) -> Reader:
    def read(value: object) -> int:
        if isinstance(value, str) and re.fullmatch(r"\s*[1-9][0-9]{0,2}(?:[,. ][0-9]{3})+\s*", value):
            value = re.sub("[^0-9]", "", value)  # a whole number leaves no doubt about the mark
        number = _as_float(value)
        if not (least <= number <= _MOST and number.is_integer()):
            raise UsageError(f"expected a whole number of at least {least}, got {shown(value)}")
        return int(number)

    return read


def positive(value: object) -> float:
    number = _as_float(value)
    if not 0 < number <= _MOST:
        raise UsageError(f"expected a number above 0, got {shown(value)}")
    return number


def _as_float(value: object) -> float:
    try:
        return float(text(value))
    except (ValueError, UsageError):
        return math.nan


def duration(value: object) -> float:
    """Seconds, given as a number or as `15m`."""
    number = _as_float(value)
    if math.isnan(number) and isinstance(value, str):
        return seconds(value.strip())
    if not 0 <= number <= _MOST:
        raise UsageError(f'expected seconds or a duration such as "15m", got {shown(value)}')
    return number


def positive_duration(value: object) -> float:
    """As `duration`, but not 0."""
    if (length := duration(value)) == 0:
        raise UsageError("it must be longer than 0")
    return length


def several(read: Reader, separators: str = "") -> Reader:
    """A list, or one string with an item on each line or between separators."""
    divider = f"[\r\n{separators}]+"

    def read_all(value: object) -> list[Any]:
        if isinstance(value, str):
            value = re.split(divider, value)
        items = value if isinstance(value, list | tuple) else [value]
        return list(dict.fromkeys(read(item) for item in items if not is_blank(item)))

    return read_all


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def pattern(value: object) -> str:
    """A regular expression, with its spaces kept."""
    written = value if isinstance(value, str) else text(value)
    if "\b" in written:
        raise UsageError(f"{shown(written)} holds a backspace; in TOML, put \\b between 'single quotes'")
    if _expanded_size(written) > _MOST_REPEATS:
        raise UsageError(f"{shown(written)} repeats too much; use + or * in place of large counts")
    try:
        regex.compile(written)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise UsageError(f"{shown(written)} is not a regular expression: {error}") from None
    return written


def _expanded_size(expression: str) -> int:
    """Roughly how many steps a pattern compiles to. Nested counts multiply, and can take all memory."""
    groups: list[list[int]] = [[0]]
    for token in re.findall(
        r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{[0-9]{1,12}(?=[,}])|\S", expression, re.DOTALL
    ):
        if token == "(":
            groups.append([0])
        elif token == ")" and len(groups) > 1:
            size = sum(groups.pop())
            groups[-1].append(size)
        elif token[0] == "{" and token[1:]:
            groups[-1][-1] *= max(1, int(token[1:]))
        else:
            groups[-1].append(1)
    return sum(map(sum, groups))
