"""Erasing watches with all that is stored of them."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path

from watcher.errors import UsageError
from watcher.frontier.connection import explained
from watcher.frontier.seen.open import erase_seen
from watcher.history.indexing import index_lock
from watcher.model.watch import StoredWatch
from watcher.store.erasing import erase_watch
from watcher.store.files import all_files
from watcher.store.scrubbing import scrub
from watcher.store.watches import all_watches
from watcher.watches import manage
from watcher.watches.sync import forget_list
from watcher.workspace import Workspace


def purge(workspace: Workspace, watches: Sequence[StoredWatch]) -> None:
    """Erase the watches, all or none. One that its file would bring back is refused."""
    redis = workspace.redis
    with index_lock(workspace), workspace.database.write() as connection:
        for stored in watches:
            manage.remove(connection, stored)
        for stored in watches:
            # Before the commit: without the watch's row, nothing would lead to its filter again.
            with explained(redis):
                erase_seen(stored.id, workspace.folder, redis)
            erase_watch(connection, stored.id, time.time())
    scrub(workspace.database)


def unfollow(workspace: Workspace, path: Path) -> list[StoredWatch]:
    """Stop following a list, if that is not done yet. Returns the watches that only it had."""
    with workspace.database.read() as connection:
        followed = str(path) in all_files(connection)
    if followed:
        forget_list(workspace, path)
    with workspace.database.read() as connection:
        orphans = [stored for stored in all_watches(connection) if stored.origin == str(path)]
    if not followed and not orphans:
        raise UsageError(f"No watch comes from {path}.")
    return orphans
