"""Two versions in, edits out."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import closing, contextmanager

from watcher.diff.blocks import diff
from watcher.diff.edits import as_edits
from watcher.documents.listing import listings
from watcher.model.content import Version
from watcher.model.events import Edit
from watcher.model.watch import Watch
from watcher.noise.judge import Context, judge


def compare(old: Version, new: Version, watch: Watch, context: Context | None = None) -> tuple[Edit, ...]:
    """Every edit in page order; those that do not count say why."""
    was, now = listings(old, new, watch.item)
    with _collector_paused(), closing(was), closing(now):
        changes = diff(was, now)
        judge(changes, was, now, watch, context or Context())
        return as_edits(changes, was, now, rows=bool(watch.trigger))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """All that a large diff makes stays alive, and searching it for garbage would double the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
