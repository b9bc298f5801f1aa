"""`prune`, `backup` and `restore`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from watcher import api
from watcher.cli.options import AsJson, Tag, WatchNames
from watcher.cli.output import say, say_json
from watcher.history import backup as backups
from watcher.words.plurals import count_of
from watcher.workspace import Workspace

app = typer.Typer()


@app.command()
def prune(
    names: WatchNames = None,
    tag: Tag = None,
    keep_days: Annotated[
        int | None, typer.Option(min=1, max=10**6, help="Keep what pages showed in this many days.")
    ] = None,
    keep_versions: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Keep this many versions of each page.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only count the versions that would go.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Erase old versions for good, as the flags or else the watches' retention say."""
    with api.open() as opened:
        pruned = opened.prune(
            *names or (), tag=tag, keep_days=keep_days, keep_versions=keep_versions, dry_run=dry_run
        )
    if as_json:
        say_json({"versions": pruned.versions} if dry_run else asdict(pruned))
    elif not pruned.watches:
        say("Every version is kept. Give --keep-days or --keep-versions, or set keep_days or keep_versions.")
    elif dry_run:
        say(f"Would erase {count_of(pruned.versions, 'version')}.")
    else:
        erased = f"{count_of(pruned.versions, 'version')}, {count_of(pruned.events, 'event')}"
        say(f"Erased {erased} and {count_of(pruned.observations, 'price')}.")


@app.command()
def backup(
    target: Annotated[
        Path, typer.Argument(metavar="FILE|FOLDER", help="In a folder, the file is named by the time.")
    ],
    as_json: AsJson = False,
) -> None:
    """Copy every watch, version and event into one file. Checks go on meanwhile."""
    with api.Watcher(Workspace.open()) as opened:
        file = opened.backup(target)
    size = file.stat().st_size
    if as_json:
        say_json({"file": str(file), "bytes": size})
    else:
        say(f"Wrote and verified {file} ({size / 1e6:,.1f} MB).")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `watcher backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard what the database holds now.")] = False,
) -> None:
    """Fill the database from a backup."""
    restored = backups.restore(file.expanduser(), replace=replace)
    if restored.set_aside:
        say(f"The database was damaged, and is now at {restored.set_aside}.")
    watches, versions = restored.rows["watches"], restored.rows["versions"]
    say(f"Restored {count_of(watches, 'watch')} and {count_of(versions, 'version')}.")
