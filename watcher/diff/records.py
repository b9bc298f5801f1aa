"""Table rows and data records, compared by their labels and not by their places."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from watcher.diff import order, sentences
from watcher.diff.align import differing_middle
from watcher.diff.change import Change, Documents, differing
from watcher.diff.pairing import Pairing
from watcher.diff.reasons import Reason
from watcher.documents.outline import Outline
from watcher.model.content import Block

KINDS = ("cell", "field")
LONG = 300  # characters; of a longer cell or item, only the sentences that differ are shown


@dataclass(slots=True)
class Cell:
    block: int
    text: str
    documents: Documents


@dataclass(slots=True, eq=False)
class Record:
    section: tuple[str, ...]
    row: str | None
    blocks: list[int] = field(default_factory=list)
    cells: dict[tuple[str | None, int], Cell] = field(default_factory=dict)  # by column, which can recur
    position: int | None = None  # of the passage that touches it
    partner: Record | None = None

    def content(self) -> Hashable:
        return self.row, frozenset((key, cell.text, cell.documents) for key, cell in self.cells.items())


def compare_records(
    old: Outline,
    new: Outline,
    gone: Mapping[int, int],
    come: Mapping[int, int],
    in_items: tuple[set[int], set[int]],
) -> list[Change]:
    """`gone` and `come` hold the cells and fields that differ, each with its passage's position."""
    rows = {old.blocks[i].row for i in gone} | {new.blocks[j].row for j in come}
    was, now = _records(old, rows, gone, in_items[0]), _records(new, rows, come, in_items[1])
    is_table = new.version.format == "html"
    _match(was, now, lambda record: (record.section, record.content()))
    if is_table:  # a heading above the table may be what changed
        _match(was, now, lambda record: record.content() if record.position is None else record)
    _match_alike(was, now, old, new, lambda record: (record.section, record.row, _lone_column(record)), 0.0)
    if is_table:
        _match(was, now, Record.content)
        _match_alike(was, now, old, new, lambda record: (record.row, record.position), 0.0)
        _match_relabelled(was, now, old, new)
    shifted = _renumbered(was, now, new) if is_table else set()
    renamed = _renamed_columns(old, new) if is_table and rows else set()
    changes = []
    for record in was:
        if record.partner is None:
            position = len(new.blocks) if record.position is None else record.position
            blocks = tuple(record.blocks)
            changes.append(
                Change(
                    "removed",
                    _line(old, record),
                    None,
                    blocks,
                    (),
                    position - 0.5,
                    whole=record.row is not None,
                )
            )
    for record in now:
        if record.partner is None:
            blocks = tuple(record.blocks)
            changes.append(
                Change("added", None, _line(new, record), (), blocks, blocks[0], whole=record.row is not None)
            )
        else:
            cells = _cell_changes(record.partner, record, renamed)
            for change in cells:
                if change.new and change.new[0] in shifted:
                    change.reason = Reason.ORDER
            changes += cells or (_move(record.partner, record, old, new) if is_table else [])
    return changes


def _records(
    page: Outline, rows: set[str | None], touched: Mapping[int, int], in_items: set[int]
) -> list[Record]:
    records: dict[Hashable, Record] = {}
    for index, block in enumerate(page.blocks):
        if block.kind not in KINDS or block.row not in rows or index in in_items:
            continue
        key = block.section, block.row, _holder(block, index)
        if (record := records.get(key)) is None:
            record = records[key] = Record(block.section, block.row)
        record.blocks.append(index)
        nth = len(record.cells) if block.column is None or (block.column, 0) in record.cells else 0
        record.cells[block.column, nth] = Cell(index, block.text, block.documents)
        if record.position is None:
            record.position = touched.get(index)
    return list(records.values())


def _holder(block: Block, index: int) -> object:
    """What tells apart two records of one label."""
    if (element := block.element) is not None:
        parent = element.getparent()
        return (
            parent if parent is not None and parent.tag == "tr" else next(element.iterancestors("tr"), index)
        )
    return index if block.row is None else None


def _lone_column(record: Record) -> Hashable:
    return next(iter(record.cells)) if record.row is None and len(record.cells) == 1 else None


def _match(was: list[Record], now: list[Record], key: Callable[[Record], Hashable]) -> None:
    waiting: defaultdict[Hashable, deque[Record]] = defaultdict(deque)
    for record in was:
        if record.partner is None:
            waiting[key(record)].append(record)
    for record in now:
        if record.partner is None and (twins := waiting.get(key(record))):
            record.partner = twins.popleft()
            record.partner.partner = record


