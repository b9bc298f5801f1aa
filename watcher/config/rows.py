"""The rows of a list file, whatever its format."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from watcher.config.columns import read_header
from watcher.documents.formats.tables import delimiter_of
from watcher.errors import UsageError

COMMENT_MARKS = ("#", "//")
ADDRESS = re.compile(
    r"https?://|(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[\w-]+)\.?(?:[:/?#]|$)"
    r"|(?:localhost|(?:[0-9]{1,3}\.){3}[0-9]{1,3}|\[[0-9a-f:]+\])(?:[:/]|$)|[\w-]+:[0-9]+/",
    re.IGNORECASE,
)
_PATH = re.compile(r"(?<=[^/\s])[/?]\S*|\s#.*")
_QUERY_TAIL = re.compile(r"\?\S*=\S*[,;](?=[\w.=&-]+$)(?![A-Z])")


class Row(NamedTuple):
    place: str  # "line 7"
    cells: list[str]
    links: dict[int, str]  # where a column's hyperlink leads
    fault: str | None = None
    delimiter: str = ""


def text_rows(text: str, name: str) -> list[Row]:
    """Split lines at the file's delimiter. In a plain list, a comma or semicolon is part of the address."""
    lines = text.split("\n")
    declared = re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE)
    if declared:
        lines[0] = ""
    delimiter = declared[1] if declared else _delimiter(lines, name)
    if delimiter is None:
        return [Row(f"line {number}", _plain_cells(line), {}) for number, line in enumerate(lines, 1)]
    return list(_delimited_rows(lines, delimiter, name))


def addresses_in(cell: str) -> list[str]:
    """The addresses in a cell or line. One inside another's query is not split off."""
    words = [word for piece in cell.split() if (word := piece.rstrip(",;"))]
    if len(words) == 1 and "?" not in cell:
        words = re.split(r"[,;](?=https?://)", cell)
    return words if len(words) > 1 and all(map(_is_plain, words)) else [cell]


def _is_plain(word: str) -> bool:
    """Whether the word is certainly an address, and not a file's or a firm's name."""
    return bool(ADDRESS.match(word)) and ("/" in word or word.lower().startswith("www."))


def _plain_cells(line: str) -> list[str]:
    line = re.split(r"\s#(?:\s|$)|\s\s#|(?<=\S)\s#(?=\D)", line.strip(), maxsplit=1)[0].strip()
    if line.startswith(COMMENT_MARKS):
        return [line]
    line = re.sub(r"^(?:[-*•]|[0-9]+[.)])\s+", "", line).rstrip(",;")
    if len(line) > 1 and line[0] + line[-1] in ('""', "''", "<>", "“”"):
        return [line[1:-1]]
    if linked := re.fullmatch(r"\[([^\]]*)\]\((\S+)\)", line):  # Markdown
        return [linked[2], linked[1]]
    # "Terms https://…" or "https://… Terms": the other words are its name.
    found = next((word for word in re.finditer(r"\S+", line) if _is_plain(word[0])), None)
    if not found or found[0] == line or len(addresses_in(line)) > 1:
        return [line]
    before, after = line[: found.start()], line[found.end() :]
    if not before and re.fullmatch(r" [^/]*\w\.\w{2,4}", after):
        return [line]  # a file name with spaces in it
    return [found[0].rstrip(",;"), f"{before} {after}".strip(" \t:-–,;")]


def _delimiter(lines: list[str], name: str) -> str | None:
    """The delimiter, or None for a plain list, whose commas and semicolons are part of addresses."""
    sample = [line[:2000] for line in lines[:500] if line.strip() and not line.lstrip().startswith("# ")]
    if not (mark := delimiter_of("\n".join(sample))):
        return None
    if headers := [line for line in sample[:50] if read_header(line.split(mark))]:
        return mark if any(mark in line for line in headers) else None
    inside = _QUERY_TAIL if name.lower().endswith((".csv", ".tsv")) else _PATH
    rows = [inside.sub("", re.sub(r'"[^"]*"', "q", line.strip(" "))) for line in sample if "." in line]
    return mark if 2 * sum(mark in row for row in rows) > len(rows) else None


def _delimited_rows(lines: list[str], delimiter: str, name: str) -> Iterator[Row]:
    index = 0
    while index < len(lines):
        line, taken, fault = lines[index], 1, None
        if '"' not in line or line.lstrip().startswith(COMMENT_MARKS):
            cells = line.split(delimiter)
        else:
            cells, taken = _quoted_record(lines, index, delimiter)
            if not taken:
                if not any(map(str.strip, lines[index + 1 : index + 50])):
                    raise UsageError(f"{name} ends inside a quoted cell; it seems only half saved")
                taken, fault = 1, "a quote is not closed"
        yield Row(f"line {index + 1}", [cell.strip() for cell in cells], {}, fault, delimiter)
        index += taken


def _quoted_record(lines: list[str], start: int, delimiter: str) -> tuple[list[str], int]:
    """The cells and how many lines they take; none, where a stray quote would swallow later rows."""
    following = (f"{lines[index]}\n" for index in range(start, min(start + 50, len(lines))))
    reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        line = lines[start][: csv.field_size_limit()]
        cells = next(csv.reader(io.StringIO(line), delimiter=delimiter, skipinitialspace=True))
        return cells, 1 if line.count('"') % 2 == 0 else 0
