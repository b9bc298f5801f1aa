"""What is owed to each host, across runs: its pause or rest, and the operator's block."""

from __future__ import annotations

from sqlalchemy import Connection, bindparam, or_, select

from watcher.model.pages import Host
from watcher.store.database import put
from watcher.store.schema import hosts

_BY_NAME = select(hosts).where(hosts.c.name == bindparam("host"))


def get_host(connection: Connection, name: str) -> Host:
    row = connection.execute(_BY_NAME, {"host": name}).first()
    return Host(*row) if row else Host(name)


def restricted_hosts(connection: Connection, now: float) -> list[Host]:
    """Those that are blocked, or resting."""
    resting = (hosts.c.strikes > 0) & (hosts.c.ready_at > now)
    query = select(hosts).where(or_(hosts.c.blocked, resting)).order_by(hosts.c.name)
    return [Host(*row) for row in connection.execute(query)]


def set_pause(connection: Connection, name: str, now: float, seconds: float, strikes: int) -> None:
    put(connection, hosts, name=name, paused_at=now, ready_at=now + seconds, strikes=strikes)


def set_blocked(connection: Connection, name: str, blocked: bool) -> None:
    put(connection, hosts, name=name, blocked=blocked)
