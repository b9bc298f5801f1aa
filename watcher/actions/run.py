"""A crawl in progress: all that the Scrapy adapters share."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from watcher.actions.commit import Overtaken, commit, judge
from watcher.actions.discovery import Discovery
from watcher.actions.visit import Visit
from watcher.actions.workspace import Workspace
from watcher.errors import WatcherError
from watcher.frontier.local import LocalFrontier
from watcher.frontier.protocol import Frontier
from watcher.model.pages import Outcome, Page, Ticket
from watcher.policy.decide import refused
from watcher.policy.reading import Reading, same_bytes
from watcher.policy.rests import PATIENCE
from watcher.policy.urls import request_url
from watcher.store import errands
from watcher.store.errands import Line
from watcher.store.pages import load_for_check

logger = logging.getLogger(__name__)
T = TypeVar("T")
_RETRY_AFTER_FAULT = 5.0


class Run:
    def __init__(
        self, workspace: Workspace, *, notify: bool = True, everything: bool = False, forever: bool = False
    ) -> None:
        self.workspace = workspace
        self.notify = notify
        self.forever = forever
        # A longer `delay` is the operator's wish; less patience would never get past robots.txt.
        self.patience = max(PATIENCE, workspace.settings.delay)
        self.frontier: Frontier = LocalFrontier(self.patience)
        self.discovery = Discovery(workspace, everything=everything, forever=forever)
        self.handed_over: list[Line] = []  # results that another process got for us
        self.robots_stale: dict[str, float] = {}  # for each host, robots.txt from before then is read again
        self.fault: WatcherError | None = None  # ends a single run
        self.on_line: Callable[[Line], None] = lambda line: None
        self.wake: Callable[[], None] = lambda: None  # the scheduler sets it
        self._hold_until = 0.0
        # Reading and diffing can take seconds, in which replies must not time out.
        self._reading_thread = ThreadPoolExecutor(1, "reading")

    @property
    def has_work(self) -> bool:
        return self.forever or (self.fault is None and len(self.frontier) > 0)

    def push(self, tickets: Iterable[Ticket], *, impatient: bool = False) -> None:
        if impatient or not self.forever:
            tickets = (replace(ticket, impatient=True) for ticket in tickets)
        self.frontier.push(tickets)
        self.wake()

    def next_visit(self) -> Visit | None:
        while self.fault is None and time.monotonic() >= self._hold_until and (ticket := self.frontier.pop()):
            try:
                if visit := self._begin(ticket):
                    return visit
            except WatcherError as error:
                self.trouble(error)
            self.frontier.done(ticket)
        return None

    def wait(self) -> float | None:
        """Seconds until `next_visit` may give something; None if only a push or a result can cause that."""
        wait = None if self.fault else self.frontier.wait()
        return None if wait is None else max(wait, self._hold_until - time.monotonic())

    async def read(self, visit: Visit) -> None:
        """Read what was fetched, as far as is needed, and find its links."""
        snapshot = visit.fetch.snapshot
        if snapshot is None or not visit.stores:
            return
        visit.reading = same_bytes(visit.watch, visit.page, snapshot)
        if visit.reading is None:
            try:
                await self._aside(self.discovery.read, visit, snapshot)
            except WatcherError:
                raise
            except Exception as error:
                visit.reading = Reading(None, error=_our_fault(visit, error))

    async def finish(self, visit: Visit) -> Line | None:
        """Decide, commit, and queue what follows. None where there is no result to show."""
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
        try:
            line, next_pages = commit(
                self.workspace, self.discovery, visit, outcome, notify=self.notify, for_others=self.forever
            )
        except Overtaken:
            return None
        self.on_line(line)
        self.discovery.committed(visit)
        if next_pages:
            self.push(next_pages, impatient=visit.ticket.impatient)
        return line

    def release(self, visit: Visit) -> None:
        """Called once for every visit, however it ended."""
        self.frontier.done(visit.ticket)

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
        elif time.monotonic() >= self._hold_until:
            logger.error("%s Trying again shortly.", error)
            self._hold_until = time.monotonic() + _RETRY_AFTER_FAULT

    def close(self) -> None:
        self._reading_thread.shutdown()
        self.discovery.close()

    def _begin(self, ticket: Ticket) -> Visit | None:
        with self.workspace.database.read() as connection:
            if ticket.errand is not None:
                watch = errands.watch_to_fetch(connection, ticket.errand)
                if watch is None:
                    return None
                page = Page(0, 0, watch.url, request_url(watch.url), may_be_private=not watch.public_only)
                return Visit(ticket, watch, page, False, time.time())
            found = load_for_check(connection, ticket.page_id)
        if found is None or found[1].revision != ticket.revision:
            return None
        return Visit(ticket, *found, time.time())

    async def _judge(self, visit: Visit) -> Outcome | None:
        new = visit.reading.version if visit.reading else None
        try:
            if new and new.fingerprint != visit.page.fingerprint:
                return await self._aside(judge, self.workspace, self.discovery, visit)
            return judge(self.workspace, self.discovery, visit)
        except WatcherError:
            raise
        except Exception as error:
            failed = replace(visit.fetch, refusal="failed", reason=_our_fault(visit, error))
            return refused(visit.page, failed, time.time())

    async def _aside(self, work: Callable[..., T], *args: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._reading_thread, work, *args)


def _our_fault(visit: Visit, error: Exception) -> str:
    """One page that trips a bug must not end the run."""
    logger.error("Could not read %s", visit.page.url, exc_info=error)
    return f"watcher could not read this page ({type(error).__name__}); please report it"


def run_of(crawler: Any) -> Run:
    """The run of a Scrapy crawler, which its spider holds."""
    run: Run = crawler.spider.run
    return run
