"""Who may do what in a data folder. The system frees a lock when its holder dies."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Literal

from filelock import FileLock, Timeout

from watcher.actions.workspace import Workspace
from watcher.errors import StoreError

# One `check` and one `run` at a time; of all commands, only the holder of `crawl` sends requests.
Role = Literal["check", "run", "crawl"]


def take(workspace: Workspace, role: Role, until_closed: ExitStack, wait: float = 0.0) -> bool:
    """Take a lock if it is free, or comes free within `wait` seconds."""
    try:
        until_closed.enter_context(FileLock(workspace.folder / f"{role}.lock", timeout=wait))
    except Timeout:
        return False
    except OSError as error:
        raise StoreError(
            f"The data folder {workspace.folder} cannot be written: {error.strerror}."
        ) from error
    return True


def is_taken(workspace: Workspace, role: Role) -> bool:
    with ExitStack() as stack:
        return not take(workspace, role, stack)
