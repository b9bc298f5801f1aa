"""`block` and `unblock`."""

from __future__ import annotations

from typing import Annotated

import typer

from watcher import api
from watcher.cli.output import say

app = typer.Typer()
Hosts = Annotated[list[str], typer.Argument(metavar="HOST...", help="Names, or URLs on them.")]


@app.command()
def block(hosts: Hosts) -> None:
    """Send no more requests to a host."""
    with api.open() as opened:
        for name in opened.block(*hosts):
            say(f"Blocked {name}: no request goes there until `watcher unblock {name}`.")


@app.command()
def unblock(hosts: Hosts) -> None:
    """Allow requests to a blocked host again."""
    with api.open() as opened:
        for name in opened.block(*hosts, blocked=False):
            say(f"{name} is not blocked any more.")
