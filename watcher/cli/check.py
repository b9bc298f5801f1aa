"""`check` and `run`."""

from __future__ import annotations

import signal
import sys
from typing import Annotated

import typer

from watcher.api.checks import Checks
from watcher.check.outages import retrying
from watcher.cli.options import AsJson
from watcher.cli.output import say
from watcher.cli.results import JsonLines, NewsLines, results_display
from watcher.workspace import Workspace

app = typer.Typer()
NoNotify = Annotated[bool, typer.Option("--no-notify", help="Record history and send nothing, now or later.")]


@app.command()
def check(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[URL|FILE]...", help="Add these if they are new, and check them now."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Check pages that are not due too.")] = False,
    no_notify: NoNotify = False,
    as_json: AsJson = False,
) -> None:
    """Check the pages that are due and send one digest."""
    with Checks(Workspace.open()) as opened, results_display(as_json=as_json) as display:
        opened.check(
            *targets or (),
            everything=everything,
            notify=not no_notify,
            on_result=display.add,
            on_start=display.start,
        )


@app.command()
def run(no_notify: NoNotify = False, as_json: AsJson = False) -> None:
    """Check pages as they fall due, until stopped."""
    # Until the crawl takes the signal over, there is nothing to finish.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with Checks(retrying(Workspace.open)) as opened:
        if sys.stdout.isatty() and not as_json:
            say("Watching. Changes appear here; Ctrl-C stops.")
        opened.run(notify=not no_notify, on_result=(JsonLines() if as_json else NewsLines()).add)
