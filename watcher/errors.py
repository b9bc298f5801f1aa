"""Every error that watcher raises. A message says what happened, where, and what to do."""

from typing import Literal

# The kind of a page's failure. Code sorts failures by it, and never by their wording. It is stored.
FailureCode = Literal[
    "rest", "blocked", "robots", "private", "proxy", "dns", "tls", "timeout", "connection", "cut_off",
    "denied", "gone", "server", "needs_render", "no_match", "no_price", "empty", "redirects", "too_large",
    "offline",
]  # fmt: skip


class WatcherError(Exception):
    """watcher itself failed at something."""

    exit_code = 1


class UsageError(WatcherError):
    """Bad usage or configuration."""

    exit_code = 2


class BusyError(WatcherError):
    """Another process holds the data folder."""

    exit_code = 75


class StoreError(WatcherError):
    """The database or Redis cannot be used."""


class DamagedError(StoreError):
    """One stored body fails its checksum."""


class AwayError(StoreError):
    """The database or Redis does not answer now, and may later."""


class DeliveryError(WatcherError):
    """A channel did not take a digest. The message never holds a secret."""


class PageError(WatcherError):
    """A reply holds no usable page. The message is the `reason` of a failed check."""

    def __init__(self, reason: str, code: FailureCode | None = None) -> None:
        super().__init__(reason)
        self.code = code
