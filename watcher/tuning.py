"""Settings of the interpreter and the allocator, for processes that are watcher's own."""

from __future__ import annotations

import atexit
import gc
import inspect
import os
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


_is_ours = False


def for_starting() -> None:
    """Imports make objects that stay, and exiting frees all. Collecting in them is a quarter of a check."""
    global _is_ours
    _is_ours = True
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Scrapy calls inspect.stack() as it loads, which searches all modules for each frame of the importer.
    for name in ("importlib._bootstrap", "importlib._bootstrap_external"):
        inspect.modulesbyfile[f"<frozen {name}>"] = name


def for_crawling() -> None:
    if not _is_ours:  # a program that uses watcher as a library keeps its own settings
        return
    # What is loaded by now stays. From here on, garbage can hold whole pages and must not pile up.
    gc.freeze()
    gc.set_threshold(5000)
    # The classifier's arrays are small, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "linux":
        _tune_allocator()


def _tune_allocator() -> None:
    import ctypes

    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        # After one large page, glibc would keep all bodies on its heap, whose holes it cannot return.
        mallopt(_M_MMAP_THRESHOLD, 2**20)
        mallopt(_M_TRIM_THRESHOLD, 32 * 2**20)
        # The parser thread then uses the room that the last pages left, and no heap of its own.
        mallopt(_M_ARENA_MAX, 1)
