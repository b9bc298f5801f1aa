"""CSV and XLSX, in which text from pages and users stays text."""

from __future__ import annotations

import csv
import re
import sys
from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from watcher.cli.output import plain, say_json, warn
from watcher.history.export import NUMBERS, TIMES
from watcher.words.plurals import count_of

_FORMULA = re.compile(r"""[\s"]*[=+\-@＝＋－＠]""")
# Where semicolons separate columns, a spreadsheet starts a new cell here, whatever the quotes.
_INNER_FORMULA = re.compile(r"""([;\t\n])(?=[ "]*[=+\-@＝＋－＠])""")
_SHEET_ROWS, _CELL_LENGTH = 1_048_575, 32_767  # Excel's limits; the first is without the header
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as A
_SAMPLE, _NARROWEST, _WIDEST = 200, 10, 60


def print_rows(columns: Sequence[str], rows: Iterable[Mapping[str, object]], *, as_json: bool) -> None:
    """Print JSON Lines, or else CSV."""
    if as_json:
        for row in rows:
            say_json(row)
    else:
        write_csv(sys.stdout, columns, rows, NUMBERS)


def write_csv(
    file: TextIO, columns: Sequence[str], rows: Iterable[Mapping[str, object]], numbers: Container[str] = ()
) -> None:
    """Write CSV. `numbers` are the columns of watcher's own figures, whose minus sign is no formula."""
    writer = csv.writer(file)
    writer.writerow(columns)
    writer.writerows([_cell(row.get(name), name in numbers) for name in columns] for row in rows)


def _cell(value: object, is_number: bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    text = "" if value is None else plain(str(value))
    if is_number:
        return text
    text = _INNER_FORMULA.sub(r"\1'", text)
    return f"'{text}" if _FORMULA.match(text) else text


def write_workbook(
    path: Path, name: str, columns: Sequence[str], rows: Iterable[Mapping[str, object]]
) -> None:
    """Write XLSX. Rows that one sheet cannot hold go on in the next."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, rest, cut = Workbook(write_only=True), iter(rows), 0

    def cell(column: str, value: Any) -> object:
        nonlocal cut
        if not isinstance(value, str):
            return value
        if column in NUMBERS:
            return Decimal(value)
        if column in TIMES:
            return datetime.fromisoformat(value).replace(tzinfo=None)
        text = _ESCAPE.sub("_x005F_", re.sub("[\ufffe\uffff]", "\ufffd", plain(value)))
        if len(units := text.encode("utf-16-le")) > 2 * _CELL_LENGTH:
            text, cut = units[: 2 * _CELL_LENGTH - 2].decode("utf-16-le", "ignore") + "…", cut + 1
        made = WriteOnlyCell(sheet, text)
        made.data_type = "s"  # openpyxl takes "=1" for a formula, and "#N/A" for an error
        if _FORMULA.match(text):
            made.quotePrefix = True  # so that it stays text when the cell is edited
        return made

    while (first := list(islice(rest, min(_SAMPLE, _SHEET_ROWS)))) or not book.worksheets:
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        header = [WriteOnlyCell(sheet, column) for column in columns]
        for number, (column, heading) in enumerate(zip(columns, header, strict=True), 1):
            longest = max([len(column) + 2, *(len(str(row.get(column) or "")) for row in first)])
            sheet.column_dimensions[get_column_letter(number)].width = min(
                max(longest + 1, _NARROWEST), _WIDEST
            )
            heading.font = Font(bold=True)
        sheet.append(header)
        last = 1
        for row in islice(chain(first, rest), _SHEET_ROWS):
            sheet.append([cell(column, row.get(column)) for column in columns])
            last += 1
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{last}"
    book.save(path)
    if cut:
        warn(f"Excel holds {_CELL_LENGTH:,} characters in a cell, so {count_of(cut, 'text')} had to be cut.")
