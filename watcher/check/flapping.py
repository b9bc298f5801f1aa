"""A page that goes back and forth between two texts alerts once, and not again until it settles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from watcher.model.events import Edit
from watcher.model.pages import Flips
from watcher.urls import canonical_url

WINDOW = 6  # checks
FLIPS_TO_DAMP = 3
CHECKS_TO_SETTLE = 3


def after_check(flips: Flips) -> Flips:
    """Count one more successful check."""
    ages = tuple(age + 1 for age in flips.ages if age + 1 < WINDOW)
    return replace(flips, ages=ages) if ages else Flips()


def brings_new_item(edits: Sequence[Edit], past: Sequence[Edit]) -> bool:
    """Whether an item has come whose link and title no recent edit had, so the page is not back."""
    known = {canonical_url(edit.link) for edit in past if edit.link}
    titles = {edit.title for edit in past}
    arrivals = (edit for edit in edits if edit.whole and edit.op == "added")
    return any(
        each.link and canonical_url(each.link) not in known and each.title not in titles for each in arrivals
    )


def after_change(flips: Flips, left_version: int, back: bool) -> Flips:
    """The flips once the page has left a text: for the one before it (`back`), or for another."""
    if not back:
        return Flips(left_version, (0,))
    ages = (*flips.ages, 0)
    return Flips(left_version, ages, flips.damped or len(ages) >= FLIPS_TO_DAMP)


def has_settled(flips: Flips) -> bool:
    # The check that flipped is the first of the equal ones.
    return flips.damped and min(flips.ages) >= CHECKS_TO_SETTLE - 1
