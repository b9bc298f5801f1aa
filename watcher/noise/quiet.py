"""The parts of one page where an edit would not alert."""

from __future__ import annotations

from pathlib import Path

from watcher.diff.change import Change
from watcher.diff.volatile import is_bare
from watcher.model.content import Version
from watcher.model.watch import Watch
from watcher.noise.boilerplate import Regions
from watcher.noise.judge import judge


def quiet_reasons(version: Version, watch: Watch, *, model_path: Path | None = None) -> list[str | None]:
    """For each block, why an edit there would not count. It is found by putting such an edit to the judge."""
    page = Regions(version)
    trials = [
        Change("changed", block.text, _edited(block.text), (index,), (index,), index)
        for index, block in enumerate(version.blocks)
    ]
    judge(trials, page, page, watch, model_path, None)
    return [trial.reason.value if trial.reason else None for trial in trials]


def _edited(text: str) -> str:
    """A line that is only a clock or a counter ticks. Any other gets another word."""
    if is_bare(text) and (digits := [at for at, character in enumerate(text) if character.isdecimal()]):
        last = digits[-1]
        return f"{text[:last]}{1 if int(text[last]) != 1 else 2}{text[last + 1 :]}"
    return f"{text} edited"
