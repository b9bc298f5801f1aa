"""The frontier as a run uses it: tickets go in, and checks come out, each with a lease on its host."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from watcher.check.health import Health
from watcher.errors import WatcherError
from watcher.frontier.protocol import Frontier
from watcher.model.pages import Check, Flips, Page, Ticket
from watcher.reading import is_current
from watcher.store import jobs
from watcher.store.pages import load_for_check
from watcher.urls import request_url
from watcher.workspace import Workspace

_QUARANTINE_SECONDS = 300.0


class CheckQueue:
    def __init__(self, workspace: Workspace, frontier: Frontier, health: Health, *, forever: bool) -> None:
        self._workspace, self._frontier, self._health, self._forever = workspace, frontier, health, forever
        self._quarantined: dict[int, float] = {}  # the keys of tickets, and until when

    def push(self, tickets: Iterable[Ticket], *, urgent: bool = False) -> None:
        if urgent or not self._forever:
            tickets = (replace(ticket, urgent=True) for ticket in tickets)
        self._frontier.push(tickets)

    def take(self) -> Check | None:
        """The next page whose host is ready. It ends with `done`, `give_back` or `quarantine`."""
        try:
            while (
                self._may_begin
                and time.monotonic() >= self._health.hold_until
                and (ticket := self._frontier.pop())
            ):
                try:
                    check = self._begin(ticket)
                except Exception:
                    self._frontier.give_back(ticket)
                    raise
                if check:
                    return check
                self._frontier.done(ticket)
        except Exception as error:
            self._health.report(error)
        return None

    def wait(self) -> float | None:
        """Seconds until `take` may give something; None if only a push or a result can cause that."""
        wait = self._frontier.wait() if self._may_begin else None
        return None if wait is None else max(wait, self._health.hold_until - time.monotonic())

    def done(self, check: Check) -> None:
        self._frontier.done(check.ticket)

    def give_back(self, check: Check) -> None:
        """Return the ticket of an aborted check. The page stays due."""
        if self._health.has_just_broken:
            self.quarantine(check, "`watcher run` could not store this page; its log says why")
        else:
            self._frontier.give_back(check.ticket)

    def quarantine(self, check: Check, reason: str) -> None:
        """Leave a page alone that cannot be stored, so that it is not fetched over and over."""
        self._frontier.done(check.ticket)
        now = time.monotonic()
        if self._forever:
            self._quarantined = {key: until for key, until in self._quarantined.items() if until > now}
        self._quarantined[check.ticket.key] = now + _QUARANTINE_SECONDS
        with suppress(WatcherError), self._workspace.database.write() as connection:
            jobs.answer_with_failure(connection, check, reason)

    @property
    def _may_begin(self) -> bool:
        return not (self._health.fault or self._health.is_waiting)

    def _begin(self, ticket: Ticket) -> Check | None:
        if not ticket.urgent and self._quarantined.get(ticket.key, 0.0) > time.monotonic():
            return None
        with self._workspace.database.read() as connection:
            if ticket.job is None:
                found = load_for_check(connection, ticket.page_id)
            elif watch := jobs.watch_to_fetch(connection, ticket.job):
                found = (
                    watch,
                    Page(0, 0, watch.url, request_url(watch.url), may_be_private=not watch.public_only),
                    False,
                )
            else:
                return None
            if found is None or found[1].revision != ticket.revision:
                return None
            # robots.txt is read in every run, and for a command that waits, its job is a new run.
            has_job = ticket.urgent and (self._forever or self._workspace.uses_redis or ticket.job)
            asked_at = jobs.asked_at(connection, ticket) if has_job else None
        watch, page, muted = found
        if page.version and not is_current(watch, page):
            # Older versions may differ where the earlier rules did not look.
            page = replace(page, alerted_version=page.version, flips=Flips())
        return Check(ticket, watch, page, muted, self._frontier.now(), asked_at or 0.0)
