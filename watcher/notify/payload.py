"""What one request, letter or message carries."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from watcher.config.settings import Settings
from watcher.model.alerts import Heartbeat
from watcher.model.events import Event


@dataclass(frozen=True, slots=True)
class Payload:
    events: Sequence[Event]
    settings: Settings  # with the channel's own in their place
    now: float
    heartbeat: Heartbeat | None = None
    room: int | None = None  # less than the receiver has refused, in its route's own measure
    served: frozenset[str] = frozenset()  # digests of the recipients that have it already

    @property
    def id(self) -> str:
        """An id that is the same for the same events, so that a receiver can drop a repeat."""
        names = sorted(event.id for event in self.events) or [str(self.heartbeat and self.heartbeat.since)]
        return "msg_" + hashlib.sha256("\n".join(names).encode()).hexdigest()[:32]
