"""What a crawl does once a second: take jobs and, in `run`, feed due pages, follow files, send digests."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import Path

from watcher.check.feeding import DuePages, Jobs
from watcher.check.run import Run
from watcher.check.start_urls import take_start_urls
from watcher.errors import UsageError
from watcher.history.pruning import prune
from watcher.model.events import iso_time
from watcher.notify.deliver import deliver, next_digest
from watcher.notify.ping import ping
from watcher.notify.routing import settings_for
from watcher.store.facts import set_fact
from watcher.store.files import all_files
from watcher.watches.sync import sync

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1.0
_AWAITING_SECONDS = 0.25
_FILES_SECONDS = 3.0
_PING_SECONDS = 60.0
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


class _SlowTask:
    """Slow work in a thread, which is not begun again until it has ended."""

    def __init__(self, run: Run, every: _Every, work: Callable[[], object]) -> None:
        self._run, self._every, self._work = run, every, work
        self._doing: asyncio.Future[object] | None = None

    @property
    def is_idle(self) -> bool:
        return self._doing is None or self._doing.done()

    def is_due(self) -> bool:
        return self.is_idle and self._every.tick()

    def begin(self) -> None:
        self._doing = asyncio.get_running_loop().run_in_executor(None, self._work)
        self._doing.add_done_callback(self._ended)

    def _ended(self, doing: asyncio.Future[object]) -> None:
        if not doing.cancelled() and isinstance(error := doing.exception(), Exception):
            self._run.health.report(error)


class PeriodicTasks:
    """The tasks of a crawl. In a fleet, every worker follows its own files, and the leader does the rest."""

    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace
        self._term: str | None = None
        self._due, self._jobs = DuePages(run), Jobs(run)
        self._problems: list[str] = []
        self._file_states: dict[str, object] | None = None
        self._files_due = _Every(lambda: _FILES_SECONDS, at_once=True)
        self._jobs_due = _Every(lambda: _TICK_SECONDS, at_once=True)
        period = _Every(lambda: self._workspace.settings.digest_every, at_once=False)
        self._digest = _SlowTask(run, period, self._send)
        self._ping_due = _Every(lambda: _PING_SECONDS, at_once=True)
        self._hour_checked_at = time.time()
        self._retention = _SlowTask(run, _Every(lambda: _DAY, at_once=True), lambda: prune(self._workspace))

    async def keep_going(self, wake: Callable[[], None]) -> None:
        while True:
            started = time.monotonic()
            self.go()
            wake()
            usual = _AWAITING_SECONDS if self._run.awaited else _TICK_SECONDS
            await asyncio.sleep(max(usual, min(5 * (time.monotonic() - started), 3 * _TICK_SECONDS)))

    def go(self) -> None:
        run = self._run
        try:
            if run.forever:
                self._as_a_worker()
            elif self._jobs_due.tick():
                self._jobs.feed(all_checks=False)
            run.collect()
            self._recover()
        except Exception as error:
            run.health.report(error)

    def _as_a_worker(self) -> None:
        run = self._run
        if self._files_due.tick() or run.health.is_waiting:  # which also shows whether the database is back
            self._follow_files()
        term = run.frontier.term()
        if term != self._term:
            self._term, self._due, self._jobs = term, DuePages(run), Jobs(run)
        if term is None:
            return
        if self._workspace.uses_redis:
            take_start_urls(self._workspace)
        self._due.feed()
        self._jobs.feed(all_checks=True)
        if self._digest.is_due() or (self._digest.is_idle and self._is_digest_hour()):
            run.steps.save_filters()
            self._digest.begin()
        if self._retention.is_due():
            self._retention.begin()

    def _follow_files(self) -> None:
        self._workspace.follow_saved()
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

    def _is_digest_hour(self) -> bool:
        """Whether a `digest_at` has come since the last call. It does not wait for `digest_every`."""
        settings, since, now = self._workspace.settings, self._hour_checked_at, time.time()
        if since // 60 == now // 60:
            return False
        self._hour_checked_at = now
        hour = next_digest([settings, *(settings_for(c.url, settings) for c in settings.channels)], since)
        return hour is not None and hour <= now

    def _send(self) -> None:
        if not self._run.notify:
            return
        for problem in deliver(self._workspace, back_off=True):
            logger.warning("Not delivered to %s. It will be tried again.", problem.rstrip("."))
        if self._ping_due.tick():
            ping(self._workspace)

    def _recover(self) -> None:
        """Renew the locks and end a wait, now that this tick has reached the database."""
        self._workspace.database.renew_claims()
        self._run.frontier.pulse()
        if self._run.health.is_waiting:
            # One that answers but takes no writes would have each page fetched over and over.
            with self._workspace.database.write(only="outage") as connection:
                set_fact(connection, "last outage", iso_time(time.time()))
            self._run.health.recover()


def _state_of(path: str) -> object:
    try:
        found = Path(path).stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
