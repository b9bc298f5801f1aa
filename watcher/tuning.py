"""Settings of the interpreter and the allocator, for processes that are watcher's own."""

from __future__ import annotations

import atexit
import gc
import inspect
import os
import sys
from collections.abc import Callable
from types import FrameType, ModuleType

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
_OBJECTS_OF_IMPORTS = 400_000
_LARGE_BODY = 2 * 2**20

_getmodule = inspect.getmodule
_is_ours = False


def for_starting() -> None:
    """Put off garbage collection during imports and at exit, where it takes a quarter of a check."""
    global _is_ours
    _is_ours = True
    gc.set_threshold(_OBJECTS_OF_IMPORTS)
    gc.callbacks.append(_end_start)
    atexit.register(gc.freeze)
    inspect.getmodule = _module_of


def _end_start(phase: str, info: object) -> None:
    """Lower the threshold after the first collection, so that a long command's garbage does not pile up."""
    gc.set_threshold(min(gc.get_threshold()[0], 50_000))


def _module_of(object: object, _filename: str | None = None) -> ModuleType | None:
    """A fast `inspect.getmodule` for frames, which Scrapy asks for as it loads."""
    if isinstance(object, FrameType):
        return sys.modules.get(object.f_globals.get("__name__", ""))
    return _getmodule(object, _filename)


def for_crawling() -> None:
    """Set the collector and the allocator for a process that reads many pages."""
    if not _is_ours:  # a program that uses watcher as a library keeps its own settings
        return
    # What is loaded by now stays. From here on, garbage can hold whole pages and must not pile up.
    gc.freeze()
    gc.set_threshold(20_000)  # more objects than two versions of most pages have, which are no garbage
    # The classifier's arrays are small, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if mallopt := _of_glibc("mallopt"):
        # After one large page, glibc would keep all bodies on its heap, whose holes it cannot return.
        mallopt(_M_MMAP_THRESHOLD, 2**20)
        mallopt(_M_TRIM_THRESHOLD, 32 * 2**20)
        # The crawl's thread then reuses the main heap, and opens none of its own.
        mallopt(_M_ARENA_MAX, 1)


def for_parsing(size: int) -> None:
    """Return free memory to the system before a large body, whose parts fit none of its holes."""
    if size > _LARGE_BODY and _is_ours and (trim := _of_glibc("malloc_trim")):
        gc.collect()  # replies that are done with wait in cycles, with their bodies
        trim(0)


def _of_glibc(function: str) -> Callable[..., int] | None:
    import ctypes

    return getattr(ctypes.CDLL(None), function, None) if sys.platform == "linux" else None
