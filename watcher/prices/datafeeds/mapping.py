"""A feed's mapping: where its records are, and which of their fields make an offer."""

from __future__ import annotations

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from watcher.errors import UsageError

FIELDS = (
    "name",
    "price",
    "currency",
    "availability",
    "sku",
    "seller",
    "location",
    "source",
    "licence",
    "gtin",
    "brand",
    "url",
)
FILTERS = ("postcodes", "fuels")  # options of a watch that a mapping can bind to a field
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_TEXT_KEYS = ("record", "file", "currency", "decimal", "source", "licence")
_KEYS = (*_TEXT_KEYS, "key", "fields", "filters", "where", "max_loss")

PRESETS: dict[str, dict[str, Any]] = {
    "prix-carburants": {
        "record": "pdv/prix",
        "key": ["../@id", "@nom"],
        "fields": {"name": "@nom", "price": "@valeur", "location": "{../adresse}, {../@cp} {../ville}"},
        "filters": {"postcodes": "../@cp", "fuels": "@nom"},
        "currency": "EUR",
        "decimal": ".",
        "source": "prix-carburants.gouv.fr",
        "licence": "Licence Ouverte 2.0",
    },
}


def validate_feed(table: Mapping[str, Any], where: str) -> dict[str, Any]:
    """The table in the form that the database holds. Raises UsageError."""
    if not isinstance(table, Mapping):
        raise UsageError(f'{where}: `feed` must be a table, such as {{ fields = {{ price = "cost" }} }}')
    _check_keys(table, _KEYS, f"{where}: feed")
    feed = {name: _checked(name, value, f"{where}: feed.{name}") for name, value in table.items()}
    # A table that maps nothing only adjusts a preset.
    if feed.keys() & {"record", "key", "fields"}:
        fields = feed.get("fields", {})
        if "price" not in fields:
            raise UsageError(f"{where}: feed.fields needs `price`, the field that holds the price")
        if not feed.get("key") and not fields.keys() & {"sku", "name"}:
            raise UsageError(f"{where}: feed needs `key`, the fields that tell one record from another")
    return feed


def _checked(name: str, value: Any, where: str) -> Any:
    if name == "max_loss":
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
            raise UsageError(f"{where} must be a percentage from 0 to 100, not {value!r}")
        return value
    if name == "key":
        return _texts(value, where)
    if name in _TEXT_KEYS:
        text = _text(value, where)
        if name == "decimal" and text not in (".", ","):
            raise UsageError(f'{where} must be "." or ",", not {text!r}')
        if name == "currency" and not re.fullmatch("[A-Za-z]{3}", text):
            raise UsageError(f"{where} must be an ISO 4217 code such as EUR, not {text!r}")
        return text.upper() if name == "currency" else text
    if not isinstance(value, Mapping):
        raise UsageError(f"{where} must be a table, not {value!r}")
    if name == "where":
        return {path: _texts(wanted, f"{where}.{path}") for path, wanted in value.items()}
    _check_keys(value, FIELDS if name == "fields" else FILTERS, where)
    return {field: _text(path, f"{where}.{field}") for field, path in value.items()}


def _text(value: Any, where: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise UsageError(f"{where} must be text, not {value!r}")
    return value.strip()


def _texts(value: Any, where: str) -> list[str]:
    return [_text(item, where) for item in (value if isinstance(value, list | tuple) else [value])]


def _check_keys(table: Mapping[str, Any], valid: tuple[str, ...], where: str) -> None:
    for key in table:
        if key not in valid:
            nearest = get_close_matches(str(key), valid, n=1, cutoff=0)[0]
            raise UsageError(f"{where}: unknown key {key!r}; did you mean {nearest!r}?")
