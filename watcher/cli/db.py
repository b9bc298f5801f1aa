"""`db copy`."""

from __future__ import annotations

from typing import Annotated

import typer

from watcher.cli.options import AsJson
from watcher.cli.output import say, say_json
from watcher.history.moving import move
from watcher.words.plurals import count_of

app = typer.Typer()
db = typer.Typer(no_args_is_help=True, help="Move the history to another database.")
app.add_typer(db, name="db")


@db.command()
def copy(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="[URL]",
            help="An empty database: postgresql://user@host/name or sqlite:////a/file.db. "
            "Without it, the data folder's SQLite file is copied to WATCHER_DATABASE_URL, "
            "or the other way with --from.",
        ),
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="URL", help="Copy this database, not the one in use.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Copy every watch, version and event, and verify the copy. The source stays as it is."""
    old, new, rows = move(source, target)
    if as_json:
        say_json({"from": old.name, "to": new.name, "rows": rows})
        return
    kinds = (("watches", "watch"), ("pages", "page"), ("versions", "version"), ("events", "event"))
    say(f"Copied and verified {', '.join(count_of(rows[table], noun) for table, noun in kinds)}.")
    url = f"sqlite:///{new.path.absolute()}" if new.path else new.name
    say(f"To use the copy, set WATCHER_DATABASE_URL to {url}; {old.name} is as it was.")
