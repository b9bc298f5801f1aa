"""The crawl strategy: which links to follow, and when to come back."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from watcher.actions.pacing import Pacing, learn
from watcher.actions.visit import Visit
from watcher.actions.workspace import Workspace
from watcher.model.content import Snapshot, Version
from watcher.model.events import Edit
from watcher.model.pages import Lead, Outcome, Ticket
from watcher.policy.reading import read_snapshot

if TYPE_CHECKING:
    from watcher.actions.sites.crawl import SiteCrawl


class Discovery:
    """One for each run. `read`, `repeated` and `sift` are called in the reading thread."""

    def __init__(self, workspace: Workspace, *, forever: bool) -> None:
        self._workspace, self._forever = workspace, forever
        self._pacing = Pacing()
        self._started = time.time()

    @cached_property
    def _sites(self) -> SiteCrawl:
        from watcher.actions.sites.crawl import SiteCrawl  # a run without a site is spared these imports

        return SiteCrawl(self._workspace, self._pacing, None if self._forever else self._started)

    def read(self, visit: Visit, snapshot: Snapshot) -> None:
        """Set `visit.reading` and `visit.leads` from bytes that are not those of the last check."""
        if visit.watch.kind == "site":
            from watcher.actions.sites.survey import survey_page

            survey_page(self._workspace, visit, snapshot)
        else:
            visit.reading = read_snapshot(visit.watch, visit.page, snapshot, self._workspace.settings.limits)

    def unseen(self, visit: Visit) -> tuple[Lead, ...]:
        """The leads that the watch's seen filter does not hold."""
        return self._sites.unseen(visit)

    def repeated(self, visit: Visit) -> Callable[[str], bool] | None:
        """Tells whether the site shows a text on other pages too."""
        return self._sites.templates.repeated(visit) if visit.watch.kind == "site" else None

    def sift(self, visit: Visit, old: Version, new: Version, edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
        """Mark the edits that only reflect the site's new pages."""
        return self._sites.sift(visit, old, new, edits) if visit.watch.kind == "site" else edits

    def record(
        self, connection: Connection, visit: Visit, outcome: Outcome, now: float
    ) -> tuple[Outcome, list[Ticket]]:
        """Inside the check's transaction: store the leads, set the due time, and name pages to check now."""
        if visit.watch.kind == "site":
            return self._sites.record(connection, visit, outcome, now)
        page = learn(visit.page, outcome.page, now)
        due_at = self._pacing.due_at(connection, visit.watch, page, self._workspace.settings, now, leads=True)
        return replace(outcome, page=replace(page, due_at=due_at)), []

    def committed(self, visit: Visit) -> None:
        """The leads have their rows, so they may be marked as seen."""
        if visit.marks:
            self._sites.filters.mark(visit.watch, *visit.marks)
        if visit.watch.kind == "site" and visit.page.role == "seed":
            self._sites.filters.current(visit.watch)  # a lost one comes back, though every page is a 304

    def before_digest(self) -> None:
        """Called at the end of a single run, and before each digest of `run`."""
        self.close()

    def close(self) -> None:
        """Write the seen filters."""
        if "_sites" in vars(self):
            self._sites.filters.close()
