"""Turn nested data into blocks whose section, row and column say where each value lives."""

from __future__ import annotations

import json
import re
import zlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from watcher.documents.text import normalise
from watcher.model.content import Block

ID_NAMES = ("id", "uuid", "guid", "uid", "key", "sku", "identifier", "slug")
# These tell records apart only where hardly any share a value.
_WEAK_NAMES = (
    "code",
    "isbn",
    "ean",
    "gtin",
    "symbol",
    "ref",
    "number",
    "name",
    "url",
    "link",
    "title",
    "date",
)
_ENDS_IN_ID = re.compile(r"(?:[_ -](?:id|ID|Id)|[a-z]I[dD])$")
_LOOKS_TYPED = re.compile(r'true|false|null|\[\]|\{\}|".*"|-?\d+(?:\.\d+)?|')
_LINK_NAMES = ("html_url", "link", "url", "href")
_LONGEST_LABEL = 160

Record = dict[str, Any]


class Text(str):
    """A value from a format without types, which therefore needs no quotes to tell "1" from 1."""

    __slots__ = ()


class _Place(NamedTuple):
    section: str = ""
    row: str | None = None
    column: str = ""
    link: str | None = None

    def block(self, text: str) -> Block:
        section = (self.section,) if self.section else ()
        return Block(text, "field", section, self.row, self.column or None, self.link)

    @property
    def path(self) -> str:
        return shorten(" › ".join(filter(None, (self.section, self.row, self.column))))


def data_blocks(data: Any, key: Sequence[str], name: str = "") -> Iterator[Block]:
    """The blocks of nested data. It does not recurse, as the nesting limit is beyond Python's."""
    stack = [(data, _Place(column=name))]
    while stack:
        value, place = stack.pop()
        if not value or not isinstance(value, dict | list):
            # An emptied list needs no block: its items show as removed.
            if value != [] or not place.path:
                yield place.block(show(value))
        elif isinstance(value, dict):
            names = sorted(value, reverse=True)
            stack += [(value[name], place._replace(column=_join(place.column, name))) for name in names]
        elif labelled := _label_records(value, key):
            section = place.path
            stack += [(record, _Place(section, row, "", _link(record))) for row, record in reversed(labelled)]
        elif all(map(_is_small, value)):
            path = (place.path,) if place.path else ()
            yield from (Block(_inline(item), "item", path) for item in value)
        else:
            numbered = [(item, _Place(place.path, f"#{n}")) for n, item in enumerate(value, 1)]
            stack += reversed(numbered)


def show(value: Any) -> str:
    if isinstance(value, str):
        text = normalise(value)
        quoted = not text or (not isinstance(value, Text) and _LOOKS_TYPED.fullmatch(text))
        return f'"{text}"' if quoted else text
    return _number(value) if isinstance(value, Decimal) else json.dumps(value)


def shorten(label: str) -> str:
    """A label cut to a length, since every value under it repeats it. A checksum keeps cut ones apart."""
    if len(label) <= _LONGEST_LABEL:
        return label
    return f"{label[:60]}…{zlib.crc32(label.encode(errors='replace')):08x}…{label[-60:]}"


def number_repeats(labels: Iterable[str]) -> Iterator[str]:
    """Make labels unique: the second "a" becomes "a #2"."""
    seen: Counter[str] = Counter()
    for label in labels:
        unique = label
        while unique in seen:
            seen[label] += 1
            unique = f"{label} #{seen[label]}"
        seen[unique] += 1
        yield unique


def id_names(names: Iterable[str]) -> list[tuple[str, bool]]:
    """The names that may identify a record, likeliest first, each with whether it surely does."""
    ranked = []
    for name in names:
        bare = name.lstrip("@_$").lower()
        if bare in ID_NAMES:
            ranked.append((ID_NAMES.index(bare), name))
        elif _ENDS_IN_ID.search(name):
            ranked.append((len(ID_NAMES), name))
        elif bare in _WEAK_NAMES:
            ranked.append((len(ID_NAMES) + 1 + _WEAK_NAMES.index(bare), name))
    return [(name, rank == 0) for rank, name in sorted(ranked)]


def tell_apart(labels: Sequence[Hashable]) -> bool:
    """Whether nearly all labels differ. Were no repeat allowed, the first would change every record's key."""
    return len(set(labels)) >= 0.9 * len(labels)


def key_value(record: Record, name: str) -> str | None:
    """The text of a record's field, by name or dotted path; None unless it is a plain value."""
    value: Any = record
    for part in [name] if name in record else name.split("."):
        value = value.get(part, value.get(f"@{part}")) if isinstance(value, dict) else None
    if isinstance(value, str):
        return normalise(value) or None
    return None if value is None or isinstance(value, dict | list) else show(value)


def _label_records(items: list[Any], key: Sequence[str]) -> list[tuple[str, Record]]:
    """Each record with its key, in the keys' order; empty when these are not records with keys."""
    if not all(isinstance(item, dict) for item in items):
        return []
    labels = _given_keys(items, key) or _guessed_keys(items)
    if not labels:
        return []
    repeated = {label for label, count in Counter(labels).items() if count > 1}
    pairs = sorted(
        zip(labels, items, strict=True),
        key=lambda pair: (pair[0], _inline(pair[1]) if pair[0] in repeated else ""),
    )
    rows = number_repeats(shorten(label) for label, _ in pairs)
    return [(row, record) for row, (_, record) in zip(rows, pairs, strict=True)]


def _given_keys(records: list[Record], key: Sequence[str]) -> list[str]:
    labels = [", ".join(filter(None, (key_value(record, name) for name in key))) for record in records]
    return [label or "no key" for label in labels] if any(labels) else []


def _guessed_keys(records: list[Record]) -> list[str]:
    first = records[0]
    candidates = id_names(first)
    # Some interfaces wrap each record: {"node": {"id": …}}, {"properties": {"id": …}}.
    for outer in sorted(name for name, value in first.items() if isinstance(value, dict)):
        candidates += [(f"{outer}.{name}", False) for name, _ in id_names(first[outer])]
    for name, sure in candidates[:20]:
        labels = [label for record in records if (label := key_value(record, name))]
        if len(labels) == len(records) and (sure or tell_apart(labels)):
            return labels
    return []


def _is_small(item: Any) -> bool:
    """Whether a list's item reads well on one line: a value, or values at most two levels down."""
    return not any(_children(grandchild) for child in _children(item) for grandchild in _children(child))


def _children(value: Any) -> Iterable[Any]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _inline(item: Any, depth: int = 0) -> str:
    if not item or not isinstance(item, dict | list):
        return show(item)
    if depth > 3:
        return "…"
    if isinstance(item, list):
        return "[" + ", ".join(_inline(value, depth + 1) for value in item) + "]"
    fields = ", ".join(f"{normalise(name)}: {_inline(item[name], depth + 1)}" for name in sorted(item))
    return f"{{{fields}}}" if depth else fields


def _join(path: str, name: str) -> str:
    if "." in name or not name or not name.isprintable():
        name = json.dumps(name, ensure_ascii=not name.isprintable())
    return shorten(f"{path}.{name}" if path else name)


def _link(record: Record) -> str | None:
    values = (record.get(name) for name in _LINK_NAMES)
    return next((normalise(v) for v in values if isinstance(v, str) and re.match("https?://", v)), None)


def _number(value: Decimal) -> str:
    """A number in one spelling, with all its digits: 4.50, 4.5 and 45e-1 are the same."""
    if not value.is_finite() or abs(value.adjusted()) > 100:
        return str(value)
    text = f"{value:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
