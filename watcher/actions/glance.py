"""Reading the watches as quickly as can be: a whole workspace is opened only when there is more to do."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

from watcher.config.file import read_settings
from watcher.config.places import config_path, data_folder, remember_config
from watcher.config.settings import Settings
from watcher.config.sources import files_in_use, have_changed
from watcher.store.listing import all_files
from watcher.store.plain import Plain, embedded

T = TypeVar("T")


def glance(read: Callable[[Plain, Settings], T]) -> tuple[T, list[str]]:
    """What `read` gives, with the watches up to date from their files, and what is wrong in those."""
    folder = data_folder()
    config = config_path(folder)
    settings = read_settings(config)
    if not os.environ.get("WATCHER_DATABASE_URL"):
        # The workspace meets any fault again, and explains it.
        with suppress(sqlite3.Error, OSError), embedded(folder) as plain:
            known = all_files(plain) if plain else {}
            if plain and not have_changed(in_use := files_in_use(config, settings, known), known):
                remember_config(folder, config)
                return read(plain, settings), [problem for path in in_use for problem in known[path].problems]

    from watcher.actions.sync import sync
    from watcher.actions.workspace import Workspace

    with closing(Workspace.open()) as workspace:
        problems = sync(workspace)
        with workspace.database.read() as connection:
            return read(connection, workspace.settings), problems
