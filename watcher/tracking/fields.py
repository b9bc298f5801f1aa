"""A spider's item, of any type that itemadapter knows, as watcher's."""

import math
from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import TYPE_CHECKING, Any
from uuid import UUID

from watcher.documents.formats.records import shorten
from watcher.documents.text import normalise
from watcher.model.items import Fields, Item
from watcher.urls import resolve

if TYPE_CHECKING:
    from itemadapter import ItemAdapter

LINK_NAMES = ("url", "link", "href")
_TITLE_NAMES = ("title", "name", "headline", "heading", "subject", "label")
_AS_TEXT = (Decimal, UUID, PurePath, timedelta)


class BadItem(Exception):
    """An item that cannot be tracked. It is passed on as it is."""

    def __init__(self, stat: str, message: str) -> None:
        super().__init__(message)
        self.stat = stat


def adapted(value: Any) -> "ItemAdapter | None":
    import itemadapter  # it loads pydantic, which would cost every crawl of pages 0.14 s

    return itemadapter.ItemAdapter(value) if itemadapter.is_item(value) else None


def fields_of(item: Any, ignored: Iterable[str] = ()) -> dict[str, Any]:
    """Every field, as JSON has it. One that is ignored need not be storable."""
    if (adapter := adapted(item)) is None:
        raise BadItem("unstorable", f"a {type(item).__name__} is no item")
    fields = {}
    for name, value in adapter.items():
        try:
            fields[plain(str(name))] = plain(value)
        except (TypeError, ValueError, RecursionError) as error:
            if name not in ignored:
                advice = "convert it, or add it to WATCHER_IGNORE_FIELDS"
                raise BadItem(
                    "unstorable", f"its field {name!r} cannot be stored ({error}); {advice}"
                ) from None
    return fields


def plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, str | bytes):
        return (value.encode() if isinstance(value, str) else value).decode()  # refuses what is not Unicode
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, _AS_TEXT):
        return str(value)
    if (pairs := value if isinstance(value, Mapping) else adapted(value)) is not None:
        return {plain(str(name)): plain(inner) for name, inner in pairs.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    raise TypeError(f"it holds a {type(value).__name__}")


def text_of(fields: Fields, name: str) -> str:
    """A field's value in one line, by its name or dotted path. An item loader's list of one is that one."""
    value: Any = fields
    for part in [name] if name in fields else name.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    parts = value if isinstance(value, list) else [value]
    return normalise(", ".join(str(part) for part in parts if part is not None))


def make_item(key: str, fields: Fields, page_url: str | None, ignored: tuple[str, ...]) -> Item:
    names = {name.lower(): name for name in fields}
    title, link = (
        next(filter(None, (text_of(fields, names[name]) for name in wanted if name in names)), "")
        for wanted in (_TITLE_NAMES, LINK_NAMES)
    )
    return Item(
        key, shorten(title or key), (link and resolve(page_url or "", link)) or page_url, fields, ignored
    )
