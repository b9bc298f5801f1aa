"""Copies one database into another, of either kind. Tables are found by reflection, so none is forgotten."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Any

from sqlalchemy import JSON, Column, Connection, MetaData, Table, delete, func, insert, select, text
from sqlalchemy.exc import SAWarning
from xxhash import xxh3_128_intdigest

from watcher.errors import StoreError, UsageError
from watcher.store.database import Database
from watcher.store.migrate import applied

Row = dict[str, Any]
_BATCH_ROWS, _BATCH_BYTES = 2000, 32_000_000
_FETCHED_ROWS = 50  # a row may hold a body of many megabytes


def copy_database(source: Database, target: Database, *, replace: bool = False) -> dict[str, int]:
    """Copy one moment of `source`, which may be in use. Returns each table's number of rows.

    The target changes in one transaction, and only if every table reads back the same.
    """
    if _identity(source) == _identity(target):
        raise UsageError(f"{target.name} is the database that would be copied. Name another.")
    with source.snapshot() as reader, target.write() as writer:
        old, new = _tables(reader), _tables(writer)
        if strays := old.keys() - new.keys():
            raise StoreError(f"{source.name} has a table that is not watcher's: {min(strays)}.")
        if not replace and writer.scalar(select(func.count()).select_from(new["watches"])):
            raise UsageError(f"{target.name} holds watches already. Name an empty database.")
        new = {name: table for name, table in new.items() if name in old}
        for table in reversed(new.values()):
            writer.execute(delete(table))
        return {name: _copy_table(reader, old[name], writer, table) for name, table in new.items()}


def _identity(database: Database) -> object:
    if database.path:
        return database.path.resolve()
    # One server can have many addresses.
    with database.read() as connection:
        started = func.extract("epoch", func.pg_postmaster_start_time())
        return tuple(
            connection.execute(select(started, func.current_database(), func.current_schema())).one()
        )


def _tables(connection: Connection) -> dict[str, Table]:
    """The tables, parents first. SQLite's full-text index is left out: it follows its table by itself."""
    derived: tuple[str, ...] = ()
    if connection.dialect.name == "sqlite":
        virtual = text("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE%'")
        derived = tuple(connection.scalars(virtual))
    found = MetaData()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SAWarning)  # about indexes, which are not copied
        found.reflect(connection, only=lambda name, _: name != applied.name and not name.startswith(derived))
    for table in found.tables.values():
        for column in table.columns:
            if isinstance(column.type, JSON):
                column.type = JSON(none_as_null=bool(column.nullable))
    return {table.name: table for table in found.sorted_tables}


def _copy_table(reader: Connection, old: Table, writer: Connection, new: Table) -> int:
    names = [column.name for column in old.columns if column.computed is None]
    count = digest = size = 0
    batch: list[Row] = []
    for row in _rows(reader.execution_options(yield_per=_FETCHED_ROWS), old, names):
        count, digest = count + 1, digest + _digest(row)
        size += sum(len(value) for value in row.values() if isinstance(value, bytes | str))
        batch.append(row)
        if len(batch) >= _BATCH_ROWS or size >= _BATCH_BYTES:
            writer.execute(insert(new), batch)
            batch, size = [], 0
    reader.execution_options(yield_per=None)
    if batch:
        writer.execute(insert(new), batch)
    if sum(map(_digest, _read_back(writer, new, names))) != digest:
        raise StoreError(f"The copy of table {new.name} differs from its source. Nothing was copied.")
    if (key := new.autoincrement_column) is not None:
        _set_last_id(writer, key, _last_id(reader, old.c[key.name]))
    return count


def _rows(connection: Connection, table: Table, names: list[str]) -> Iterator[Row]:
    query = select(*(table.c[name] for name in names)).order_by(*table.primary_key)
    return (_storable(row._mapping) for row in connection.execute(query))


def _read_back(connection: Connection, table: Table, names: list[str]) -> Iterator[Row]:
    if connection.dialect.name == "sqlite":
        yield from _rows(connection, table, names)
        return
    # SQLAlchemy streams only in transactions that the driver began.
    columns = [table.c[name] for name in names]
    connection.execute(text(f"DECLARE copied CURSOR FOR {select(*columns).compile(connection)}"))
    while rows := connection.execute(text(f"FETCH {_FETCHED_ROWS} FROM copied").columns(*columns)).all():
        yield from (_storable(row._mapping) for row in rows)
    connection.execute(text("CLOSE copied"))


def _storable(row: Any) -> Row:
    """The row without NUL characters, which PostgreSQL's text cannot hold."""
    return {name: v.replace("\0", "\ufffd") if isinstance(v, str) else v for name, v in row.items()}


def _digest(row: Row) -> int:
    parts = (value if isinstance(value, bytes) else ascii(value).encode() for value in row.values())
    return xxh3_128_intdigest(b"\0".join(parts))


def _last_id(connection: Connection, key: Column[Any]) -> int:
    """The highest id that was ever given out. Its row may be gone, and its seen filter not."""
    names = {"table": key.table.name, "column": key.name}
    if connection.dialect.name == "sqlite":
        given = connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :table"), names)
    else:
        last = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, :column)::regclass)")
        given = connection.scalar(last, names)
    return int(max(given or 0, connection.scalar(select(func.max(key))) or 0))


def _set_last_id(connection: Connection, key: Column[Any], at_least: int) -> None:
    values = {"table": key.table.name, "column": key.name, "last": max(at_least, _last_id(connection, key))}
    if not values["last"]:
        return
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), values)
    else:
        connection.execute(text("SELECT setval(pg_get_serial_sequence(:table, :column), :last)"), values)
