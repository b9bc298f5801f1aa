"""Small facts about the store as a whole."""

from __future__ import annotations

from sqlalchemy import Connection, select

from watcher.store.database import put
from watcher.store.schema import facts


def get_fact(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(select(facts.c.value).where(facts.c.name == name))
    return value


def set_fact(connection: Connection, name: str, value: str) -> None:
    put(connection, facts, name=name, value=value)
