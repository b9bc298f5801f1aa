"""Which of a page's versions have outlived their retention."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from watcher.model.pages import Page

_DAY = 86400


@dataclass(frozen=True, slots=True)
class Retention:
    days: int | None = None
    versions: int | None = None

    def __bool__(self) -> bool:
        return bool(self.days or self.versions)

    def cutoff(self, now: float) -> float | None:
        return now - self.days * _DAY if self.days else None


def expired(history: Sequence[tuple[int, float]], page: Page, keep: Retention, now: float) -> set[int]:
    """The numbers of the versions to erase. `history` has each one's number and time, oldest first.

    A version ages from when the next replaced it. Otherwise a page that changes once a year would lose
    the earlier side of its change on the day of the alert.
    """
    cutoff, surplus = keep.cutoff(now), len(history) - (keep.versions or len(history))
    outlived = {
        number
        for position, (number, _) in enumerate(history[:-1])
        if position < surplus or (cutoff is not None and history[position + 1][1] < cutoff)
    }
    # The next check is compared with these.
    needed = {page.version, page.alerted_version, page.flips.other_version if page.flips.damped else None}
    return outlived - needed
