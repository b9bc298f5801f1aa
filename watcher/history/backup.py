"""Backing the database up, and restoring it."""

from __future__ import annotations

import os
import tempfile
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from watcher import locks
from watcher.config.places import data_folder
from watcher.config.settings import Settings
from watcher.errors import BusyError, StoreError, UsageError
from watcher.history.drafts import drafting
from watcher.store import hosts
from watcher.store.backups import damage_of, open_backup, write_backup
from watcher.store.copy import copy_database
from watcher.store.database import Database, locate
from watcher.store.watches import count_watches
from watcher.workspace import Workspace

_SQLITE_HEADER = b"SQLite format 3\0"


@dataclass(frozen=True, slots=True)
class Restored:
    rows: dict[str, int]  # of each table
    set_aside: Path | None  # where a damaged database was moved


def back_up(workspace: Workspace, target: Path) -> Path:
    """Write a backup, and return the file. In a folder, it is named by the time."""
    if target.is_dir():
        target /= time.strftime("watcher-%Y%m%dT%H%M%SZ.db", time.gmtime())
    with drafting(target) as draft:
        if target.exists():
            _refuse_to_overwrite(workspace.database, target)
        damaged = write_backup(workspace.database, draft)
        draft.chmod(0o600)
    if damaged:
        named = ", ".join(f"version {number} of {url}" for url, number in damaged[:5])
        raise StoreError(
            f"{target} was written, but {len(damaged):,} of the database's versions cannot be read: {named}. "
            "All else is whole. Keep an earlier backup for those."
        )
    return target


def restore(backup: Path, *, replace: bool) -> Restored:
    """Fill the database that the environment names. It need not exist, nor the configuration."""
    folder, url = data_folder(), os.environ.get("WATCHER_DATABASE_URL")
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".restore-", dir=folder)))
        except OSError as error:
            raise StoreError(f"The data folder {folder} cannot be written: {error.strerror}.") from error
        source = stack.enter_context(closing(open_backup(backup, scratch)))
        unopened = stack.enter_context(closing(Database(locate(url, folder))))
        if not locks.take(Workspace(folder, None, Settings(), unopened, {}), "crawl", stack):
            raise BusyError(f"watcher is at work in {folder}. Stop it, restore, and start it again.")
        set_aside = _set_aside_if_damaged(unopened.path)
        target = stack.enter_context(closing(Database.open(url, folder)))
        with target.read() as connection:
            if count_watches(connection) and not replace:
                raise UsageError(
                    f"{target.name} holds watches. With --replace, the backup takes their place."
                )
            restricted = hosts.restricted_hosts(connection, time.time())
        # Blocks and back-offs that are newer than the backup must outlast it.
        with source.write() as connection:
            for host in restricted:
                hosts.set_pause(
                    connection, host.name, host.paused_at, host.ready_at - host.paused_at, host.strikes
                )
                if host.blocked:
                    hosts.set_blocked(connection, host.name, True)
        return Restored(copy_database(source, target, replace=True), set_aside)


def _refuse_to_overwrite(database: Database, target: Path) -> None:
    if database.path and target.samefile(database.path):
        raise UsageError(f"{target} is the database itself. Name another file.")
    with target.open("rb") as file:
        if file.read(len(_SQLITE_HEADER)) not in (b"", _SQLITE_HEADER):
            raise UsageError(f"{target} exists and is no backup. Name another file.")


def _set_aside_if_damaged(path: Path | None) -> Path | None:
    if path is None or not path.exists() or not damage_of(path):
        return None
    aside = path.with_name(f"{path.name}.damaged-{int(time.time())}")
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{path}{ending}")).exists():
            part.rename(f"{aside}{ending}")
    return aside
