"""Backups. Each is one SQLite file, whichever database it was taken from."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, delete

from watcher.errors import StoreError, UsageError
from watcher.store.copy import copy_database
from watcher.store.database import Database, open_read_only
from watcher.store.migrate import applied
from watcher.store.schema import jobs, logins
from watcher.store.versions import damaged_versions


def write_backup(source: Database, path: Path) -> list[tuple[str, int]]:
    """Copy one moment of a database, and hold up no writer. Returns its damaged versions."""
    if source.path:
        with source.read() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(path),))
    with closing(_open(path)) as backup:
        if not source.path:
            copy_database(source, backup)
        with backup.write() as connection:
            for passing in (jobs, logins):
                connection.execute(delete(passing))
        with backup.read() as connection:
            damaged = list(damaged_versions(connection))
            connection.exec_driver_sql("PRAGMA journal_mode=DELETE")  # so that it is a single file
    if problem := damage_of(path):
        raise StoreError(f"The copy of {source.name} is damaged ({problem}), so no backup was written.")
    return damaged


def open_backup(path: Path, scratch: Path) -> Database:
    """Open a copy in the folder `scratch`, since an older backup has to be migrated."""
    if not path.is_file():
        raise UsageError(f"There is no backup at {path}.")
    copy = scratch / "backup.db"
    try:
        with closing(open_read_only(path)) as source, closing(sqlite3.connect(copy)) as target:
            source.execute(f"SELECT name FROM {applied.name}").fetchall()
            source.backup(target)
    except sqlite3.Error as error:
        raise UsageError(
            f"{path} is not a whole backup of watcher ({error}). Nothing was changed."
        ) from error
    if problem := damage_of(copy):
        raise UsageError(f"{path} is damaged ({problem}). Nothing was changed.")
    try:
        return _open(copy)
    except StoreError as error:
        raise StoreError(str(error).replace(str(copy), str(path))) from error


def damage_of(path: Path) -> str | None:
    try:
        with closing(open_read_only(path)) as connection:
            verdict: str = connection.execute("PRAGMA quick_check(1)").fetchone()[0]
    except sqlite3.OperationalError as error:  # locked or unreadable, which says nothing of its contents
        raise StoreError(f"{path} cannot be read: {error}.") from error
    except sqlite3.DatabaseError as error:
        return str(error)
    return None if verdict == "ok" else verdict.splitlines()[-1]


def _open(path: Path) -> Database:
    return Database.open(URL.create("sqlite", database=str(path)).render_as_string(), path.parent)
