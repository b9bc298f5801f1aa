"""JSON and JSON Lines."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from decimal import Decimal
from itertools import accumulate
from typing import Any

from watcher.documents.formats import jsonpaths
from watcher.documents.formats.records import data_blocks
from watcher.documents.formats.sizes import check_count, too_deep
from watcher.errors import PageError
from watcher.model.content import Block
from watcher.model.watch import Limits, Watch

_NOT_STRUCTURE = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^"\[\]{},]++)++', re.DOTALL)
_STEP = {"[": 1, "{": 1, "]": -1, "}": -1, ",": 0}
_SPACE = re.compile(r"\s*")
_ESCAPES = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)


class NotJsonError(PageError):
    """The text is whole, not cut short, yet it is not JSON."""


def parse_json(text: str, limits: Limits, number: Callable[[str], Any] = Decimal) -> Any:
    _check_limits(text, limits)
    # Half of a surrogate pair is valid JSON, but can be neither hashed nor stored.
    return _parse(_ESCAPES.sub(lambda found: "\ufffd" if found[1] else found[0], text), number)


def json_blocks(text: str, watch: Watch, limits: Limits) -> list[Block]:
    data = parse_json(text, limits)
    parts = [("", data)]
    if watch.select or watch.exclude:
        plain = parse_json(text, limits, float)
        jsonpaths.exclude([data, plain], watch.exclude)
        if watch.select:
            parts = jsonpaths.select(data, plain, watch.select)
    return [block for name, value in parts for block in data_blocks(value, watch.key, name)]


def _check_limits(text: str, limits: Limits) -> None:
    """Refuse too much nesting or too many values, before anything is built from the text."""
    structure = _NOT_STRUCTURE.sub("", text)
    if max(accumulate(map(_STEP.__getitem__, structure)), default=0) > limits.max_nesting:
        raise too_deep(limits.max_nesting)
    check_count(len(structure) - structure.count("]") - structure.count("}"), "values", limits)


def _parse(text: str, number: Callable[[str], Any]) -> Any:
    """One value, or a list of those that follow each other."""
    try:
        values = _values(text, number)
    except json.JSONDecodeError as error:
        whole = text.rstrip()
        if error.pos >= len(whole) or not whole.endswith(("}", "]")) or error.msg.startswith("Unterminated"):
            raise PageError(f"the JSON is truncated or malformed at line {error.lineno}") from None
        raise NotJsonError(f"the JSON is malformed at line {error.lineno}, column {error.colno}") from None
    except ArithmeticError:
        raise PageError("the JSON is malformed: a number is out of range") from None
    return values[0] if len(values) == 1 else values


def _values(text: str, number: Callable[[str], Any]) -> list[Any]:
    decoder = json.JSONDecoder(parse_float=number, parse_int=number, parse_constant=number, strict=False)
    text = text.strip()
    values: list[Any] = []
    position = 0
    try:
        while position < len(text) or not values:
            if values and not isinstance(values[-1], dict | list):  # "503 Busy" is not JSON Lines
                raise json.JSONDecodeError("Extra data", text, position)
            value, position = decoder.raw_decode(text, position)
            values.append(value)
            position = space.end() if (space := _SPACE.match(text, position)) else position
    except RecursionError:
        return _deep_values(text, number)
    return values


def _deep_values(text: str, number: Callable[[str], Any]) -> list[Any]:
    """Parse without recursion: the standard parser gives up before the nesting limit."""
    import ijson

    try:
        return list(ijson.items(text.encode(), "", multiple_values=True, use_float=number is float))
    except (ijson.JSONError, ValueError):
        raise PageError("the JSON is truncated or malformed") from None
