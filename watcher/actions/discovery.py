"""The crawl strategy: which links to follow, and when to come back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import Connection

from watcher.actions.visit import Visit
from watcher.actions.workspace import Workspace
from watcher.model.content import Snapshot, Version
from watcher.model.events import Edit
from watcher.model.pages import Lead, Outcome, Ticket
from watcher.policy.due import due_again
from watcher.policy.reading import read_snapshot
from watcher.policy.schedule import is_auto


class Discovery:
    """One for each run. `read`, `repeated` and `sift` are called in the reading thread."""

    def __init__(self, workspace: Workspace, *, everything: bool, forever: bool) -> None:
        self._workspace = workspace

    def read(self, visit: Visit, snapshot: Snapshot) -> None:
        """Set `visit.reading` and `visit.leads` from bytes that are not those of the last check."""
        visit.reading = read_snapshot(visit.watch, visit.page, snapshot, self._workspace.settings.limits)

    def unseen(self, visit: Visit) -> tuple[Lead, ...]:
        """The leads that the watch's seen filter does not hold."""
        return ()

    def repeated(self, visit: Visit) -> Callable[[str], bool] | None:
        """Tells whether the site shows a text on other pages too."""
        return None

    def sift(self, visit: Visit, old: Version, new: Version, edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
        """Mark the edits that only reflect the site's new pages."""
        return edits

    def record(
        self, connection: Connection, visit: Visit, outcome: Outcome, now: float
    ) -> tuple[Outcome, list[Ticket]]:
        """Inside the check's transaction: store the leads, set the due time, and name pages to check now."""
        every = visit.watch.every or self._workspace.settings.every
        due_at = due_again("1d" if is_auto(every) else every, outcome.page.failures, now)
        return replace(outcome, page=replace(outcome.page, due_at=due_at)), []

    def committed(self, visit: Visit) -> None:
        """The leads have their rows, so they may be marked as seen."""

    def before_digest(self) -> None:
        """Called at the end of a single run, and before each digest of `run`."""

    def close(self) -> None:
        """Write the seen filters."""
