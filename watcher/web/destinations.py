"""Where a watch's alerts go."""

from collections.abc import Mapping

from watcher.api.channels import Destination
from watcher.errors import UsageError
from watcher.model.watch import StoredWatch
from watcher.web.screen import Screen
from watcher.web.state import Note


def destinations(screen: Screen, stored: StoredWatch) -> list[Destination]:
    return screen.watcher.alerts.destinations_of(stored)


def refusal(error: UsageError, labels: Mapping[str, str]) -> Note:
    """It names the field as the form does."""
    key, _, said = str(error).partition(": ")
    return Note(f"{labels[key]}: {said}" if key in labels else str(error), problem=True)
