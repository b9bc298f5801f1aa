"""What one request, letter or message carries, and the ways in which a receiver refuses it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from watcher.config.settings import Settings
from watcher.errors import DeliveryError
from watcher.model.alerts import Heartbeat
from watcher.model.events import Event


@dataclass(frozen=True, slots=True)
class Parcel:
    events: Sequence[Event]
    settings: Settings  # with the channel's own in their place
    now: float
    heartbeat: Heartbeat | None = None
    room: int | None = None  # less than the receiver has refused, in its route's own measure
    served: frozenset[str] = frozenset()  # digests of the recipients that have it already

    @property
    def id(self) -> str:
        """The same for the same events, so that a receiver can drop a repeat."""
        names = sorted(event.id for event in self.events) or [str(self.heartbeat and self.heartbeat.since)]
        return "msg_" + hashlib.sha256("\n".join(names).encode()).hexdigest()[:32]


class StatusError(DeliveryError):
    """An HTTP status that is not success."""

    def __init__(self, status: int, advice: str = "", wait: float | None = None) -> None:
        super().__init__(f"it answered with HTTP {status}{advice}")
        self.status, self.wait = status, wait


class ContentError(DeliveryError):
    """The receiver works, and will not take this very letter, as with a spam filter."""


class TooLargeError(DeliveryError):
    def __init__(self, reason: str, size: int) -> None:
        super().__init__(reason)
        self.size = size


class RecipientsError(DeliveryError):
    """The mail server works, and refuses some recipients for now."""

    def __init__(self, reason: str, served: frozenset[str]) -> None:
        super().__init__(reason)
        self.served = served
