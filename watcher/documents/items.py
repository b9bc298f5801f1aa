"""An item as text: the blocks of its fields, its fingerprint, and the snapshot that stores it."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from watcher.documents.formats.records import Text, data_blocks
from watcher.model.content import Block, Snapshot, Version
from watcher.model.items import Item

CONTENT_TYPE = "application/json"
_EMPTY: tuple[object, ...] = (None, "", [], {})


def field_texts(item: Item) -> dict[str, list[str]]:
    """The texts of each field that counts and is not empty. A nested one is named by its path."""
    texts = defaultdict(list)
    for name, value in item.fields.items():
        if (kept := _without(value, name, item.ignored)) not in _EMPTY:
            for block in data_blocks(kept, (), name):
                texts[" › ".join(filter(None, (*block.section, block.row, block.column)))].append(block.text)
    return texts


def fingerprint(item: Item) -> str:
    return hashlib.sha256(json.dumps(field_texts(item), sort_keys=True).encode()).hexdigest()


def as_snapshot(item: Item | None, url: str) -> Snapshot:
    """None stands for an item that was removed."""
    stored = item and item.as_json() | {"ignored": item.ignored}
    return Snapshot(url, json.dumps(stored, ensure_ascii=False).encode(), CONTENT_TYPE)


def item_of(snapshot: Snapshot) -> Item | None:
    stored = json.loads(snapshot.body)
    return Item(**stored | {"ignored": tuple(stored["ignored"])}) if stored else None


def read_item(snapshot: Snapshot) -> Version:
    if (item := item_of(snapshot)) is None:
        return Version(snapshot.url, "item", "")
    return Version(snapshot.url, "item", fingerprint(item), _blocks(item), item.title, items=(item,))


def read_items(url: str, items: Sequence[Item]) -> Version:
    blocks = (block for item in items for block in (Block(item.title, "heading"), *_blocks(item)))
    return Version(url, "item", "", tuple(blocks), items=tuple(items))


def _blocks(item: Item) -> tuple[Block, ...]:
    return tuple(
        Block(text, "field", column=name) for name, texts in field_texts(item).items() for text in texts
    )


def _without(value: Any, path: str, ignored: tuple[str, ...]) -> Any:
    """The value less what is ignored or empty. Its strings are marked as text, which needs no quotes."""
    if path in ignored:
        return None
    if isinstance(value, str):
        return Text(value.strip())
    if isinstance(value, list):
        return [kept for entry in value if (kept := _without(entry, path, ignored)) not in _EMPTY]
    if isinstance(value, dict):
        pairs = ((name, _without(inner, f"{path}.{name}", ignored)) for name, inner in value.items())
        return {name: kept for name, kept in pairs if kept not in _EMPTY}
    return value
