"""Who may do what in a data folder, and in its database. A lock is freed when its holder dies."""

from __future__ import annotations

from contextlib import ExitStack
from itertools import count
from typing import Literal

from filelock import FileLock, Timeout

from watcher.errors import StoreError
from watcher.workspace import Workspace

# One `check` and one `run` at a time; of all commands, only the holder of `crawl` sends requests.
# With Redis each worker holds a numbered slot instead, and any such slot stands for `run` and `crawl`.
# Several data folders can share a PostgreSQL, so those two are claimed there as well.
Role = Literal["check", "run", "crawl"]
_SLOT = "worker-{}.lock"


def take(workspace: Workspace, role: Role, until_closed: ExitStack, wait: float = 0.0) -> bool:
    """Take a lock if it is free, or comes free within `wait` seconds."""
    with ExitStack() as stack:
        if not _take(workspace, f"{role}.lock", stack, wait):
            return False
        if role != "check" and (
            _has_workers(workspace) or not stack.enter_context(workspace.database.claim(role))
        ):
            return False
        until_closed.enter_context(stack.pop_all())
    return True


def take_place(workspace: Workspace, until_closed: ExitStack) -> int | None:
    """Take a worker's lowest free slot. None while a process without Redis crawls: it shares no hosts."""
    with ExitStack() as meanwhile:
        if not _take(workspace, "crawl.lock", meanwhile, wait=0.2):
            return None
        if not until_closed.enter_context(workspace.database.claim("crawl", shared=True)):
            return None
        # `_has_workers` takes each free slot for a moment.
        return next(n for n in count(1) if _take(workspace, _SLOT.format(n), until_closed, wait=0.02))


def take_named(workspace: Workspace, name: str, until_closed: ExitStack) -> bool:
    """Take a lock that all users of the database share, if it is free."""
    if path := workspace.database.path:
        return _take(workspace, str(path.with_name(f"{name}.lock").absolute()), until_closed)
    with ExitStack() as stack:
        if taken := stack.enter_context(workspace.database.claim(name)):
            until_closed.enter_context(stack.pop_all())
    return taken


def is_taken(workspace: Workspace, role: Role) -> bool:
    with ExitStack() as stack:
        return not take(workspace, role, stack)


def _has_workers(workspace: Workspace) -> bool:
    """Whether a member of a fleet is at work in this data folder."""
    with ExitStack() as stack:
        slots = workspace.folder.glob(_SLOT.format("*"))
        return not all(_take(workspace, slot.name, stack) for slot in slots)


def _take(workspace: Workspace, name: str, until_closed: ExitStack, wait: float = 0.0) -> bool:
    try:
        until_closed.enter_context(FileLock(workspace.folder / name, timeout=wait))
    except Timeout:
        return False
    except OSError as error:
        raise StoreError(
            f"The data folder {workspace.folder} cannot be written: {error.strerror}."
        ) from error
    return True
