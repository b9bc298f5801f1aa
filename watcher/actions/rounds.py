"""What a crawl does once a second: take errands and, in `run`, feed due pages, follow files, send digests."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import Path

from watcher.actions.deliver import deliver
from watcher.actions.feeding import DuePages, Errands
from watcher.actions.retention import apply_retention
from watcher.actions.run import Run
from watcher.actions.sync import sync
from watcher.errors import UsageError
from watcher.store.files import all_files

logger = logging.getLogger(__name__)

_ROUND_SECONDS = 1.0
_AWAITING_SECONDS = 0.25
_FILES_SECONDS = 3.0
_DAY = 86400.0


class _Every:
    def __init__(self, seconds: Callable[[], float], *, at_once: bool) -> None:
        self._seconds = seconds
        self._last = -float("inf") if at_once else time.monotonic()

    def tick(self) -> bool:
        """True once in each period, which then starts anew."""
        if due := time.monotonic() - self._last >= self._seconds():
            self._last = time.monotonic()
        return due


class _Chore:
    """Slow work in a thread, which is not begun again until it has ended."""

    def __init__(self, run: Run, every: _Every, work: Callable[[], None]) -> None:
        self._run, self._every, self._work = run, every, work
        self._doing: asyncio.Future[None] | None = None

    def is_due(self) -> bool:
        return (self._doing is None or self._doing.done()) and self._every.tick()

    def begin(self) -> None:
        self._doing = asyncio.get_running_loop().run_in_executor(None, self._work)
        self._doing.add_done_callback(self._ended)

    def _ended(self, doing: asyncio.Future[None]) -> None:
        if not doing.cancelled() and isinstance(error := doing.exception(), Exception):
            self._run.trouble(error)


class Rounds:
    """In a fleet, every worker follows its own files, and only the leader does the rest."""

    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace
        self._term: str | None = None
        self._due, self._errands = DuePages(run), Errands(run)
        self._problems: list[str] = []
        self._file_states: dict[str, object] | None = None
        self._files_due = _Every(lambda: _FILES_SECONDS, at_once=True)
        self._errands_due = _Every(lambda: _ROUND_SECONDS, at_once=True)
        period = _Every(lambda: self._workspace.settings.digest_every, at_once=False)
        self._digest = _Chore(run, period, self._send)
        self._retention = _Chore(run, _Every(lambda: _DAY, at_once=True), self._apply_retention)

    async def keep_going(self) -> None:
        while True:
            started = time.monotonic()
            self.go()
            usual = _AWAITING_SECONDS if self._run.awaited else _ROUND_SECONDS
            await asyncio.sleep(max(usual, min(5 * (time.monotonic() - started), 3 * _ROUND_SECONDS)))

    def go(self) -> None:
        run = self._run
        try:
            if run.forever:
                self._round_of_a_worker()
            elif self._errands_due.tick():
                self._errands.feed(all_checks=False)
            run.collect()
            run.all_is_well()
        except Exception as error:
            run.trouble(error)

    def _round_of_a_worker(self) -> None:
        run = self._run
        if self._files_due.tick() or run.is_waiting:  # which also shows whether the database is back
            self._follow_files()
        term = run.frontier.term()
        if term != self._term:
            self._term, self._due, self._errands = term, DuePages(run), Errands(run)
        if term is None:
            return
        if run.shared:
            from watcher.actions.start_urls import take_start_urls

            take_start_urls(self._workspace)
        self._due.feed()
        self._errands.feed(all_checks=True)
        if self._digest.is_due():
            run.discovery.before_digest()
            self._digest.begin()
        if self._retention.is_due():
            self._retention.begin()

    def _follow_files(self) -> None:
        with self._workspace.database.read() as connection:
            states = {path: _state_of(path) for path in all_files(connection)}
        if states == self._file_states:
            return
        try:
            self._workspace.reload_settings()
            problems = sync(self._workspace)
        except UsageError as error:
            problems = [f"{error} The watches go on as they were."]
        for problem in problems:
            if problem not in self._problems:
                logger.warning("%s", problem)
        self._problems, self._file_states = problems, states
        self._due = DuePages(self._run)  # a shorter interval makes pages due in the past

    def _send(self) -> None:
        for problem in deliver(self._workspace, back_off=True) if self._run.notify else ():
            logger.warning("Not delivered to %s. It will be tried again.", problem.rstrip("."))

    def _apply_retention(self) -> None:
        apply_retention(self._workspace)


def _state_of(path: str) -> object:
    try:
        found = Path(path).stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
