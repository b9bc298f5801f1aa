"""Reading the embedded database without SQLAlchemy, whose import alone takes longer than `list` may."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Protocol

from watcher.store import migrations

FILE_NAME = "watcher.db"


class Plain(Protocol):
    """What SQLAlchemy's connections do too, so that one statement serves both."""

    def exec_driver_sql(self, statement: str) -> Iterable[Any]: ...


class _Embedded:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def exec_driver_sql(self, statement: str) -> Iterable[Any]:
        return self._connection.execute(statement)


@contextmanager
def embedded(folder: Path) -> Iterator[Plain | None]:
    """None where the database must first be made, migrated or refused."""
    with ExitStack() as stack:
        try:
            uri = f"{(folder / FILE_NAME).as_uri()}?mode=rw"
            connection = stack.enter_context(closing(sqlite3.connect(uri, uri=True)))
            applied = sorted(name for (name,) in connection.execute("SELECT name FROM migrations"))
        except sqlite3.Error:
            applied = []
        yield _Embedded(connection) if applied == migrations.names() else None


def from_json(value: Any) -> Any:
    """SQLite gives a JSON column as text, and PostgreSQL as its value."""
    return json.loads(value) if isinstance(value, str) else value
