"""Rewriting the database's files, so that deleted rows can no longer be read from them."""

from __future__ import annotations

from sqlalchemy import Connection, inspect

from watcher.errors import AwayError, StoreError
from watcher.store.database import Database
from watcher.store.search import compact_index

_LOCK_WAIT = "20s"  # writers queue behind a rewrite that waits for its table


def scrub(database: Database) -> None:
    """Rewrite the files. Checks wait meanwhile, and it needs free space for a copy of the data."""
    try:
        with database.read() as connection:
            (_scrub_sqlite if database.path else _scrub_postgresql)(connection)
    except StoreError as error:
        raise StoreError(
            f"The rows are deleted, but traces remain in the files until `watcher prune` succeeds. {error}"
        ) from error


def _scrub_sqlite(connection: Connection) -> None:
    compact_index(connection)
    # secure_delete zeroes a deleted row, but not the copies left behind when its page was split.
    connection.exec_driver_sql("VACUUM")
    if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]:
        raise AwayError("Another program, or a backup, is reading the database.")


def _scrub_postgresql(connection: Connection) -> None:
    quote = connection.dialect.identifier_preparer.quote
    connection.exec_driver_sql(f"SET lock_timeout = '{_LOCK_WAIT}'")
    try:
        for table in inspect(connection).get_table_names():
            # The planner's statistics hold samples of the rows.
            connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {quote(table)}")
    finally:
        connection.exec_driver_sql("RESET lock_timeout")
