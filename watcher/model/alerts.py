"""What a digest is made from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from watcher.model.events import Event, iso_time


@dataclass(frozen=True, slots=True)
class Alert(Event):
    """An event with what a language model wrote about it."""

    model_summary: str | None = None

    def as_json(self) -> dict[str, Any]:
        return Event.as_json(self) | {"model_summary": self.model_summary}


@dataclass(frozen=True, slots=True)
class Failure:
    url: str
    reason: str


@dataclass(frozen=True, slots=True)
class Heartbeat:
    since: float
    pages: int  # of active watches
    checked: int  # those checked since then
    failing: int
    failures: Sequence[Failure]  # the first few

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"since": iso_time(self.since)}
