"""The numbers that a browser puts before the entries of an ordered list."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lxml.etree import _Element as Element

_STYLES = {"lower-alpha": "a", "upper-alpha": "A", "lower-latin": "a", "lower-roman": "i", "upper-roman": "I"}
_ROMAN = (100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")


def list_numbers(ordered: Element) -> Iterator[tuple[Element, str]]:
    """Each `li` of an `ol` with its number. None, where the list's own style hides them."""
    style = re.search(r"list-style(?:-type)?\s*:\s*([\w-]+)", ordered.get("style", ""))
    if style and style[1] == "none":
        return
    kind = _STYLES.get(style[1] if style else "") or ordered.get("type", "1")
    entries = list(ordered.iterchildren("li"))
    step = -1 if "reversed" in ordered.attrib else 1
    number = _whole(ordered.get("start"), len(entries) if step < 0 else 1)
    for entry in entries:
        number = _whole(entry.get("value"), number)
        written = _written(number, kind.lower())
        yield entry, written.upper() if kind.isupper() else written
        number += step


def _whole(text: str | None, default: int) -> int:
    with suppress(ValueError):
        return int(text[:9]) if text else default
    return default


def _written(number: int, kind: str) -> str:
    if kind == "a" and 0 < number <= 26:
        return chr(ord("a") + number - 1)
    if kind != "i" or not 0 < number < 400:
        return str(number)
    letters = ""
    for value, letter in _ROMAN:
        count, number = divmod(number, value)
        letters += letter * count
    return letters
