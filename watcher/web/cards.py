"""A list's edits as cards: one for each item, row or record that came, changed or went."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, product

from watcher.model.content import Block, Version
from watcher.model.events import Edit, Op

Detail = tuple[str | None, str]  # a field's name, where it has one, and its text
GROUPS: tuple[Op, ...] = ("added", "changed", "removed")
_WORD = re.compile(r"\w+")
_MOST_BESIDE = 4  # unchanged fields that tell which record has changed


@dataclass(slots=True)
class Card:
    op: Op
    title: str
    link: str | None = None
    place: str | None = None  # the heading of its list or table
    details: Sequence[Detail] = ()
    edits: list[tuple[str | None, Edit]] = field(default_factory=list)  # each with its field's name


def is_of_item(edit: Edit) -> bool:
    """Whether an edit is shown on an item's card. A move is shown in the text instead."""
    return bool(edit.title) and edit.op != "moved" and not edit.ignored


def group_of(edit: Edit) -> Op:
    return edit.op if edit.whole else "changed"


def in_card_order(edits: Iterable[Edit]) -> list[Edit]:
    """The items' edits: what came, what changed and what went, each in page order."""
    return sorted(filter(is_of_item, edits), key=lambda edit: GROUPS.index(group_of(edit)))


def count_items(edits: Sequence[Edit]) -> Counter[Op]:
    """How many cards each group has."""
    changed = {_item_of(edit) for edit in edits if not edit.whole}
    counts = Counter(edit.op for edit in edits if edit.whole)
    counts["changed"] = len(changed)
    return +counts


def as_cards(edits: Iterable[Edit], sides: Sequence[Version]) -> list[Card]:
    """The edits as cards. `sides` are the old and new version, or none; they name a row's cells."""
    old, new = [_Rows(side.blocks) for side in sides] or [_Rows(()), _Rows(())]
    cards: dict[Hashable, Card] = {}
    for number, edit in enumerate(edits):
        if edit.whole:
            cards[number] = _whole(edit, new if edit.after else old)
            continue
        item = _item_of(edit)
        card = cards.setdefault(item, Card("changed", *item))
        # A page may show one item twice.
        if all(replace(shown, selector=edit.selector) != edit for _, shown in card.edits):
            card.edits.append((_around(edit.section, card.title)[1], edit))
    for card in cards.values():
        if card.op == "changed":
            changed = {name for name, _ in card.edits}
            card.title, fields = _split(new.record(card.title), card.title)
            card.details = [(name, text) for name, text in fields if name not in changed][:_MOST_BESIDE]
    return list(cards.values())


def item_card(title: str, link: str | None, edits: Iterable[Edit]) -> Card:
    """The card of a spider's item. Each edit's `section` is its field."""
    return Card("changed", title, link, edits=[(edit.section, edit) for edit in edits])


class _Rows:
    """A version's table rows and records."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks

    def with_text(self, text: str) -> Sequence[Block]:
        """The row of which an edit's text was made."""
        return self._by_words.get(frozenset(_WORD.findall(text)), ())

    def record(self, key: str) -> Sequence[Block]:
        """The record with this key; nothing where several have it."""
        found = self._by_key.get(key, ())
        return found[0] if len(found) == 1 else ()

    @cached_property
    def _rows(self) -> list[list[Block]]:
        return [list(row) for _, row in groupby((b for b in self._blocks if b.column), _row_key)]

    @cached_property
    def _by_words(self) -> dict[frozenset[str], list[Block]]:
        return {frozenset(_WORD.findall(" ".join(map(_as_in_edit, row)))): row for row in self._rows}

    @cached_property
    def _by_key(self) -> dict[str | None, list[list[Block]]]:
        records: dict[str | None, list[list[Block]]] = {}
        for row in self._rows:
            if row[0].kind == "field":
                records.setdefault(row[0].row, []).append(row)
        return records


def _item_of(edit: Edit) -> tuple[str, str | None, str | None]:
    """The title, link and place of the item whose field this is."""
    title = edit.title or ""
    return title, edit.link, _around(edit.section, title)[0]


def _row_key(block: Block) -> Hashable:
    row = None if block.element is None else next(block.element.iterancestors("tr"), None)
    return (block.section, block.row) if row is None else row


def _as_in_edit(block: Block) -> str:
    return f"{block.column} {block.text}" if block.kind == "field" else block.text


def _whole(edit: Edit, rows: _Rows) -> Card:
    text, title, place = edit.after or edit.before or "", edit.title or "", edit.section
    row = rows.with_text(text)
    if row and title == text:  # a row has no title but its label, with which its section ends
        title = row[0].row or row[0].text
        place, _ = _around(place, title)
    title, details = _split(row, title)
    if not row:
        details = [(None, part) for part in text.removeprefix(title).lstrip(".:· ").split(" · ")]
    worded = [detail for detail in details if detail[1].strip("·| ")]
    return Card(edit.op, title, edit.link, place, worded, [(None, edit)])


def _split(row: Sequence[Block], title: str) -> tuple[str, list[Detail]]:
    """A row's title and its other fields. A record's key says little without its name, as in "id 4"."""
    key = next((block for block in row if block.text == title), None)
    details: list[Detail] = [(block.column, block.text) for block in row if block is not key]
    return _as_in_edit(key) if key else title, details


def _around(section: str | None, title: str) -> tuple[str | None, str | None]:
    """What a section such as "Plans › Team, Monthly price" has before an item's title, and after it."""
    for opening, closing in product((" › ", ", "), repeat=2):
        before, found, after = f"{opening}{section or ''}{closing}".partition(f"{opening}{title}{closing}")
        if found:
            return before.removeprefix(opening) or None, after.removesuffix(closing) or None
    return section, None
