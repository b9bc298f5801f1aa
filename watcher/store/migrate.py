"""Brings a database up to this release's schema.

Migrations use Alembic's operations but not its script folder, which cannot be read from a zipped egg.
"""

from __future__ import annotations

import importlib

from sqlalchemy import Column, Connection, MetaData, Table, Text, insert, inspect, select

from watcher.errors import StoreError
from watcher.store import migrations

applied = Table("migrations", MetaData(), Column("name", Text, primary_key=True))


def pending(connection: Connection, database: str) -> list[str]:
    known = migrations.names()
    tables = inspect(connection).get_table_names()
    if applied.name not in tables:
        if tables:
            raise StoreError(
                f"{database} holds another program's tables. Give watcher a database of its own."
            )
        return known
    done = set(connection.scalars(select(applied.c.name)))
    if unknown := done.difference(known):
        raise StoreError(
            f"{database} was written by a newer watcher (migration {max(unknown)}). "
            "Upgrade watcher; the database was left as it is."
        )
    return [name for name in known if name not in done]


def upgrade(connection: Connection, database: str) -> None:
    """Apply what is pending, inside the caller's transaction."""
    from alembic.migration import MigrationContext
    from alembic.operations import Operations

    names = pending(connection, database)
    applied.create(connection, checkfirst=True)
    operations = Operations(MigrationContext.configure(connection))
    for name in names:
        importlib.import_module(f"{migrations.__name__}.{name}").upgrade(operations)
        connection.execute(insert(applied), {"name": name})
