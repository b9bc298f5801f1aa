"""What a run does when watcher itself fails: a single run ends, and `watcher run` waits and goes on."""

import logging
import time

from watcher.check.outages import RETRY_SECONDS, OutageLog
from watcher.errors import AwayError, WatcherError

logger = logging.getLogger(__name__)

_RETRY_AFTER_FAULT = 5.0


class Health:
    def __init__(self, *, forever: bool) -> None:
        self.fault: WatcherError | None = None  # ends a single run
        self.is_waiting = False  # for a server that is away
        self.hold_until = 0.0  # on the monotonic clock: no check begins before it
        self._forever, self._outage = forever, OutageLog()
        self._broke_at = -float("inf")

    @property
    def has_just_broken(self) -> bool:
        """Whether `watcher run` met a fault a moment ago that no wait will cure."""
        return time.monotonic() - self._broke_at < RETRY_SECONDS

    def report(self, error: BaseException) -> None:
        if not isinstance(error, WatcherError):
            logger.error("Unexpected error", exc_info=error)
            error = WatcherError(f"Unexpected error: {error!r}")
        if not self._forever:
            self.fault = self.fault or error
        elif isinstance(error, AwayError):
            self.is_waiting = True
            self._outage.waiting(error)
        else:
            self._broke_at = time.monotonic()
            if self._broke_at >= self.hold_until:
                logger.error("%s Trying again shortly.", error)
                self.hold_until = self._broke_at + _RETRY_AFTER_FAULT

    def recover(self) -> None:
        self.is_waiting = False
        self._outage.ended()
