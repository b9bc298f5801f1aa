"""Writing to the terminal. Text from pages and users passes through `plain`, so it stays text."""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from watcher.times import local

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

# Control characters drive a terminal, and direction overrides make text read as something else.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAKS = re.compile("[\u2028\u2029]")
_SHORT_CELL = 16  # a date or a word is never broken to make room
_MANY_ROWS, _WIDE_COLUMN = 100, 80
_PIPE_WIDTH = 1000
_HALF_A_YEAR = 182 * 86400
_STYLES = {
    "new": "cyan",
    "changed": "bold green",
    "minor": "dim",
    "unchanged": "dim",
    "failed": "red",
    "blocked": "yellow",
    "deferred": "yellow",
    "paused": "yellow",
}


def plain(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(plain(text), flush=True)


def warn(text: str) -> None:
    print(f"watcher: {plain(text)}", file=sys.stderr, flush=True)


def say_json(value: Mapping[str, Any]) -> None:
    line = json.dumps(value, ensure_ascii=False)
    for unsafe in (_CONTROLS, _LINE_BREAKS):
        line = unsafe.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    print(line, flush=True)


def console() -> Console:
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def styled(text: str | None, style: str = "") -> Text:
    from rich.text import Text

    return Text(plain(text or ""), style=style)


def state(name: str | None) -> Text:
    """A result or a state, in its colour."""
    return styled(name, _STYLES.get(name or "", ""))


def table(headers: Sequence[str], rows: Iterable[Sequence[str | Text | None]]) -> None:
    from rich.text import Text

    cells = [[cell if isinstance(cell, Text) else styled(cell) for cell in row] for row in rows]
    if len(cells) > _MANY_ROWS:
        _columns([headers, *([cell.plain.replace("\n", " ") for cell in row] for row in cells)])
    else:
        _fitted_table(headers, cells)


def _columns(rows: Sequence[Sequence[str]]) -> None:
    """A line for each row. Fitting a table to the terminal takes half a millisecond a row."""
    from rich.cells import cell_len

    widths = [min(max(map(cell_len, column)), _WIDE_COLUMN) for column in zip_longest(*rows, fillvalue="")]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False))
        for row in rows
    )
    say("\n".join("  ".join(row).rstrip() for row in padded))


def _fitted_table(headers: Sequence[str], cells: Sequence[Sequence[Text]]) -> None:
    from rich import box
    from rich.table import Table

    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, header in enumerate(headers):
        is_short = all(len(row[column]) <= _SHORT_CELL for row in cells if column < len(row))
        shown.add_column(header, overflow="fold", no_wrap=is_short)
    for row in cells:
        shown.add_row(*row)
    screen = console()
    if not screen.is_terminal and "COLUMNS" not in os.environ:
        screen.width = _PIPE_WIDTH  # so that grep finds a whole address
    screen.print(shown)


def local_time(seconds: float | None) -> str:
    return "" if seconds is None else f"{local(seconds):%Y-%m-%d %H:%M}"


def short_time(seconds: float | None) -> str:
    """Without the year, where that leaves no doubt."""
    if seconds is None or abs(seconds - time.time()) > _HALF_A_YEAR:
        return local_time(seconds)
    return f"{local(seconds):%d %b %H:%M}"
