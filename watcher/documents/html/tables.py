"""Row and column labels for the cells of data tables."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lxml.etree import _Element as Element

from watcher.model.content import Block

_WIDEST = 200  # columns; spans beyond it are mistakes
_LONGEST_LABEL = 120
_ORDINAL = re.compile(r"#?\d{1,3}\.?")
_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class Cell:
    element: Element
    blocks: Sequence[Block]
    is_header: bool
    column: int = 0
    width: int = 1
    height: int = 1

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks[:3])[:_LONGEST_LABEL]


Row = list[Cell]


def label_cells(table: Element, rows: list[Row]) -> None:
    """Make the blocks of a data table cells. A table that only lays out a page is left alone."""
    rows = [row for row in rows if row]
    if not rows or not _holds_data(table, rows):
        return
    grid = _place(rows)
    headers = _count_header_rows(rows)
    columns = _column_labels(grid[:headers])
    for number, (row, spread) in enumerate(zip(rows, grid, strict=True)):
        is_header = number < headers
        if not is_header and len(row) > 1 and _is_header_row(row) and not _is_header_row(rows[number - 1]):
            columns, is_header = _column_labels([spread]), True  # a long table starts afresh
        label = None if is_header else _row_label(spread)
        for cell in row:
            for block in cell.blocks:
                if block.kind != "cell":  # else it belongs to a table inside this one
                    block.kind, block.row = "cell", label
                    block.column = None if is_header or len(spread) == 1 else columns.get(cell.column)


def _holds_data(table: Element, rows: list[Row]) -> bool:
    if table.get("role") in ("presentation", "none"):
        return False
    if len(rows) > 1 and any(cell.is_header for cell in rows[0]):
        return len(rows[0]) > 1 or max(map(len, rows)) > 1
    filled = [[cell for cell in row if cell.blocks] for row in rows]
    if max(map(len, filled)) < 2:
        return False
    longest = 2000 if len(rows) > 2 else 300
    return not any(
        len(cell.blocks) > 12
        or sum(len(block.text) for block in cell.blocks) > longest
        or (len(cell.blocks) > 1 and any(block.kind in ("heading", "cell") for block in cell.blocks))
        for row in filled
        for cell in row
    )


def _span(element: Element, name: str) -> int:
    value = element.get(name, "").strip()
    return int(value) if value.isascii() and value.isdigit() and len(value) < 6 else 1


def _place(rows: list[Row]) -> list[Row]:
    """Give each cell its column. Returns the rows with the cells that reach down into them."""
    grid = []
    reaching: dict[int, tuple[Cell, int]] = {}  # by column: the cell, and the row before which it ends
    for number, row in enumerate(rows):
        above = {column: cell for column, (cell, end) in reaching.items() if end > number}
        spread, column = list(above.values()), 0
        for cell in row:
            while column in above:
                column += above[column].width
            cell.column = column
            cell.width = min(_span(cell.element, "colspan"), _WIDEST) or 1
            cell.height = _span(cell.element, "rowspan") or len(rows)
            if cell.height > 1 and column < _WIDEST:
                reaching[column] = cell, number + cell.height
            column += cell.width
        grid.append(sorted(spread + row, key=lambda cell: cell.column) if spread else row)
    return grid


def _is_header_row(row: Row) -> bool:
    parent = row[0].element.getparent()
    group = None if parent is None else parent.getparent()
    if group is not None and group.tag == "thead":
        return True
    return row[-1].is_header and all(cell.is_header or not cell.blocks for cell in row)


def _count_header_rows(rows: list[Row]) -> int:
    count = next((number for number, row in enumerate(rows) if not _is_header_row(row)), 1)
    if count or len(rows) < 2:
        return min(count, len(rows) - 1, 5)
    # Many tables mark their header only by its looks, or not at all.
    first = [cell for cell in rows[0] if cell.blocks]
    if len(first) < 2 or first[0].is_header:
        return 0
    if all(next(cell.element.iter("b", "strong"), None) is not None for cell in first):
        return 1
    if any(_DIGIT.search(cell.text) or len(cell.text) > 40 for cell in first):
        return 0
    return int(len(rows[0]) > 2 or all(_DIGIT.search(row[-1].text) for row in rows[1:]))


def _column_labels(header_rows: list[Row]) -> dict[int, str]:
    parts: dict[int, dict[str, None]] = {}
    for row in header_rows:
        if len(row) == 1 and len(header_rows) > 1:  # a title across the table
            continue
        for cell in row:
            if text := cell.text:
                for column in range(cell.column, cell.column + (cell.width if cell.column < _WIDEST else 1)):
                    parts.setdefault(column, {})[text] = None
    return {column: " / ".join(texts) for column, texts in parts.items()}


def _row_label(row: Row) -> str | None:
    """The row's header cells, or else its first cell that names something."""
    filled = [cell for cell in row[:8] if cell.blocks]
    if len(row) < 2 or not filled:
        return None
    if len(filled) > 2 and _ORDINAL.fullmatch(filled[0].text) and not _DIGIT.match(filled[1].text):
        del filled[0]  # a running number shifts when a row is put in above
    parts = filled[:1]
    for cell in filled[1:-1]:
        if not (cell.is_header or parts[-1].height > 1):
            break
        parts.append(cell)
    return " / ".join(cell.text for cell in parts)
