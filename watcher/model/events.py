"""What changed, and what is alerted."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

from watcher.errors import FailureCode

Op = Literal["added", "removed", "changed", "moved"]
EventType = Literal[
    "page.changed",
    "page.added",
    "page.removed",
    "page.moved",
    "page.failing",
    "page.recovered",
    "page.flapping",
    "price.changed",
    "stock.changed",
    "item.added",
    "item.changed",
    "item.removed",
]
MOST_EDITS = 1000


def iso_time(seconds: float) -> str:
    """Times are seconds since the epoch inside watcher, and this in its output."""
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(frozen=True, slots=True)
class Edit:
    """A sentence, list item, table cell, record or price that differs."""

    op: Op
    section: str | None = None
    before: str | None = None
    after: str | None = None
    link: str | None = None
    ignored: str | None = None  # why it does not count; None when it does
    selector: str | None = None  # CSS for its place on the page, from which a rule can be made
    matters: bool = False  # it stands where the user said that every edit counts
    title: str | None = field(default=None, compare=False)  # of its item, row or record
    whole: bool = field(default=False, compare=False)  # it is that item, and not a field
    noise: float | None = field(default=None, compare=False)  # the judge's probability that it is noise
    row: str | None = field(default=None, compare=False)  # the text of its item or row, for a `trigger`

    def as_json(self) -> dict[str, Any]:
        shown = {
            "op": self.op,
            "section": self.section,
            "link": self.link,
            "before": self.before,
            "after": self.after,
        }
        return shown | {"ignored": self.ignored} if self.ignored else shown


Edits = tuple[Edit, ...]


def counted(edits: Edits) -> Edits:
    return tuple(edit for edit in edits if not edit.ignored)


def silenced(edits: Edits, reason: str) -> Edits:
    return tuple(edit if edit.ignored else replace(edit, ignored=reason) for edit in edits)


@dataclass(frozen=True, slots=True)
class Notice:
    """What a check has to alert. It becomes an event when it is stored."""

    type: EventType
    summary: str
    edits: tuple[Edit, ...] = ()  # only those that count
    code: FailureCode | None = None
    item: Mapping[str, Any] | None = None  # an item's fields
    title: str | None = None  # the page's
    text: str | None = None  # how a new page begins, or where a page has moved
    moved_from: str | None = None
    page_id: int | None = None  # where it is about another page than the one that was checked


@dataclass(frozen=True, slots=True)
class Event:
    id: str
    type: EventType
    time: float
    watch: str  # its label
    url: str
    summary: str
    edits: tuple[Edit, ...] = ()  # at most MOST_EDITS
    more_edits: int = 0
    key: str | None = None  # for an item's event
    item: Mapping[str, Any] | None = None  # its fields, until retention erases them
    title: str | None = None  # the page's
    text: str | None = None  # how a new page begins
    moved_from: str | None = None

    def as_json(self) -> dict[str, Any]:
        of_item = {} if self.key is None else {"key": self.key, "item": self.item}
        return {
            "id": self.id,
            "type": self.type,
            "time": iso_time(self.time),
            "watch": self.watch,
            "url": self.url,
            "summary": self.summary,
            "edits": [edit.as_json() for edit in self.edits],
            "more_edits": self.more_edits,
            **of_item,
            **({"title": self.title, "text": self.text} if self.type == "page.added" else {}),
            **({"from": self.moved_from} if self.moved_from else {}),
        }
