"""Waiting for a server that is away."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from watcher.errors import AwayError

logger = logging.getLogger(__name__)
T = TypeVar("T")
RETRY_SECONDS = 1.0
_REMIND_SECONDS = 60.0


class OutageLog:
    """Logs an outage when it begins, each minute while it lasts, and when it is over."""

    def __init__(self) -> None:
        self._said_at: float | None = None

    def waiting(self, error: AwayError) -> None:
        if self._said_at is None or time.monotonic() - self._said_at > _REMIND_SECONDS:
            logger.warning("%s Waiting; nothing is fetched meanwhile.", error)
            self._said_at = time.monotonic()

    def ended(self) -> None:
        if self._said_at is not None:
            logger.warning("The wait is over, and the work goes on.")
        self._said_at = None


def retrying(work: Callable[[], T]) -> T:
    """The result of `work`, which is repeated for as long as it raises AwayError."""
    outage = OutageLog()
    while True:
        try:
            result = work()
        except AwayError as error:
            outage.waiting(error)
            time.sleep(RETRY_SECONDS)
        else:
            outage.ended()
            return result
