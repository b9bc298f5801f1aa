"""`export`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from watcher import api
from watcher.cli.options import Tag
from watcher.cli.output import say_json
from watcher.cli.spreadsheet import write_csv
from watcher.errors import UsageError
from watcher.history.drafts import drafting
from watcher.history.export import EXPORTS

app = typer.Typer()
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".jl", ".json")


class What(StrEnum):
    changes = "changes"
    versions = "versions"
    prices = "prices"
    pages = "pages"


@app.command()
def export(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="WATCH...", help="Watches, or pages of sites. Default: all."),
    ] = None,
    what: Annotated[What, typer.Option(help="A row for each edit, version, price or page.")] = What.changes,
    tag: Tag = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="From this date, time or age (7d) on.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A .csv or .jsonl file.")
    ] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="CSV, which is the default.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="JSON Lines: one object a line.")] = False,
) -> None:
    """Write changes, versions, prices or pages as CSV or JSON Lines."""
    if as_csv and as_json:
        raise UsageError("Give either --csv or --json.")
    if output and not (as_csv or as_json):
        as_json = output.suffix.lower() in _JSON_SUFFIXES
        if not as_json and output.suffix.lower() != ".csv":
            raise UsageError(f"{output}: name a .csv or .jsonl file, or add --csv or --json.")
    columns = EXPORTS[what].columns
    with api.open() as opened, opened.export(what, *names or (), tag=tag, since=since) as rows:
        if output is None:
            _print(columns, rows, as_json)
            return
        # Without the byte-order mark, Excel reads a CSV file in the system's legacy encoding.
        with (
            drafting(output.expanduser()) as draft,
            draft.open("w", encoding="utf-8" if as_json else "utf-8-sig", newline="") as file,
            redirect_stdout(file),
        ):
            _print(columns, rows, as_json)


def _print(columns: Sequence[str], rows: Iterable[Mapping[str, object]], as_json: bool) -> None:
    if as_json:
        for row in rows:
            say_json(row)
    else:
        write_csv(sys.stdout, columns, rows, numbers=("price",))
