"""`watcher import`: switching from another monitor."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from watcher import api
from watcher.cli.options import AsJson
from watcher.cli.output import say, say_json
from watcher.words.plurals import count_of

if TYPE_CHECKING:
    from watcher.importers.importing import Imported

app = typer.Typer()


@app.command("import")
def import_watches(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="A job file of urlwatch or webchanges and its database, a backup or data folder of "
            "changedetection.io, or OPML.",
        ),
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would carry over.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take over another monitor's watches, with their rules and history."""
    from watcher.importers.importing import import_files

    lines = []
    with api.open() as opened:
        for line in import_files(opened.workspace, files, dry_run=dry_run):
            lines.append(line)
            if as_json:
                say_json(asdict(line))
            elif line.result != "note":
                say(_progress(line))
    if not as_json:
        _close(lines, dry_run)


def _progress(line: Imported) -> str:
    details = [count_of(line.versions, "version")] * bool(line.versions) + ["paused"] * line.paused
    return f"{line.result:8} {_one_line(line.watch or '')}" + (f" ({', '.join(details)})" if details else "")


def _close(lines: list[Imported], dry_run: bool) -> None:
    if incomplete := [line for line in lines if line.lost]:
        say("\nNot carried over:")
    for line in incomplete:
        say(f"  {_one_line(line.watch or line.source)}{' (skipped)' if line.result == 'skipped' else ''}")
        for loss in line.lost:
            say(f"    - {_one_line(loss)}")
    results = Counter(line.result for line in lines)
    stored = count_of(sum(line.versions for line in lines), "version")
    say(
        f"\n{'Would add' if dry_run else 'Added'} {count_of(results['added'], 'watch')} and {stored}; "
        f"{results['present']:,} already present, {results['skipped']:,} skipped."
    )
    if dry_run:
        say("Nothing was changed.")
    elif results["added"]:
        say("`watcher check` takes their first versions, and raises no alert for them.")


def _one_line(text: str) -> str:
    return " ".join(text.split())
