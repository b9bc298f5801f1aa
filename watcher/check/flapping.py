"""A page that goes back and forth between two texts alerts once, and not again until it settles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from watcher.model.events import Edit
from watcher.model.pages import Flips
from watcher.words.senses import steady

WINDOW = 6  # checks
FLIPS_TO_DAMP = 3
CHECKS_TO_SETTLE = 3


def after_check(flips: Flips) -> Flips:
    """Count one more successful check."""
    ages = tuple(age + 1 for age in flips.ages if age + 1 < WINDOW)
    return replace(flips, ages=ages) if ages else Flips()


def undoes_any(edits: Sequence[Edit], past: Sequence[Edit]) -> bool:
    """Whether an edit brings back what an earlier one took, or takes what it brought, clocks aside.

    A page cannot be back at an earlier text otherwise, so that text need not be read and compared.
    """
    taken = {_subject(edit, edit.before) for edit in past if edit.before}
    brought = {_subject(edit, edit.after) for edit in past if edit.after}
    return any(
        _subject(edit, edit.after or edit.before or "") in (taken if edit.after else brought)
        for edit in edits
    )


def _subject(edit: Edit, text: str) -> str:
    return steady(edit.title if edit.whole and edit.title else text)


def after_change(flips: Flips, left_version: int, back: bool) -> Flips:
    """The flips once the page has left a text: for the one before it (`back`), or for another."""
    if not back:
        return Flips(left_version, (0,))
    ages = (*flips.ages, 0)
    return Flips(left_version, ages, flips.damped or len(ages) >= FLIPS_TO_DAMP)


def has_settled(flips: Flips) -> bool:
    # The check that flipped is the first of the equal ones.
    return flips.damped and min(flips.ages) >= CHECKS_TO_SETTLE - 1
