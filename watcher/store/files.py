"""The files that watches come from."""

from __future__ import annotations

from dataclasses import asdict

from sqlalchemy import Connection, delete, insert, select

from watcher.config.sources import WatchFile
from watcher.store.schema import files


def replace_files(connection: Connection, current: list[WatchFile]) -> None:
    connection.execute(delete(files))
    if current:
        connection.execute(insert(files), [asdict(file) for file in current])


def all_files(connection: Connection) -> dict[str, WatchFile]:
    rows = connection.execute(select(files))
    return {path: WatchFile(path, role, digest, tuple(problems)) for path, role, digest, problems in rows}
