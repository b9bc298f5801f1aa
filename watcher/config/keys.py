"""Reading a table of keys, with errors that say where and what was probably meant."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from watcher.config.values import Reader, is_blank, nearest, shown
from watcher.errors import UsageError

# Words that people and other monitors use, and that no spelling distance would lead to our key.
SYNONYMS = {
    "interval": "every",
    "frequency": "every",
    "schedule": "every",
    "cron": "every",
    "css": "select",
    "xpath": "select",
    "selector": "select",
    "filter": "select",
    "title": "name",
    "label": "name",
    "tag": "tags",
    "type": "kind",
    "link": "url",
    "address": "url",
    "charset": "encoding",
    "license": "licence",
    "javascript": "render",
    "email": "notify",
    "webhook": "notify",
    "user_agent": "agent",
    "secret": "webhook_secret",
    "tz": "timezone",
    "locale": "language",
    "template": "body",
    "api_key": "key",
    "base_url": "url",
}


class Key(NamedTuple):
    read: Reader
    help: str


def unknown_key(name: str, valid: Iterable[str]) -> str:
    valid = list(valid)
    meant = SYNONYMS.get(name.lower())
    meant = meant if meant in valid else nearest(name, valid)
    return f"unknown key {shown(name)}; the nearest valid key is '{meant}'"


def read_table(table: Mapping[str, Any], keys: Mapping[str, Key], where: str) -> dict[str, Any]:
    """The table's values in their stored form. Blank ones, as an untouched form field sends, are left out."""
    prefix = f"{where}: " if where else ""
    values = {}
    for name, value in table.items():
        if name not in keys:
            raise UsageError(prefix + unknown_key(name, keys))
        if is_blank(value):
            continue
        try:
            stored = keys[name].read(value)
        except UsageError as error:
            raise UsageError(f"{prefix}{name}: {error}") from None
        if stored not in ([], {}):
            values[name] = stored
    return values
