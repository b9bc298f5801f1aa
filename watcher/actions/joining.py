"""How a process gets the right to send requests: a file lock, or with Redis a place in the fleet."""

from __future__ import annotations

import math
import os
import socket
import uuid
from contextlib import ExitStack
from typing import TYPE_CHECKING

from xxhash import xxh3_64_hexdigest

from watcher.actions import locks
from watcher.actions.deliver import missed_config
from watcher.actions.run import Run
from watcher.actions.workspace import Workspace
from watcher.errors import UsageError
from watcher.store.facts import get_fact, set_fact

if TYPE_CHECKING:
    from watcher.frontier.shared.member import Worker

_DATABASE_ID = "database id"


def may_crawl(run: Run, until_closed: ExitStack) -> bool:
    """Try once. A single run leaves its pages to `watcher run` for as long as one is at work."""
    workspace = run.workspace
    if workspace.redis is None:
        return locks.take(workspace, "crawl", until_closed)
    from watcher.frontier.shared.frontier import SharedFrontier
    from watcher.frontier.shared.view import look_at_fleet

    if not run.forever:
        fleet = look_at_fleet(workspace.redis)
        if any(worker.forever for worker in fleet.workers) and fleet.database == database_id(workspace):
            return False
    with ExitStack() as stack:
        if (slot := locks.take_slot(workspace, stack)) is None:
            return False
        lease = workspace.settings.lease
        frontier = SharedFrontier(workspace.redis, _worker(run, slot), lease, run.patience)
        frontier.beat()
        stack.enter_context(frontier.beating())
        until_closed.enter_context(stack.pop_all())
    run.frontier = run.shared = frontier
    workspace.database.stalled_seconds = lease
    return True


def folder_name(workspace: Workspace) -> str:
    """Tells this data folder from those on this machine and on others."""
    return f"{socket.gethostname()}-{xxh3_64_hexdigest(os.fsencode(workspace.folder))[:4]}"


def database_id(workspace: Workspace) -> str:
    with workspace.database.read() as connection:
        found, kind = get_fact(connection, _DATABASE_ID), connection.dialect.name
    if found is None:
        with workspace.database.write() as connection:
            found = get_fact(connection, _DATABASE_ID) or uuid.uuid4().hex
            set_fact(connection, _DATABASE_ID, found)
    return f"{kind} {found}"  # `db copy` carries the fact over


def _worker(run: Run, slot: int) -> Worker:
    """A worker that is started again has the same id, and so the same hosts."""
    from watcher.frontier.shared.member import Worker

    workspace = run.workspace
    place = f"{folder_name(workspace)}-{slot}"
    named = os.environ.get("WATCHER_WORKER_ID", "").strip()
    if not named.isprintable():
        raise UsageError("WATCHER_WORKER_ID must be printable text.")
    weight, machine = _weight(workspace), socket.gethostname()
    sends = run.notify and not missed_config(workspace)
    return Worker(named or place, weight, place, machine, database_id(workspace), run.forever, sends)


def _weight(workspace: Workspace) -> float:
    text = os.environ.get("WATCHER_WORKER_WEIGHT", "").strip()
    try:
        weight = float(text or workspace.settings.concurrency)
    except ValueError:
        weight = 0.0
    if not 0 < weight < math.inf:
        raise UsageError(f"WATCHER_WORKER_WEIGHT must be a number above 0, such as 16 or 0.5, not {text!r}.")
    return weight
