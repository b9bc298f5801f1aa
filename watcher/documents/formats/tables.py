"""CSV with any delimiter: rows are known by their key, and cells by their column."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from watcher.documents.formats.records import id_names, number_repeats, shorten, tell_apart
from watcher.documents.formats.sizes import check_count
from watcher.documents.text import normalise
from watcher.errors import PageError
from watcher.model.content import Block
from watcher.model.watch import Limits, Watch

_LINE = re.compile(r"[^\r\n]*+[\r\n]++|[^\r\n]+")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')
_NUMBER = re.compile(r"[-+]?[\d.,\s]*\d")
_DELIMITERS = ",;\t|"
_SAMPLE_ROWS = 50
_WIDEST_KEY = 3

Row = list[str]

# The size limit bounds a cell; the module's own limit of 128 KB would refuse valid files.
csv.field_size_limit(2**31 - 1)


def read_table(text: str, wanted: Sequence[str] = ()) -> tuple[Row, Iterator[Row]]:
    """The column names, and the rows one by one. Titles above the header come as short rows."""
    hint = _EXCEL_HINT.match(text)
    start = hint.end() if hint else 0
    delimiter = hint[1] if hint else delimiter_of(text) or "\t"
    header, rows = with_header(_rows(text, start, delimiter), wanted)
    return header, _whole(rows, header, text)


def with_header(rows: Iterator[Row], wanted: Sequence[str] = ()) -> tuple[Row, Iterator[Row]]:
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not sample:
        raise PageError("the table is empty")
    at = _header_index(sample, wanted)
    names = [shorten(normalise(name)) or f"column {n}" for n, name in enumerate(sample[at], 1)]
    titles = [[" ".join(row).strip()] for row in sample[:at]]
    return list(number_repeats(names)), chain(titles, sample[at + 1 :], rows)


def _whole(rows: Iterator[Row], header: Row, text: str) -> Iterator[Row]:
    """The rows. Raises a PageError after the last if that is cut short."""
    last, before_last = header, header
    for row in rows:
        before_last, last = last, row
        yield row
    is_note = len(last) == 1 and " " in last[0].strip()  # such as "Source: national statistics"
    if len(last) < min(len(header), len(before_last)) and not is_note and not text.endswith(("\n", "\r")):
        raise PageError("the table is truncated: its last row is incomplete")


def column_index(header: Row, name: str) -> int:
    for names, wanted in ((header, name), ([n.casefold() for n in header], normalise(name).casefold())):
        if wanted in names:
            return names.index(wanted)
    raise PageError(f"the table has no column {name!r}; it has {', '.join(header[:30])}")


def table_blocks(text: str, watch: Watch, limits: Limits) -> list[Block]:
    return row_blocks(*read_table(text, watch.key), watch, limits)


def row_blocks(header: Row, lines: Iterable[Row], watch: Watch, limits: Limits) -> list[Block]:
    rows, notes, cells = [], [], 0
    for line in lines:
        check_count(cells := cells + max(len(line), len(header)), "cells", limits)
        row = [normalise(cell) for cell in line]
        if len(row) == 1 < len(header):
            notes.append(Block(row[0]))
        else:
            rows.append(row + [""] * (len(header) - len(row)))
    header += [f"column {n + 1}" for n in range(len(header), max(map(len, rows), default=0))]
    key = [column_index(header, name) for name in watch.key] or _guess_key(header, rows)
    shown = _shown_columns(header, watch)
    if not rows or any(_NUMBER.fullmatch(name) for name in header):
        # Nothing else would show these names; and a file without a header has data in their place.
        notes.append(Block(", ".join(header[n] for n in shown)))
    return ([] if watch.select else notes) + _cells(header, rows, key, shown)


def _cells(header: Row, rows: list[Row], key: list[int], shown: list[int]) -> list[Block]:
    records = sorted(
        (
            ", ".join(row[n] for n in key if row[n]) or "no key",
            [row[n] if n < len(row) else "" for n in shown],
        )
        for row in rows
    )
    labels = number_repeats(shorten(label) for label, _ in records)
    return [
        Block(cell, "field", row=label, column=header[n])
        for label, (_, cells) in zip(labels, records, strict=True)
        for n, cell in zip(shown, cells, strict=True)
        if cell
    ]


def _shown_columns(header: Row, watch: Watch) -> list[int]:
    """The columns that `select` and `exclude` leave, by name, since their order means nothing."""
    excluded = {name.casefold() for name in watch.exclude}
    chosen = {column_index(header, name) for name in watch.select} or range(len(header))
    return sorted((n for n in chosen if header[n].casefold() not in excluded), key=header.__getitem__)


def _guess_key(header: Row, rows: list[Row]) -> list[int]:
    """An id column, or else the fewest leading columns that tell the rows apart."""
    width = min(map(len, rows), default=0)
    named = [[header.index(name)] for name, _ in id_names(header[:width])]
    words = [n for n in range(width) if not all(_NUMBER.fullmatch(row[n]) for row in rows)]
    # Where there are words, numbers are likelier to be the values that change.
    leading = [words[:count] for count in range(1, _WIDEST_KEY + 1) if words]
    with_first = [[0, *(n for n in key if n)] for key in [[], *leading]]
    for key in (*named, *([[0]] if header[0] == "column 1" else []), *leading[:1], *with_first, *leading):
        if tell_apart([tuple(row[n] for n in key) for row in rows]):
            return key
    return [0]


def _rows(text: str, start: int, delimiter: str) -> Iterator[Row]:
    lines = (found[0] for found in _LINE.finditer(text, start))
    # An open quote swallows this last line, which is how a file cut inside a cell shows.
    reader = csv.reader(chain(lines, ["\0"]), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if row and row[-1].endswith("\0") and row != ["\0"]:
                raise PageError("the table is truncated or malformed: a quoted cell never ends")
            if row != ["\0"] and any(map(str.strip, row)):
                yield row
    except csv.Error as error:
        raise PageError(f"the table is malformed: {error}") from None


def delimiter_of(text: str) -> str | None:
    """What separates the cells of a table's first rows; None for a single column."""
    sample = "".join(_LINE.findall(text, 0, 16384)[:_SAMPLE_ROWS])
    if not any(mark in sample for mark in _DELIMITERS):
        return None
    import clevercsv  # it takes a tenth of a second to load, which a plain list is spared

    try:
        dialect = clevercsv.Sniffer().sniff(sample.replace("\0", ""), delimiters=list(_DELIMITERS))
    except clevercsv.Error:
        return None
    return (dialect and dialect.delimiter) or None


def _header_index(sample: list[Row], wanted: Sequence[str]) -> int:
    """The first row that has a wanted name, or else the first that is more than a title."""
    names = {name.casefold() for name in wanted}
    for n, row in enumerate(sample):
        if len(row) > 1 and names.intersection(cell.strip().casefold() for cell in row):
            return n
    filled = [sum(bool(cell.strip()) for cell in row) for row in sample]
    usual = Counter(filled).most_common(1)[0][0]
    return next(n for n, count in enumerate(filled) if count > usual / 2)
