"""What a decision may ask about a page's past."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from watcher.model.content import Version
from watcher.model.events import Edit
from watcher.model.offers import Offer

Edits = tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class History:
    """Asked only when needed: most checks end before an old version is read."""

    # A stored version, read under today's rules; None if it is gone or those rules cannot read it.
    version: Callable[[int], Version | None]
    # Every edit between two versions, judged.
    compare: Callable[[Version, Version], Edits]
    next_number: Callable[[], int]
    # The offers that have moved since they were last told, as they were then.
    told_offers: Callable[[], tuple[Offer, ...]]


def counted(edits: Edits) -> Edits:
    return tuple(edit for edit in edits if not edit.ignored)


def silenced(edits: Edits, reason: str) -> Edits:
    return tuple(edit if edit.ignored else replace(edit, ignored=reason) for edit in edits)
