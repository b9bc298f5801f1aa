"""Everything that differs between two versions, before any of it is judged."""

from __future__ import annotations

from collections.abc import Hashable

from watcher.diff.align import differences
from watcher.diff.change import Change
from watcher.diff.layout import Layout
from watcher.diff.prose import Passage, compare_prose, squeezed
from watcher.diff.records import KINDS, compare_records


def diff(old: Layout, new: Layout) -> list[Change]:
    """In page order."""
    passages = []
    cells_gone: dict[int, int] = {}
    cells_come: dict[int, int] = {}
    for gone, come in differences(_keys(old), _keys(new)):
        was = [i for i in gone if old.blocks[i].kind not in KINDS]
        now = [j for j in come if new.blocks[j].kind not in KINDS]
        table_on_one_side = (len(was) == len(gone)) != (len(now) == len(come))
        if table_on_one_side and _spelling(old, gone) == _spelling(new, come):
            continue
        cells_gone.update((i, come.start) for i in gone if old.blocks[i].kind in KINDS)
        cells_come.update((j, come.start) for j in come if new.blocks[j].kind in KINDS)
        if was or now:
            passages.append(Passage(was, now, come.start))
    changes = compare_prose(old, new, passages)
    if cells_gone or cells_come:
        changes += compare_records(old, new, cells_gone, cells_come)
    return sorted(changes, key=lambda change: change.position)


def _keys(layout: Layout) -> list[Hashable]:
    """The link tells one entry's "Read more" from the next one's. It is no edit in itself."""
    return [
        (block.text, block.documents, block.row, block.column, block.kind == "field" and block.section)
        if block.documents or block.kind in KINDS
        else (block.text, block.link)
        if block.link and block.linked and len(block.text) < 30
        else block.text
        for block in layout.blocks
    ]


def _spelling(layout: Layout, indexes: range) -> tuple[str, list[tuple[str, str]]]:
    blocks = layout.blocks[indexes.start : indexes.stop]
    return squeezed(" ".join(b.text for b in blocks)), [link for b in blocks for link in b.documents]
