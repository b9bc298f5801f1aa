"""One check of one page, on its way from the frontier to the database."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from watcher.model.pages import Fetch, Lead, Page, Ticket
from watcher.model.watch import Watch
from watcher.policy.reading import Reading

if TYPE_CHECKING:
    from watcher.actions.sites.survey import Survey


@dataclass(slots=True, repr=False)
class Visit:
    ticket: Ticket
    watch: Watch
    page: Page  # as it was before this check
    muted: bool
    started: float
    fetch: Fetch = field(default_factory=Fetch)  # set by the spider, from the reply or its refusal
    reading: Reading | None = None  # set by the spider, where there is a body
    leads: tuple[Lead, ...] = ()  # set by the spider: all that the page links to within its site
    unseen: tuple[Lead, ...] = ()  # set by the spider middleware: those not seen before
    survey: Survey | None = None  # what a site's page holds, beside its leads
    marks: tuple[list[str], str, str] | None = None  # for the seen filter: URLs, the old stamp, the new one
    void: bool = False  # watcher failed or is stopping: there is no result, and the page stays due
    only_chance: bool = False  # Crawl-delay is too long for this run to fetch the page again

    @property
    def stores(self) -> bool:
        """False for a preview."""
        return self.ticket.errand is None
