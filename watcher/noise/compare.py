"""Two versions in, edits out."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from watcher.diff.blocks import diff
from watcher.diff.edits import as_edits
from watcher.model.content import Version
from watcher.model.events import Edit
from watcher.model.watch import Watch
from watcher.noise.boilerplate import Regions
from watcher.noise.judge import judge


def compare(
    old: Version,
    new: Version,
    watch: Watch,
    *,
    model_path: Path | None = None,
    repeated: Callable[[str], bool] | None = None,
) -> tuple[Edit, ...]:
    """Every edit in page order; those that do not count say why.

    `repeated` tells whether the site shows a block's text on other pages too.
    """
    if old.twins and new.twins and (lists := {name for name, _ in old.twins.counts ^ new.twins.counts}):
        old, new = old.twins.reread(lists), new.twins.reread(lists)
    was, now = Regions(old), Regions(new)
    with _collector_paused():
        changes = diff(was, now)
        judge(changes, was, now, watch, model_path, repeated)
        return as_edits(changes, was, now)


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
