"""`block` and `unblock`."""

from __future__ import annotations

import time
from typing import Annotated

import typer

from watcher.cli.options import workspace
from watcher.cli.output import say
from watcher.store.hosts import set_blocked
from watcher.store.pages import make_blocked_due
from watcher.urls import host_of, parse_address

app = typer.Typer()
Hosts = Annotated[list[str], typer.Argument(metavar="HOST...", help="Names, or URLs on them.")]


@app.command()
def block(hosts: Hosts) -> None:
    """Send no more requests to a host."""
    for name in _set_blocked(hosts, True):
        say(f"Blocked {name}: no request goes there until `watcher unblock {name}`.")


@app.command()
def unblock(hosts: Hosts) -> None:
    """Allow requests to a blocked host again."""
    for name in _set_blocked(hosts, False):
        say(f"{name} is not blocked any more.")


def _set_blocked(hosts: list[str], blocked: bool) -> list[str]:
    names = [host_of(parse_address(host if "://" in host else f"https://{host}")) for host in hosts]
    with workspace() as opened, opened.database.write() as connection:
        for name in names:
            set_blocked(connection, name, blocked)
            if not blocked:
                make_blocked_due(connection, name, time.time())
    return names
