"""Everything that differs between two versions, before any of it is judged."""

from __future__ import annotations

from collections.abc import Hashable

from watcher.diff.align import differences
from watcher.diff.cards import Matching, compare_cards
from watcher.diff.change import Change
from watcher.diff.prose import Passage, compare_prose, squeezed
from watcher.diff.records import KINDS, compare_records
from watcher.documents.listing import Listing
from watcher.documents.outline import Outline


def diff(old: Listing, new: Listing) -> list[Change]:
    """Items are compared with items, rows with rows, and what is left as prose. In page order."""
    items = Matching(old, new)
    taken_old = {k for card in (*items.gone, *(a for a, _ in items.pairs)) for k in card.blocks}
    taken_new = {k for card in (*items.come, *(b for _, b in items.pairs)) for k in card.blocks}
    rest_old, rest_new = (
        [k for k in page.everything if k not in taken] for page, taken in ((old, taken_old), (new, taken_new))
    )
    passages = []
    cells_gone: dict[int, int] = {}
    cells_come: dict[int, int] = {}
    for left, right in differences(_keys(old, rest_old), _keys(new, rest_new)):
        gone, come = rest_old[left.start : left.stop], rest_new[right.start : right.stop]
        place = come[0] if come else rest_new[right.start - 1] + 1 if right.start else 0
        was = [i for i in gone if old.blocks[i].kind not in KINDS]
        now = [j for j in come if new.blocks[j].kind not in KINDS]
        table_on_one_side = (len(was) == len(gone)) != (len(now) == len(come))
        if table_on_one_side and _spelling(old, gone) == _spelling(new, come):
            continue
        cells_gone.update((i, place) for i in gone if old.blocks[i].kind in KINDS)
        cells_come.update((j, place) for j in come if new.blocks[j].kind in KINDS)
        if was or now:
            passages.append(Passage(was, now, place))
    changes = compare_cards(items) + compare_prose(old, new, passages)
    if cells_gone or cells_come:
        changes += compare_records(old, new, cells_gone, cells_come, (taken_old, taken_new))
    return sorted(changes + _renumbered(old, new, taken_new), key=lambda change: change.position)


def _renumbered(old: Outline, new: Outline, in_items: set[int]) -> list[Change]:
    """The first clause with another number, where no clause came, went or moved to explain that."""
    was, now = ([(k, block) for k, block in enumerate(page.blocks) if block.number] for page in (old, new))
    if [block.text for _, block in was] == [block.text for _, block in now]:
        for (i, a), (j, b) in zip(was, now, strict=True):
            if a.number != b.number and j not in in_items:
                return [Change("changed", f"{a.number}. {a.text}", f"{b.number}. {b.text}", (i,), (j,), j)]
    return []


def _keys(page: Outline, indexes: list[int]) -> list[Hashable]:
    """What the blocks are aligned by. A short link's address tells one "Read more" from another."""
    return [
        (block.text, block.documents, block.row, block.column, block.kind == "field" and block.section)
        if block.documents or block.kind in KINDS
        else (block.text, block.link)
        if block.link and block.linked and len(block.text) < 30
        else block.text
        for block in map(page.blocks.__getitem__, indexes)
    ]


def _spelling(page: Outline, indexes: list[int]) -> tuple[str, list[tuple[str, str]]]:
    """The blocks' text and links to files, however they are divided."""
    blocks = [page.blocks[index] for index in indexes]
    return squeezed(" ".join(b.text for b in blocks)), [link for b in blocks for link in b.documents]
