"""The ways in which a receiver refuses a digest."""

from __future__ import annotations

from watcher.errors import DeliveryError


class StatusError(DeliveryError):
    """An HTTP status that is not success."""

    def __init__(self, status: int, advice: str = "", wait: float | None = None) -> None:
        super().__init__(f"it answered with HTTP {status}{advice}")
        self.status, self.wait = status, wait


class ContentError(DeliveryError):
    """The receiver works, but refuses this letter's content, as a spam filter does."""


class TooLargeError(DeliveryError):
    def __init__(self, reason: str, size: int) -> None:
        super().__init__(reason)
        self.size = size


class RecipientsError(DeliveryError):
    """The mail server works, and refuses some recipients for now."""

    def __init__(self, reason: str, served: frozenset[str]) -> None:
        super().__init__(reason)
        self.served = served
