"""When a page with a fixed schedule is due again."""

from __future__ import annotations

from watcher.policy.schedule import next_due

_FIRST_RETRY = 3600.0


def due_again(every: str, failures: int, now: float) -> float:
    """A page that failed is tried sooner than a long interval says: in an hour, then two, and so on."""
    regular = next_due(every, now)
    return min(regular, now + _FIRST_RETRY * 2.0 ** min(failures - 1, 20)) if failures else regular
