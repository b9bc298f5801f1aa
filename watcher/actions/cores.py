"""Keeping two threads on one core while they take turns.

Linux wakes a thread on an idle core, whose caches are cold. That costs a check a seventh more CPU.
"""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_current_core = getattr(ctypes.CDLL(None), "sched_getcpu", None) if sys.platform == "linux" else None


@contextmanager
def sharing_core(thread_id: int) -> Iterator[None]:
    """The thread with this native id runs on the caller's core. Afterwards both may run where they did."""
    allowed = _allowed_cores()
    core = _current_core() if _current_core else None
    if len(allowed) < 2 or core not in allowed:
        yield
        return
    try:
        _confine(thread_id, {core})
        yield
    finally:
        _confine(thread_id, allowed)


def _allowed_cores() -> set[int]:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.sched_getaffinity(0)
    return set()


def _confine(thread_id: int, cores: set[int]) -> None:
    if sys.platform == "linux":
        for each in (0, thread_id):
            with suppress(OSError):  # a sandbox may refuse, which only costs the saving
                os.sched_setaffinity(each, cores)
