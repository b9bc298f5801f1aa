"""What a crawl does once a second: take errands and, in `run`, feed due pages, follow files, send digests."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable

from watcher.actions.deliver import deliver
from watcher.actions.run import Run
from watcher.actions.sync import sync
from watcher.errors import UsageError
from watcher.store import errands, pages

logger = logging.getLogger(__name__)

_ROUND_SECONDS = 1.0
_FILES_SECONDS = 5.0
_SWEEP_SECONDS = 60.0  # between these, only pages that have just fallen due are looked up
_LATE_COMMIT_SECONDS = 5.0


class _Every:
    def __init__(self, seconds: Callable[[], float], *, at_once: bool) -> None:
        self._seconds = seconds
        self._last = -float("inf") if at_once else time.monotonic()

    def __bool__(self) -> bool:
        if due := time.monotonic() - self._last >= self._seconds():
            self._last = time.monotonic()
        return due


class Rounds:
    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace
        self._fed_until = 0.0
        self._errands: set[int] = set()
        self._problems: list[str] = []
        self._sending: asyncio.Future[None] | None = None
        self._sweep = _Every(lambda: _SWEEP_SECONDS, at_once=True)
        self._files = _Every(lambda: _FILES_SECONDS, at_once=True)
        self._digest = _Every(lambda: self._workspace.settings.digest_every, at_once=False)

    async def keep_going(self) -> None:
        while True:
            try:
                self._round()
            except Exception as error:
                self._run.trouble(error)
            await asyncio.sleep(_ROUND_SECONDS)

    def _round(self) -> None:
        if self._run.forever:
            if self._files:
                self._follow_files()
            self._feed()
            if (self._sending is None or self._sending.done()) and self._digest:
                self._run.discovery.before_digest()
                if self._run.notify:
                    self._sending = asyncio.get_running_loop().run_in_executor(None, self._send)
        self._take_errands()

    def _follow_files(self) -> None:
        try:
            self._workspace.reload_settings()
            problems = sync(self._workspace)
        except UsageError as error:
            problems = [f"{error} The watches go on as they were."]
        for problem in problems:
            if problem not in self._problems:
                logger.warning("%s", problem)
        self._problems = problems

    def _feed(self) -> None:
        now = time.time()
        since = None if self._sweep else min(self._fed_until, now) - _LATE_COMMIT_SECONDS
        with self._workspace.database.read() as connection:
            due = pages.tickets_due(connection, now, since)
        self._fed_until = now
        if due:
            self._run.push(due)

    def _take_errands(self) -> None:
        with self._workspace.database.read() as connection:
            current = errands.open_errands(connection)
            for errand_id, options in current.items():
                if options:
                    tickets = [errands.fetch_ticket(errand_id, options)]
                else:
                    tickets = errands.page_tickets(connection, errand_id) if self._run.forever else []
                if errand_id not in self._errands:
                    # For whoever waits, this is a new run, and robots.txt is read in every run.
                    self._run.robots_stale |= {ticket.host: time.monotonic() for ticket in tickets}
                self._run.push(tickets, impatient=True)
        self._errands = set(current)

    def _send(self) -> None:
        try:
            for problem in deliver(self._workspace, back_off=True):
                logger.warning("%s It will be tried again.", problem)
        except Exception as error:
            self._run.trouble(error)
