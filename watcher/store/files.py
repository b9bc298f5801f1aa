"""The files that watches come from."""

from __future__ import annotations

from dataclasses import asdict

from sqlalchemy import Connection, delete, insert

from watcher.config.sources import WatchFile
from watcher.store.schema import files


def replace_files(connection: Connection, current: list[WatchFile]) -> None:
    connection.execute(delete(files))
    if current:
        connection.execute(insert(files), [asdict(file) for file in current])
