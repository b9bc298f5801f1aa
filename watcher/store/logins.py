"""Browsers that have given the password. Only a digest of each one's cookie is kept."""

from __future__ import annotations

from sqlalchemy import Connection, delete, insert, select

from watcher.store.schema import logins


def add_login(connection: Connection, digest: str, now: float, seconds: float) -> None:
    connection.execute(delete(logins).where(logins.c.expires_at < now))
    connection.execute(insert(logins), {"digest": digest, "expires_at": now + seconds})


def has_login(connection: Connection, digest: str, now: float) -> bool:
    query = select(logins.c.digest).where(logins.c.digest == digest, logins.c.expires_at > now)
    return connection.scalar(query) is not None


def drop_login(connection: Connection, digest: str) -> None:
    connection.execute(delete(logins).where(logins.c.digest == digest))
