"""The files that watches come from."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Literal

from sqlalchemy import Connection, delete, insert, select

from watcher.store.schema import files

# A list is either in the configuration's `lists`, or was named in a command.
FileRole = Literal["config", "listed", "named"]


@dataclass(frozen=True, slots=True)
class WatchFile:
    path: str
    role: FileRole
    digest: str | None  # of the bytes last read; None when it could not be opened
    problems: tuple[str, ...] = ()


def all_files(connection: Connection) -> dict[str, WatchFile]:
    rows = connection.execute(select(files))
    return {row.path: WatchFile(row.path, row.role, row.digest, tuple(row.problems)) for row in rows}


def replace_files(connection: Connection, current: list[WatchFile]) -> None:
    connection.execute(delete(files))
    if current:
        connection.execute(insert(files), [asdict(file) for file in current])
