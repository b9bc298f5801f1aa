"""An entry of a list, such as a job, a product or a notice."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from watcher.model.events import Edits, Op

Fields = Mapping[str, Any]  # values as JSON has them


@dataclass(frozen=True, slots=True)
class Item:
    key: str  # tells it from the others, and stays the same between versions
    title: str
    link: str | None
    fields: Fields
    ignored: tuple[str, ...] = ()  # the fields that never count

    def as_json(self) -> dict[str, Any]:
        return {"key": self.key, "title": self.title, "link": self.link, "fields": self.fields}


@dataclass(frozen=True, slots=True)
class ItemChange:
    op: Op
    item: Item  # as it is now, or was when it went
    edits: Edits = ()  # of an item that stayed; each one's `section` is the field
