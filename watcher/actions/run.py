"""A crawl in progress: all that the Scrapy adapters share."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from watcher.actions.awaiting import Awaited
from watcher.actions.commit import Overtaken, commit, judge
from watcher.actions.desk import Desk
from watcher.actions.discovery import Discovery
from watcher.actions.outages import RETRY_SECONDS, Outage
from watcher.actions.visit import Visit
from watcher.actions.workspace import Workspace
from watcher.errors import AwayError, WatcherError
from watcher.frontier.local import LocalFrontier
from watcher.frontier.protocol import Frontier
from watcher.model.events import iso_time
from watcher.model.pages import Outcome, Page, Ticket
from watcher.policy.decide import refused
from watcher.policy.reading import Reading, same_bytes
from watcher.policy.rests import PATIENCE
from watcher.policy.urls import request_url
from watcher.store import errands
from watcher.store.errands import Line
from watcher.store.facts import set_fact
from watcher.store.pages import load_for_check

if TYPE_CHECKING:
    from watcher.frontier.shared.frontier import SharedFrontier

logger = logging.getLogger(__name__)
_RETRY_AFTER_FAULT = 5.0
_SHUN_SECONDS = 300.0


class Run:
    def __init__(self, workspace: Workspace, *, notify: bool = True, forever: bool = False) -> None:
        self.workspace = workspace
        self.notify = notify
        self.forever = forever
        # A longer `delay` is the operator's wish; less patience would never get past robots.txt.
        self.patience = max(PATIENCE, workspace.settings.delay)
        self.frontier: Frontier = LocalFrontier(self.patience)
        self.shared: SharedFrontier | None = None  # the same, once this run has joined a fleet
        self.awaited: Awaited | None = None  # what a single run in a fleet ends with
        self.discovery = Discovery(workspace, forever=forever)
        self.handed_over: list[Line] = []  # results that another process got for us
        self.fault: WatcherError | None = None  # ends a single run
        self.on_line: Callable[[Line], None] = lambda line: None
        self.wake: Callable[[], None] = lambda: None  # the scheduler sets it
        self.hand_over: Callable[[Line], None] = self.handed_over.append  # and this
        self.stands_by = False  # it has no right to send requests, and only shows others' results
        self.is_waiting = False  # for a server that is away
        self._outage = Outage()
        self._hold_until = 0.0
        self._broke_at = -float("inf")
        self._shunned: dict[int, float] = {}  # tickets that watcher itself failed at, and until when
        self._desk = Desk()

    @property
    def has_work(self) -> bool:
        left = not self.awaited.is_over if self.awaited else len(self.frontier) > 0
        return self.forever or (self.fault is None and left and not self.stands_by)

    def push(self, tickets: Iterable[Ticket], *, impatient: bool = False) -> None:
        if impatient or not self.forever:
            tickets = (replace(ticket, impatient=True) for ticket in tickets)
        self.frontier.push(tickets)
        self.wake()

    def next_visit(self) -> Visit | None:
        try:
            while (
                self._may_begin and time.monotonic() >= self._hold_until and (ticket := self.frontier.pop())
            ):
                try:
                    visit = self._begin(ticket)
                except Exception:
                    self.frontier.give_back(ticket)
                    raise
                if visit:
                    return visit
                self.frontier.done(ticket)
        except Exception as error:
            self.trouble(error)
        return None

    def wait(self) -> float | None:
        """Seconds until `next_visit` may give something; None if only a push or a result can cause that."""
        wait = self.frontier.wait() if self._may_begin else None
        return None if wait is None else max(wait, self._hold_until - time.monotonic())

    @property
    def _may_begin(self) -> bool:
        is_over = self.awaited is not None and self.awaited.is_over
        return not (self.fault or self.is_waiting or self.stands_by or is_over)

    async def read(self, visit: Visit) -> None:
        """Read what was fetched, as far as is needed, and find its links."""
        snapshot = visit.fetch.snapshot
        if snapshot is None or not visit.stores:
            return
        visit.reading = same_bytes(visit.watch, visit.page, snapshot)
        if visit.reading is None:
            await self._desk.make_room(visit)
            try:
                await self._desk.do(self.discovery.read, visit, snapshot)
            except WatcherError:
                raise
            except Exception as error:
                visit.reading = Reading(None, error=_our_fault(visit, error))

    async def finish(self, visit: Visit) -> Line | None:
        """Decide, commit, and queue what follows. None where there is no result to show."""
        visit.void |= not self.frontier.holds(visit.ticket)
        if visit.void:
            return None
        if visit.ticket.errand is not None:
            with self.workspace.database.write() as connection:
                errands.answer_fetch(connection, visit.ticket.errand, visit.fetch)
            return None
        outcome = await self._judge(visit)
        if outcome is None:
            self.push([replace(visit.ticket, confirming=True)])
            return None
        # A single run in a fleet checks others' pages too. Its own wish is in its errand.
        joined = self.shared is not None and not self.forever
        notify, for_others = self.notify or joined, self.forever or joined
        try:
            line, next_pages = commit(
                self.workspace, self.discovery, visit, outcome, notify=notify, for_others=for_others
            )
        except Overtaken:
            return None
        if self.shared:
            self.shared.checked += 1
        is_own = self.awaited is None or self.awaited.claim(visit.page.id)
        if is_own:
            self.on_line(line)
        self.discovery.committed(visit)
        if next_pages:
            self.push(next_pages, impatient=visit.ticket.impatient)
        return line if is_own else None

    def release(self, visit: Visit) -> None:
        """Called once for every visit, however it ended."""
        self._desk.clear(visit)
        if not visit.void:
            self.frontier.done(visit.ticket)
        elif self.forever and time.monotonic() - self._broke_at < RETRY_SECONDS:
            self._shun(visit)
        else:
            self.frontier.give_back(visit.ticket)
        self.wake()

    def collect(self) -> None:
        """Show the results that the fleet has got for this run."""
        if self.awaited:
            for line in self.awaited.collect():
                self.hand_over(line)
                self.on_line(line)
            if self.awaited.is_over:
                self.wake()

    def robots_since(self, ticket: Ticket) -> float:
        """robots.txt is read in every run, and for a command that waits, its errand is a new run."""
        since = self.shared.member.since if self.shared else 0.0
        if ticket.impatient and (self.forever or self.shared or ticket.errand):
            with self.workspace.database.read() as connection:
                since = max(since, errands.asked_at(connection, ticket) or 0.0)
        return since

    @contextmanager
    def guarding(self, visit: Visit) -> Iterator[None]:
        """Scrapy only logs a component's exception, and would lose the visit with its host's lease."""
        try:
            yield
        except Exception as error:
            visit.void = True
            self.trouble(error)

    def trouble(self, error: Exception) -> None:
        """watcher itself failed. A single run ends; `run` says so and goes on. The page stays due."""
        if not isinstance(error, WatcherError):
            logger.error("Unexpected error", exc_info=error)
            error = WatcherError(f"Unexpected error: {error!r}")
        if not self.forever:
            self.fault = self.fault or error
            self.wake()
        elif isinstance(error, AwayError):
            self.is_waiting = True
            self._outage.goes_on(error)
        else:
            self._broke_at = time.monotonic()
            if self._broke_at >= self._hold_until:
                logger.error("%s Trying again shortly.", error)
                self._hold_until = self._broke_at + _RETRY_AFTER_FAULT

    def all_is_well(self) -> None:
        """A round has reached the database."""
        if self.shared:
            self.shared.pulse()
            if fault := self.shared.member.fault:
                raise type(fault)(*fault.args)
        if self.is_waiting:
            # One that answers but takes no writes would have each page fetched over and over.
            with self.workspace.database.write(only="outage") as connection:
                set_fact(connection, "last outage", iso_time(time.time()))
            self.is_waiting = False
            self._outage.is_over()
            self.wake()

    def close(self) -> None:
        self._desk.close()
        self.discovery.close()

    def _shun(self, visit: Visit) -> None:
        """A page that cannot be stored is not fetched over and over, and nobody waits for it for ever."""
        self.frontier.done(visit.ticket)
        now = time.monotonic()
        self._shunned = {key: until for key, until in self._shunned.items() if until > now}
        self._shunned[visit.ticket.key] = now + _SHUN_SECONDS
        with suppress(WatcherError), self.workspace.database.write() as connection:
            errands.answer_with_failure(connection, visit.ticket, visit.page.url, visit.watch.label)

    def _begin(self, ticket: Ticket) -> Visit | None:
        if not ticket.impatient and self._shunned.get(ticket.key, 0.0) > time.monotonic():
            return None
        with self.workspace.database.read() as connection:
            if ticket.errand is not None:
                watch = errands.watch_to_fetch(connection, ticket.errand)
                if watch is None:
                    return None
                page = Page(0, 0, watch.url, request_url(watch.url), may_be_private=not watch.public_only)
                return Visit(ticket, watch, page, False, self.frontier.now())
            found = load_for_check(connection, ticket.page_id)
        if found is None or found[1].revision != ticket.revision:
            return None
        return Visit(ticket, *found, self.frontier.now())

    async def _judge(self, visit: Visit) -> Outcome | None:
        new = visit.reading.version if visit.reading else None
        try:
            if new and new.fingerprint != visit.page.fingerprint:
                return await self._desk.do(judge, self.workspace, self.discovery, visit)
            return judge(self.workspace, self.discovery, visit)
        except WatcherError:
            raise
        except Exception as error:
            failed = replace(visit.fetch, refusal="failed", reason=_our_fault(visit, error))
            return refused(visit.page, failed, time.time())


def _our_fault(visit: Visit, error: Exception) -> str:
    """One page that trips a bug must not end the run."""
    logger.error("Could not read %s", visit.page.url, exc_info=error)
    return f"watcher could not read this page ({type(error).__name__}); please report it"


def run_of(crawler: Any) -> Run:
    """The run of a Scrapy crawler, which its spider holds."""
    run: Run = crawler.spider.run
    return run
