"""Each host's state across runs: its pause or back-off, and the operator's block."""

from __future__ import annotations

from functools import cache

from sqlalchemy import Connection, Executable, bindparam, or_, select

from watcher.model.pages import CLOCK_SLACK, Host
from watcher.store.database import put, upsert_for
from watcher.store.schema import hosts

_BY_NAME = select(hosts).where(hosts.c.name == bindparam("host"))


def get_host(connection: Connection, name: str) -> Host:
    row = connection.execute(_BY_NAME, {"host": name}).first()
    return Host(*row) if row else Host(name)


def restricted_hosts(connection: Connection, now: float) -> list[Host]:
    """Those that are blocked, or in a back-off."""
    resting = (hosts.c.strikes > 0) & (hosts.c.ready_at > now)
    query = select(hosts).where(or_(hosts.c.blocked, resting)).order_by(hosts.c.name)
    return [Host(*row) for row in connection.execute(query)]


def set_pause(connection: Connection, name: str, now: float, seconds: float, strikes: int) -> None:
    """Store a pause. A longer one stays, so that a worker that wakes late cannot end a newer back-off."""
    values = {"paused_at": now, "ready_at": now + seconds, "strikes": strikes}
    connection.execute(_pausing(connection.dialect.name), {"name": name, **values})


@cache  # it runs after every request
def _pausing(dialect: str) -> Executable:
    statement = upsert_for(dialect, hosts)
    new = statement.excluded
    return statement.on_conflict_do_update(
        index_elements=[hosts.c.name],
        set_={name: new[name] for name in ("paused_at", "ready_at", "strikes")},
        where=or_(hosts.c.ready_at <= new.ready_at, hosts.c.paused_at > new.paused_at + CLOCK_SLACK),
    )


def set_blocked(connection: Connection, name: str, blocked: bool) -> None:
    put(connection, hosts, name=name, blocked=blocked)
