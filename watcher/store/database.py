"""Connections, transactions and locks, on SQLite or PostgreSQL."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from watcher.errors import StoreError, UsageError
from watcher.store import migrate

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

FILE_NAME = "watcher.db"
_LOCK_WAIT_SECONDS = 30
_DAMAGED = "It was left as it is; restore it from a backup, or move it away to start afresh."
_ADVICE = {
    "SQLITE_NOTADB": _DAMAGED,
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_FULL": "Free some disk space; nothing that was stored is lost.",
    "SQLITE_IOERR": "Check that the disk has space and works; nothing that was stored is lost.",
    "SQLITE_BUSY": "Another program holds it; close that program and try again.",
    "SQLITE_READONLY": "Make it and its folder writable.",
    "SQLITE_CANTOPEN": "Check that its folder exists and is writable.",
}


class Database:
    """Every function in this package takes a connection from `read` or `write`."""

    def __init__(self, url: URL) -> None:
        self.path = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.name = str(self.path or url.set(query={}).render_as_string(hide_password=True))
        self.engine = _sqlite_engine(url) if self.path else _postgresql_engine(url)

    @classmethod
    def open(cls, url: str | None, folder: Path) -> Database:
        """Open the database at `url`, or else the one in `folder`, and migrate it."""
        database = cls(_parse(url) if url else URL.create("sqlite", database=str(folder / FILE_NAME)))
        try:
            database._migrate()
        except BaseException:
            database.close()
            raise
        return database

    def _migrate(self) -> None:
        with self.read() as connection:
            if not migrate.pending(connection, self.name):
                return
        with self.exclusive("setup"):
            if self.path:
                # This fails at once, whatever the timeout, if two processes try it together.
                with self.read() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            with self.write() as connection:
                migrate.upgrade(connection, self.name)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            raise self._explain(error.orig if isinstance(error, DBAPIError) else error) from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction."""
        with self.read() as connection, connection.begin():
            if self.path:
                # A transaction that starts by reading cannot wait for the write lock later.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def exclusive(self, task: str) -> Iterator[None]:
        """Wait until no other user of this database is at `task`. A dead one's lock falls away."""
        if self.path:
            from filelock import FileLock

            with FileLock(self.path.with_name(f"{task}.lock")):
                yield
        else:
            with self.write() as connection:
                connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(task.encode()))))
                yield

    def close(self) -> None:
        self.engine.dispose()

    def _explain(self, cause: BaseException | None) -> StoreError:
        code = "_".join(getattr(cause, "sqlite_errorname", "").split("_")[:2])
        said = str(cause).strip().split("\n")[0]
        return StoreError(f"The database {self.name} cannot be used: {said}. {_ADVICE.get(code, '')}".strip())


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    if connection.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def put(connection: Connection, table: Table, **values: Any) -> None:
    """Insert a row, or set these columns in the one that has its primary key."""
    statement = upsert(connection, table)
    changes = {name: statement.excluded[name] for name in values if not table.c[name].primary_key}
    keys = list(table.primary_key)
    connection.execute(statement.on_conflict_do_update(index_elements=keys, set_=changes), values)


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url and url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise UsageError(
        "WATCHER_DATABASE_URL must look like postgresql://user@host/name or sqlite:////a/file.db"
    )


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": _LOCK_WAIT_SECONDS, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA synchronous=NORMAL")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    try:
        return create_engine(url, connect_args={"connect_timeout": 10})
    except ImportError as error:
        raise UsageError(
            'PostgreSQL needs an extra: run pip install ".[postgres]" in the checkout.'
        ) from error
