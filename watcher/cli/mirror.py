"""`mirror`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from watcher import api
from watcher.cli.options import AsJson, WatchName
from watcher.cli.output import say, say_json

app = typer.Typer()


@app.command()
def mirror(
    watch: WatchName,
    folder: Annotated[Path, typer.Argument(help="It is made if it is missing.")],
    as_json: AsJson = False,
) -> None:
    """Keep a Markdown file of each page's main content in a folder."""
    with api.open() as opened:
        counts = asdict(opened.mirror(watch, folder))
    if as_json:
        say_json(counts)
    else:
        done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        say(f"{folder}: {done or 'no page is left'}.")
