"""Connections, transactions and locks, on SQLite or PostgreSQL."""

from __future__ import annotations

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Executable, Table, create_engine, event, make_url
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, DisconnectionError, OperationalError

from watcher.errors import AwayError, StoreError, UsageError
from watcher.store import migrate

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

FILE_NAME = "watcher.db"
_LOCK_WAIT_SECONDS = 30
_STALLED_SECONDS = 600.0
_BULK = 4  # a transaction on everything may have much to work out between its statements
_IDLE_SECONDS = 5.0
_ALL, _PART, _TASK = 1, 2, 3  # kinds of advisory lock
_PROBES = "idle = 10", "interval = 5", "count = 4"
_LIMIT_PASSED = "54"  # an SQLSTATE class that psycopg counts as operational, though no wait cures it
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


@dataclass(eq=False, slots=True)
class _Claim:
    task: str
    shared: bool
    connection: Connection | None = None  # whose open transaction holds the lock

    def is_held(self) -> bool:
        with suppress(DBAPIError):
            return self.connection is not None and bool(self.connection.exec_driver_sql("SELECT 1").scalar())
        return False

    def give_up(self) -> None:
        connection, self.connection = self.connection, None
        if connection:
            with suppress(DBAPIError), connection:
                connection.rollback()


class Database:
    """Every function in this package takes a connection from `read` or `write`."""

    def __init__(self, url: URL) -> None:
        self.path = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.name = str(
            self.path or url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
        )
        self.url = url.render_as_string(hide_password=False)
        self._claims: list[_Claim] = []
        self.engine = _sqlite_engine(url) if self.path else _postgresql_engine(url)
        # PostgreSQL ends a transaction of ours that stands still for this long, as in a paused process.
        self.stalled_seconds = _STALLED_SECONDS / _BULK

    @classmethod
    def open(cls, url: str | None, folder: Path) -> Database:
        """Open the database at `url`, or else the one in `folder`, and migrate it."""
        database = cls(locate(url, folder))
        try:
            if not url:
                database._create_or_refuse(folder / FILE_NAME)
            database._migrate()
        except BaseException:
            database.close()
            raise
        return database

    def _create_or_refuse(self, path: Path) -> None:
        """SQLite takes a file that was emptied for a new one. Ours is empty only under this lock."""
        if path.exists() and path.stat().st_size:
            return
        with self.exclusive("setup"):
            if not path.exists():
                with self.read() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            elif not path.stat().st_size:
                raise StoreError(f"The database {self.name} cannot be used: the file is empty. {_DAMAGED}")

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
        """Each statement sees what is committed at its start."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            raise self._explain(error) from error

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """All statements see one moment, and hold up no writer. Results can be streamed."""
        with self.read() as connection:
            if self.path:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
            yield connection

    @contextmanager
    def write(self, only: str | None = None) -> Iterator[Connection]:
        """One transaction, with no other writer beside it, so that what it reads stays true.

        `only` names the one thing that it touches. On PostgreSQL, writers of other things go on meanwhile.
        """
        with self.read() as connection, connection.begin():
            if self.path:
                # A transaction that starts by reading cannot wait for the write lock later.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif only is None:
                _begin(connection, _BULK * self.stalled_seconds, _lock(_ALL))
            else:
                _begin(connection, self.stalled_seconds, _lock(_ALL, shared=True), _lock(_PART, only))
            yield connection

    @contextmanager
    def exclusive(self, task: str) -> Iterator[None]:
        """Wait until no other user of this database is at `task`. A dead one's lock falls away."""
        if self.path:
            with FileLock(self.path.with_name(f"{task}.lock")):
                yield
        else:
            with self.read() as connection:
                _begin(connection, _STALLED_SECONDS, _lock(_TASK, task))
                yield

    @contextmanager
    def claim(self, task: str, *, shared: bool = False) -> Iterator[bool]:
        """Whether `task` was free among all machines. It is held until the end, or PostgreSQL's restart."""
        if self.path:
            yield True
            return
        claim = _Claim(task, shared)
        try:
            if is_free := self._take(claim):
                self._claims.append(claim)
            yield is_free
        finally:
            self._claims = [other for other in self._claims if other is not claim]
            claim.give_up()

    def renew_claims(self) -> None:
        """Take again what a restart has freed. Raises AwayError while another process has it."""
        for claim in self._claims:
            if not (claim.is_held() or self._take(claim)):
                raise AwayError(f"Another watcher took over {self.name} when that was restarted.")

    def _take(self, claim: _Claim) -> bool:
        claim.give_up()
        try:
            connection = claim.connection = self.engine.connect()
            # The server gives up a holder whose machine has vanished after half a minute, not two hours.
            _begin(connection, 0, *(f"SET LOCAL tcp_keepalives_{probe}" for probe in _PROBES))
            if connection.exec_driver_sql(_lock(_TASK, claim.task, shared=claim.shared, wait=False)).scalar():
                return True
        except DBAPIError as error:
            claim.give_up()
            raise self._explain(error) from error
        claim.give_up()
        return False

    def close(self) -> None:
        self.engine.dispose()

    def _explain(self, error: Exception) -> StoreError:
        cause = error.orig if isinstance(error, DBAPIError) else error
        code = "_".join(getattr(cause, "sqlite_errorname", "").split("_")[:2])
        said = str(cause).strip().split("\n")[0]
        state = getattr(cause, "sqlstate", None) or ""
        lost = isinstance(error, OperationalError) or getattr(error, "connection_invalidated", False)
        passing = code == "SQLITE_BUSY" if self.path else lost and not state.startswith(_LIMIT_PASSED)
        message = f"The database {self.name} cannot be used: {said}. {_ADVICE.get(code, '')}".strip()
        return AwayError(message) if passing else StoreError(message)


