"""`export`."""

from __future__ import annotations

from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from watcher import api
from watcher.cli.options import Tag, WatchNames
from watcher.cli.spreadsheet import print_rows, write_workbook
from watcher.errors import UsageError
from watcher.history.drafts import drafting
from watcher.history.export import EXPORTS

app = typer.Typer()
_FORMATS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".jl", ".json"), "json"),
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".warc": "warc",
    ".warc.gz": "warc",
}


class What(StrEnum):
    changes = "changes"
    versions = "versions"
    prices = "prices"
    pages = "pages"


@app.command()
def export(
    names: WatchNames = None,
    what: Annotated[
        What | None, typer.Option(help="A row for each edit (the default), version, price or page.")
    ] = None,
    tag: Tag = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="From this date, time or age (7d) on.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .jsonl, .xlsx or .warc.gz file."),
    ] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="CSV, which is the default.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="JSON Lines: one object a line.")] = False,
) -> None:
    """Write changes, versions, prices or pages as a table, or the stored replies as WARC."""
    format, table = _format(output, as_csv, as_json), what or What.changes
    if output and format == "warc":
        if what not in (None, What.versions):
            raise UsageError(f"A WARC file holds the stored replies, not {what}. Leave --what out.")
        with api.open() as opened:
            opened.warc(output, *names or (), tag=tag, since=since)
        return
    columns, as_json = EXPORTS[table].columns, format == "json"
    with api.open() as opened, opened.export(table, *names or (), tag=tag, since=since) as rows:
        if output is None:
            print_rows(columns, rows, as_json=as_json)
            return
        if format == "xlsx":
            with drafting(output.expanduser()) as draft:
                write_workbook(draft, table.value, columns, rows)
            return
        # Without the byte-order mark, Excel reads a CSV file in the system's legacy encoding.
        with (
            drafting(output.expanduser()) as draft,
            draft.open("w", encoding="utf-8" if as_json else "utf-8-sig", newline="") as file,
            redirect_stdout(file),
        ):
            print_rows(columns, rows, as_json=as_json)


def _format(output: Path | None, as_csv: bool, as_json: bool) -> str:
    if as_csv and as_json:
        raise UsageError("Give either --csv or --json.")
    if output is None or as_csv or as_json:
        return "json" if as_json else "csv"
    for ending, format in _FORMATS.items():
        if output.name.lower().endswith(ending):
            return format
    raise UsageError(f"{output}: name a .csv, .jsonl, .xlsx or .warc.gz file, or add --csv or --json.")
