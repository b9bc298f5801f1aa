"""`status`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from typing import Annotated

import typer

from watcher.api.checks import Checks
from watcher.check.rates import rate_in_words
from watcher.check.status import SiteStatus, Status, site_statuses, works_here
from watcher.cli.options import AsJson
from watcher.cli.output import local_time, say, say_json, warn
from watcher.errors import UsageError
from watcher.words.plurals import count_of
from watcher.workspace import Workspace

app = typer.Typer()


@app.command()
def status(
    as_json: AsJson = False,
    metrics: Annotated[bool, typer.Option("--metrics", help="Print it in Prometheus's format.")] = False,
    here: Annotated[
        bool, typer.Option("--here", help="Ask only whether a `watcher run` is alive on this machine.")
    ] = False,
) -> None:
    """Show the state of things; exits 1 when unhealthy."""
    if metrics and (as_json or here):
        raise UsageError("--metrics cannot be combined with --json or --here.")
    if here:
        raise typer.Exit(0 if _works_here(as_json) else 1)
    with Checks.synced(Workspace.open()) as watcher:
        opened = watcher.workspace
        found, sites = watcher.status(), [] if metrics else site_statuses(opened)
    if metrics:
        from watcher.check.metrics import metrics_of

        say(metrics_of(found).decode().rstrip("\n"))
    elif as_json:
        places = {"data": str(opened.folder), "config": opened.config and str(opened.config)}
        more = {"database": opened.database.name, "sites": [site.as_json() for site in sites]}
        say_json(found.as_json() | places | more)
    else:
        for label, text in (*_facts(opened, found), *_workers(found), *map(_site, sites)):
            say(f"{label:<15}{text}")
    for problem in found.problems:
        warn(problem)
    raise typer.Exit(1 if found.problems else 0)


def _works_here(as_json: bool) -> bool:
    with closing(Workspace.open()) as opened:
        alive = works_here(opened)
    if as_json:
        say_json({"healthy": alive})
    else:
        say(f"{'A' if alive else 'No'} worker is alive on this machine.")
    return alive


def _workers(found: Status) -> Iterator[tuple[str, str]]:
    if found.fleet is None:
        return
    yield "Queued", count_of(found.fleet.queued, "page")
    for worker in found.fleet.workers:
        role = "; leads" if worker.leads else "" if worker.forever else "; a single run"
        work = f"{count_of(worker.hosts, 'host')} with work, {worker.checked:,} checked"
        yield "Worker", f"{worker.id}: {worker.share:.0%} of hosts (weight {worker.weight:g}); {work}{role}"


def _site(site: SiteStatus) -> tuple[str, str]:
    rate = f"; changes {words}" if (words := rate_in_words(site.changes_a_day)) else ""
    return "Site", f"{site.watch}: {site.coverage}{rate}; next check {local_time(site.next_check) or 'none'}"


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
        ("Due", f"{count_of(totals.due, 'page')}, {totals.overdue:,} overdue"),
        ("Last check", local_time(totals.last_check) or "never"),
        ("Next check", local_time(totals.next_check) or "none"),
        ("History", f"{count_of(totals.versions, 'version')}, {count_of(totals.events, 'event')}"),
        ("Undelivered", count_of(found.undelivered, "event")),
        *(
            ("Blocked", host.name)
            if host.blocked
            else ("Resting", f"{host.name} until {local_time(host.ready_at)}")
            for host in found.hosts
        ),
    ]
