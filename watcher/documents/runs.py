"""Blocks put together again as the tables and code listings that they were cut from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, takewhile
from textwrap import dedent
from typing import Literal

from lxml.etree import _Element as Element

from watcher.documents.text import normalise
from watcher.model.content import Block, Format

Shape = Literal["table", "code", "line"]
Cell = list[Block]
DATA = ("json", "xml")  # where a section is a path, and no heading
_WIDEST_SPAN = 50


def runs(blocks: Sequence[Block], format: Format) -> Iterator[tuple[Shape, list[Block]]]:
    """Each table, each listing, and each other block by itself."""

    def key(block: Block) -> tuple[Shape, object]:
        listing = around(block, "pre")
        if block.kind == "code" or (listing is not None and "\n" in _written(listing).strip()):
            return "code", listing
        if block.kind == "cell" and (table := around(block, "table")) is not None:
            return "table", table
        if block.kind in ("cell", "field") and format in ("csv", "office"):
            return "table", block.section
        return "line", id(block)

    return ((shape, list(run)) for (shape, _), run in groupby(blocks, key))


def around(block: Block, *tags: str) -> Element | None:
    element = block.element
    return element if element is None or element.tag in tags else next(element.iterancestors(*tags), None)


def placed(block: Block, format: Format) -> str:
    """A value after the labels that give it its meaning."""
    if format in DATA:
        return " › ".join([*block.section, block.labelled])
    return block.labelled if block.kind == "field" and format != "feed" else block.text


def table_rows(blocks: Sequence[Block]) -> list[list[Cell]]:
    """Rows of one width. Empty and spanned cells keep their place."""
    rows = _labelled_rows(blocks) if blocks[0].element is None else _marked_rows(blocks)
    width = max(map(len, rows))
    return [row + [[]] * (width - len(row)) for row in rows]


def code_of(lines: Sequence[Block]) -> str:
    """A listing's text as written, with tabs and empty lines, unless the watch's rules took something out."""
    listing = around(lines[0], "pre")
    written = [] if listing is None else _written(listing).splitlines()
    if list(filter(None, map(normalise, written))) == [line.text.strip() for line in lines]:
        return dedent("\n".join(written)).strip("\n").rstrip()
    return "\n".join(line.text for line in lines)


@lru_cache(maxsize=1)  # every line of a listing asks
def _written(listing: Element) -> str:
    return "".join(listing.itertext())


def _marked_rows(blocks: Sequence[Block]) -> list[list[Cell]]:
    held: dict[Element | None, Cell] = {}
    for block in blocks:
        held.setdefault(around(block, "td", "th"), []).append(block)
    rows: list[list[Cell]] = []
    ends: dict[int, int] = {}  # by column, the row before which a cell from above ends
    for tr, cells in groupby(held, lambda cell: None if cell is None else cell.getparent()):
        row: list[Cell] = []
        for cell in cells if tr is None else tr.iterchildren("td", "th"):
            while ends.get(len(row), 0) > len(rows):
                row.append([])
            for part in range(_span(cell, "colspan")):
                ends[len(row)] = len(rows) + _span(cell, "rowspan")
                row.append([] if part else held.get(cell, []))
        rows.append(row)
    return rows


def _span(cell: Element | None, name: str) -> int:
    value = "" if cell is None else cell.get(name, "").strip()[:3]
    return min(int(value) or 1, _WIDEST_SPAN) if value.isascii() and value.isdigit() else 1


def _labelled_rows(blocks: Sequence[Block]) -> list[list[Cell]]:
    """The rows of a file's cells, which have no markup, rebuilt from their labels."""
    header = [block.text for block in takewhile(lambda block: not (block.row or block.column), blocks)]
    body = blocks[len(header) :]
    columns = list(dict.fromkeys([*header, *(block.column for block in body if block.column)]))
    rows = [[[Block(name)] for name in columns]] if columns else []
    for _, cells in groupby(body, lambda block: block.row):
        row: list[Cell] = []
        for block in cells:
            place = columns.index(block.column) if block.column else len(row)
            if place == 0 and any(row[:1]):  # the next row has the same label
                rows.append(row)
                row = []
            row += [[] for _ in range(place + 1 - len(row))]
            row[place].append(block)
        rows.append(row)
    return rows
