"""Arguments that many commands share, and the way to the data folder."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

import typer

from watcher.cli.output import warn
from watcher.watches.sync import sync
from watcher.workspace import Workspace

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
WatchName = Annotated[
    str, typer.Argument(metavar="WATCH", help="A watch's name, URL or number, or the URL of a site's page.")
]
Tag = Annotated[str | None, typer.Option("--tag", help="Only the watches with this tag.")]


@contextmanager
def workspace() -> Iterator[Workspace]:
    """The data folder, with its watches brought up to date from their files."""
    with closing(Workspace.open()) as opened:
        for problem in sync(opened):
            warn(problem)
        yield opened
