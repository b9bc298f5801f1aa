"""`check` and `run`."""

from __future__ import annotations

import signal
import sys
from contextlib import closing
from typing import Annotated

import typer

from watcher.cli.options import AsJson
from watcher.cli.output import say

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
    from watcher.actions.checking import checking
    from watcher.actions.workspace import Workspace
    from watcher.cli.results import results_display
    from watcher.crawl import crawl

    with (
        closing(Workspace.open()) as workspace,
        results_display(as_json=as_json) as display,
        checking(
            workspace, targets or (), everything=everything, notify=not no_notify, on_line=display.add
        ) as run,
    ):
        display.remaining = run.frontier.__len__
        crawl(run)


@app.command()
def run(no_notify: NoNotify = False, as_json: AsJson = False) -> None:
    """Check pages as they fall due, until stopped."""
    from watcher.actions.checking import running
    from watcher.actions.outages import patiently
    from watcher.actions.workspace import Workspace
    from watcher.cli.results import JsonLines, NewsLines
    from watcher.crawl import crawl

    # Until Scrapy takes the signal over, there is nothing to finish.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with closing(patiently(Workspace.open)) as workspace, running(workspace, notify=not no_notify) as ongoing:
        if sys.stdout.isatty() and not as_json:
            say("Watching. Changes appear here; Ctrl-C stops.")
        ongoing.on_line = (JsonLines() if as_json else NewsLines()).add
        crawl(ongoing)