def _lock(kind: int, name: str = "", *, shared: bool = False, wait: bool = True) -> str:
    function = f"pg{'' if wait else '_try'}_advisory_xact_lock{'_shared' * shared}"
    return f"SELECT {function}({kind}, {zlib.crc32(name.encode()) >> 1})"


def _begin(connection: Connection, stalled_seconds: float, *statements: str) -> None:
    stalled = f"SET LOCAL idle_in_transaction_session_timeout = {int(stalled_seconds * 1000)}"
    connection.exec_driver_sql("; ".join(["BEGIN", stalled, *statements]))


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return upsert_for(connection.dialect.name, table)


def put(connection: Connection, table: Table, **values: Any) -> None:
    """Insert a row, or set these columns in the one that has its primary key."""
    connection.execute(_putting(connection.dialect.name, table, tuple(values)), values)


@cache  # building it takes longer than running it
def _putting(dialect: str, table: Table, names: tuple[str, ...]) -> Executable:
    statement = upsert_for(dialect, table)
    changes = {name: statement.excluded[name] for name in names if not table.c[name].primary_key}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


def upsert_for(dialect: str, table: Table) -> sqlite.Insert | postgresql.Insert:
    """As `upsert`, for a statement that is built once for each kind of database."""
    if dialect == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def locate(text: str | None, folder: Path) -> URL:
    if not text:
        return URL.create("sqlite", database=str(folder / FILE_NAME))
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url and url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise UsageError(
        "A database URL, as in WATCHER_DATABASE_URL, must look like postgresql://user@host/name "
        "or sqlite:////a/file.db"
    )


def _sqlite_engine(url: URL) -> Engine:
    if sqlite3.sqlite_version_info < (3, 35):  # which brought RETURNING
        raise StoreError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and watcher needs 3.35 or later. "
            "Install a newer Python, or name a PostgreSQL database in WATCHER_DATABASE_URL."
        )
    engine = create_engine(url, connect_args={"timeout": _LOCK_WAIT_SECONDS, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA synchronous=NORMAL")
        connection.execute("PRAGMA secure_delete=ON")  # what is erased does not linger in free pages

    return engine


def _postgresql_engine(url: URL) -> Engine:
    # Without these, a server that vanishes from the network is waited for as long as TCP sees fit.
    defaults = {
        "connect_timeout": 10,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "tcp_user_timeout": 30_000,
        "client_encoding": "utf8",
    }
    options = {name: value for name, value in defaults.items() if name not in url.query}
    try:
        # A read then costs one round trip. `write` begins its own transaction, as on SQLite.
        engine = create_engine(url, connect_args=options, isolation_level="AUTOCOMMIT")
    except ImportError as error:
        raise UsageError(
            'PostgreSQL needs an extra: run pip install ".[postgres]" in the checkout.'
        ) from error

    @event.listens_for(engine, "connect", insert=True)
    def examine(connection: Any, _: object) -> None:
        connection.autocommit = True
        encoding, process = connection.execute("SELECT getdatabaseencoding(), pg_backend_pid()").fetchone()
        if encoding != "UTF8":
            connection.close()
            raise StoreError(
                f"The database {url.database} has the encoding {encoding}, which cannot hold all text. "
                "Create one with ENCODING 'UTF8'."
            )
        if process != connection.info.backend_pid:  # a pooler such as PgBouncer, which swaps sessions
            connection.prepare_threshold = None

    @event.listens_for(engine, "checkout")
    def drop_if_dead(connection: Any, record: Any, _: object) -> None:
        """The server may have restarted while this connection lay idle."""
        now = time.monotonic()
        idle, record.info["used"] = now - record.info.get("used", now), now
        if idle > _IDLE_SECONDS:
            try:
                engine.dialect.do_ping(connection)
            except engine.dialect.loaded_dbapi.Error as error:
                raise DisconnectionError from error

    return engine
