"""How a process gets the right to send requests: a file lock, or with Redis a place in the fleet."""

from __future__ import annotations

import math
import os
import socket
import uuid
from contextlib import ExitStack

from xxhash import xxh3_64_hexdigest

from watcher import locks
from watcher.errors import UsageError
from watcher.frontier.local import LocalFrontier
from watcher.frontier.protocol import Frontier
from watcher.frontier.shared.frontier import SharedFrontier
from watcher.frontier.shared.member import Worker
from watcher.frontier.shared.view import look_at_fleet
from watcher.notify.deliver import missed_config
from watcher.store.facts import get_fact, set_fact
from watcher.workspace import Workspace

_DATABASE_ID = "database id"


def join(workspace: Workspace, until_closed: ExitStack, *, forever: bool, notify: bool) -> Frontier | None:
    """Try once for the right to send requests. A single run leaves that to a live `watcher run`."""
    if workspace.redis is None:
        return LocalFrontier(workspace.longest_wait) if locks.take(workspace, "crawl", until_closed) else None
    if not forever:
        fleet = look_at_fleet(workspace.redis)
        if any(worker.forever for worker in fleet.workers) and fleet.database == database_id(workspace):
            return None
    with ExitStack() as stack:
        if (number := locks.take_place(workspace, stack)) is None:
            return None
        place, sends = f"{folder_name(workspace)}-{number}", notify and not missed_config(workspace)
        worker = Worker(
            _named_id() or place,
            _weight(workspace),
            place,
            socket.gethostname(),
            database_id(workspace),
            forever,
            sends,
        )
        frontier = enter_fleet(workspace, worker, stack)
        until_closed.enter_context(stack.pop_all())
    return frontier


def enter_fleet(workspace: Workspace, worker: Worker, until_closed: ExitStack) -> Frontier:
    """Join the shared frontier. A worker that is started again has the same id, and so the same hosts."""
    assert workspace.redis
    frontier = SharedFrontier(workspace.redis, worker, workspace.settings.lease, workspace.longest_wait)
    frontier.beat()
    until_closed.enter_context(frontier.beating())
    workspace.database.stalled_seconds = workspace.settings.lease
    return frontier


def folder_name(workspace: Workspace) -> str:
    """A name that tells this data folder from others, on this machine or another."""
    return f"{socket.gethostname()}-{xxh3_64_hexdigest(os.fsencode(workspace.folder))[:4]}"


def database_id(workspace: Workspace) -> str:
    with workspace.database.read() as connection:
        found, kind = get_fact(connection, _DATABASE_ID), connection.dialect.name
    if found is None:
        with workspace.database.write() as connection:
            found = get_fact(connection, _DATABASE_ID) or uuid.uuid4().hex
            set_fact(connection, _DATABASE_ID, found)
    return f"{kind} {found}"  # `db copy` carries the fact over


def _named_id() -> str:
    named = os.environ.get("WATCHER_WORKER_ID", "").strip()
    if not named.isprintable():
        raise UsageError("WATCHER_WORKER_ID must be printable text.")
    return named


def _weight(workspace: Workspace) -> float:
    text = os.environ.get("WATCHER_WORKER_WEIGHT", "").strip()
    try:
        weight = float(text or workspace.settings.concurrency)
    except ValueError:
        weight = 0.0
    if not 0 < weight < math.inf:
        raise UsageError(f"WATCHER_WORKER_WEIGHT must be a number above 0, such as 16 or 0.5, not {text!r}.")
    return weight
