"""CSV for spreadsheets, in which text from pages and users stays text."""

from __future__ import annotations

import csv
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TextIO

from watcher.cli.output import plain

_FORMULA = re.compile(r"""[\s"]*[=+\-@＝＋－＠]""")
# Where semicolons separate columns, a spreadsheet starts a new cell here, whatever the quotes.
_INNER_FORMULA = re.compile(r"""([;\t\n])(?=[ "]*[=+\-@＝＋－＠])""")


def write_csv(
    file: TextIO, columns: Sequence[str], rows: Iterable[Mapping[str, object]], numbers: Container[str] = ()
) -> None:
    """`numbers` are the columns of watcher's own figures, whose minus sign is no formula."""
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