def _match_alike(
    was: list[Record],
    now: list[Record],
    old: Outline,
    new: Outline,
    key: Callable[[Record], Hashable],
    least: float,
) -> None:
    groups: defaultdict[Hashable, tuple[list[Record], list[Record]]] = defaultdict(lambda: ([], []))
    for side, records in enumerate((was, now)):
        for record in records:
            if record.partner is None:
                groups[key(record)][side].append(record)
    pairing = Pairing()
    for a, b in groups.values():
        if len(a) == len(b) == 1 and not least:
            pairs = [(0, 0)]
        else:
            pairs = (
                pairing.pairs([_line(old, r) for r in a], [_line(new, r) for r in b], least)
                if a and b
                else []
            )
        for i, j in pairs:
            a[i].partner, b[j].partner = b[j], a[i]


def _match_relabelled(was: list[Record], now: list[Record], old: Outline, new: Outline) -> None:
    """A row whose label was edited stands where it stood, and reads much as it did."""
    places: dict[Record, Hashable] = {}
    for records in (was, now):
        above = None
        for record in records:
            if record.partner is None:
                places[record] = record.position, above
            else:
                above = record if records is now else record.partner
    _match_alike(was, now, old, new, places.__getitem__, 0.7)


def _renumbered(was: list[Record], now: list[Record], new: Outline) -> set[int]:
    """The running numbers that are other only because rows came or went above them."""
    kept = [(record.partner, record) for record in now if record.partner]
    if not kept or len(kept) == len(was) == len(now) or order.is_ordered(new, kept[0][1].blocks[0]):
        return set()
    numbers = [(_number(a), _number(b), b.blocks[0]) for a, b in kept if _number(a) and _number(b)]
    if len(numbers) < 2 or any(later[0] <= earlier[0] for earlier, later in pairwise(numbers)):
        return set()
    shown = [number for number in map(_number, now) if number]
    return {block for *_, block in numbers} if shown[-1] - shown[0] == len(shown) - 1 else set()


def _number(record: Record) -> int:
    text = next(iter(record.cells.values())).text.rstrip(".")
    return int(text) if text.isdecimal() and len(text) < 6 and text != record.row else 0


def _line(page: Outline, record: Record) -> str:
    blocks = [page.blocks[index] for index in record.blocks]
    if len(blocks) == 1 or blocks[0].kind == "cell":
        return " | ".join(block.text for block in blocks)
    return "; ".join(f"{block.column}: {block.text}" if block.column else block.text for block in blocks)


def _renamed_columns(old: Outline, new: Outline) -> set[str | None]:
    """The labels that only one version has. Their header cell is the edit, not every cell below it."""
    before, after = ({block.column for block in side.blocks if block.kind == "cell"} for side in (old, new))
    return before ^ after


def _cell_changes(was: Record, now: Record, renamed: set[str | None]) -> list[Change]:
    lost = [key for key in was.cells if key not in now.cells and key[0] in renamed]
    gained = [key for key in now.cells if key not in was.cells and key[0] in renamed]
    names = dict(zip(lost, gained, strict=True)) if len(lost) == len(gained) else {}
    cells = {names.get(key, key): cell for key, cell in was.cells.items()}
    pairs = [(cells[key], cell) for key, cell in now.cells.items() if key in cells]
    gone = [cell for key, cell in cells.items() if key not in now.cells]
    come = [cell for key, cell in now.cells.items() if key not in cells]
    changes = []
    for a, b in pairs:
        if a.text != b.text or a.documents != b.documents:
            changes += differing(*_excerpts(a.text, b.text), a.documents, b.documents, a.block, b.block)
    changes += [Change("removed", a.text, None, (a.block,), (), now.blocks[0]) for a in gone]
    changes += [Change("added", None, b.text, (), (b.block,), b.block) for b in come]
    return changes


def _excerpts(before: str, after: str) -> tuple[str, str]:
    if max(len(before), len(after)) <= LONG:
        return before, after
    old, new = sentences.split(before), sentences.split(after)
    gone, come = differing_middle(old, new)
    start, more = gone.start, 0
    if not gone or not come:  # a neighbour keeps either side from being empty
        start, more = max(0, start - 1), start == 0
    return " ".join(old[start : gone.stop + more]), " ".join(new[start : come.stop + more])


def _move(was: Record, now: Record, old: Outline, new: Outline) -> list[Change]:
    """The change for a row that has the same cells in another place, if it has moved."""
    if was.position is None or now.position is None:
        return []
    elsewhere = was.section[-1:] != now.section[-1:] and all(text in new.texts for text in was.section[-1:])
    if was.position == now.position and not elsewhere:
        return []
    reason = None if elsewhere or order.is_ordered(new, now.blocks[0]) else Reason.ORDER
    blocks = tuple(was.blocks), tuple(now.blocks)
    return [Change("moved", _line(old, was), _line(new, now), *blocks, now.blocks[0], reason=reason)]
