"""Copying the history to another database."""

from __future__ import annotations

import os
from contextlib import closing

from watcher.config.places import data_folder
from watcher.errors import UsageError
from watcher.store.copy import copy_database
from watcher.store.database import Database, locate


def move(source: str | None, target: str | None) -> tuple[Database, Database, dict[str, int]]:
    """Copy and verify. Returns both databases, closed, and the rows of each table."""
    old, new = _open_ends(source, target)
    with closing(old), closing(new):
        return old, new, copy_database(old, new)


def _open_ends(source: str | None, target: str | None) -> tuple[Database, Database]:
    """The database in use is the source, unless it is the target: then the data folder's file is.

    With only a source named, the target is the database in use, or that file if the two are the same.
    """
    folder, in_use = data_folder(), os.environ.get("WATCHER_DATABASE_URL") or None
    if not (source or target or in_use):
        raise UsageError("Name the database to copy to: watcher db copy postgresql://user@host/name")
    target = target or (None if in_use == source else in_use)
    source = source or (None if in_use == target else in_use)
    origin, destination = Database(locate(source, folder)), Database(locate(target, folder))
    if origin.path and not origin.path.is_file():
        raise UsageError(f"There is no database at {origin.path}. Name the source with --from or --data.")
    if not target:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if destination.path and not destination.path.parent.is_dir():
        raise UsageError(f"The folder {destination.path.parent} does not exist.")
    return Database.open(source, folder), Database.open(target, folder)
