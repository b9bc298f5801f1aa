"""What is known of a user's spider as a whole."""

from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import Connection, select

from watcher.store.database import put
from watcher.store.schema import spiders


@dataclass(slots=True)
class SpiderState:
    watch_id: int
    run: int = 0  # counts its runs; several processes may share one
    complete_run: int = 0  # the last that read every list. Until there is one, nothing alerts.
    code: str | None = None  # a digest of the spider's source in that run
    problem: str | None = None  # why the present run cannot be complete
    workers: dict[str, dict[str, Any]] = field(default_factory=dict)  # by lock: a `token`, and `in_run`
    listers: list[str] = field(default_factory=list)  # the callbacks that have ever given a request
    key_fields: dict[str, Any] = field(default_factory=dict)  # what tracking.keys has guessed


def get_state(connection: Connection, watch_id: int) -> SpiderState:
    row = connection.execute(select(spiders).where(spiders.c.watch_id == watch_id)).first()
    return SpiderState(**row._asdict()) if row else SpiderState(watch_id)


def save_state(connection: Connection, state: SpiderState) -> None:
    put(connection, spiders, **asdict(state))
