"""`status`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import typer

from watcher.cli.options import AsJson, workspace
from watcher.cli.output import counted, local_time, say, say_json, warn
from watcher.model.events import iso_time

if TYPE_CHECKING:
    from watcher.actions.status import Status
    from watcher.actions.workspace import Workspace

app = typer.Typer()


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show the state of things; exits 1 when unhealthy."""
    from watcher.actions.status import status as look

    with workspace() as opened:
        found = look(opened)
    if as_json:
        say_json(_line(opened, found))
    else:
        for label, text in _facts(opened, found):
            say(f"{label:<15}{text}")
    for problem in found.problems:
        warn(problem)
    raise typer.Exit(1 if found.problems else 0)


def _line(opened: Workspace, found: Status) -> dict[str, Any]:
    totals = found.totals
    return {
        "healthy": not found.problems,
        "problems": found.problems,
        "data": str(opened.folder),
        "config": opened.config and str(opened.config),
        "database": opened.database.name,
        "running": found.running,
        "watches": found.watches,
        "pages": {result or "unchecked": count for result, count in totals.results.items()},
        "overdue": totals.overdue,
        "last_check": totals.last_check and iso_time(totals.last_check),
        "next_check": totals.next_check and iso_time(totals.next_check),
        "versions": totals.versions,
        "events": totals.events,
        "undelivered": found.undelivered,
        "blocked_hosts": [host.name for host in found.hosts if host.blocked],
        "resting_hosts": {host.name: iso_time(host.ready_at) for host in found.hosts if not host.blocked},
    }


def _facts(opened: Workspace, found: Status) -> list[tuple[str, str]]:
    totals = found.totals
    states = {"left": "paused for leaving their file"}
    return [
        ("Data folder", str(opened.folder)),
        ("Configuration", str(opened.config or "none")),
        ("Database", opened.database.name),
        ("watcher run", "at work" if found.running else "not running"),
        (
            "Watches",
            ", ".join(f"{n:,} {states.get(state, state)}" for state, n in found.watches.items()) or "none",
        ),
        (
            "Pages",
            ", ".join(f"{n:,} {result or 'unchecked'}" for result, n in totals.results.items()) or "none",
        ),
        ("Last check", local_time(totals.last_check) or "never"),
        ("Next check", local_time(totals.next_check) or "none"),
        ("History", f"{counted(totals.versions, 'version')}, {counted(totals.events, 'event')}"),
        ("Undelivered", counted(found.undelivered, "event")),
        *(
            ("Blocked", host.name)
            if host.blocked
            else ("Resting", f"{host.name} until {local_time(host.ready_at)}")
            for host in found.hosts
        ),
    ]
