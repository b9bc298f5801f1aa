"""Brings pages from the database to the frontier: those that are due, and those that a command waits for."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

from watcher.check.run import Run
from watcher.model.pages import Ticket
from watcher.store import backlog, jobs

PORTION = 5000  # tickets for each worker
_LONGEST_WAIT = 60.0
_LATE_COMMIT_SECONDS = 5.0
# A query that took a second is repeated after this many, so that querying stays a small part of the work.
_QUEUE_LOW, _QUEUE_FULL, _CAUGHT_UP = 5, 30, 1000


class _Throttle:
    """Spaces out a query by a multiple of the time that it last took."""

    def __init__(self) -> None:
        self._ended, self._took = -float("inf"), 0.0

    def is_due(self, factor: float, least: float) -> bool:
        return time.monotonic() - self._ended >= min(max(self._took * factor, least), _LONGEST_WAIT)

    @contextmanager
    def measured(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self._ended = time.monotonic()
        self._took = self._ended - started


class DuePages:
    """Queues the due pages: all in a sweep, and between sweeps those that have just fallen due."""

    def __init__(self, run: Run) -> None:
        self._run, self._sweep = run, _Throttle()
        self._fed_until = 0.0
        self._last: set[Ticket] = set()
        self._behind = False  # more is due than was queued

    def feed(self) -> None:
        run = self._run
        most = PORTION * run.frontier.workers
        queued, now = len(run.frontier), time.time()
        factor = _CAUGHT_UP if not self._behind else _QUEUE_FULL if queued > most / 4 else _QUEUE_LOW
        if self._sweep.is_due(factor, least=0.0 if self._behind else 2.0):
            with self._sweep.measured():
                self._behind = self._push(now, most, None)
        elif queued < 2 * most:
            since = min(self._fed_until, now) - _LATE_COMMIT_SECONDS
            self._behind |= self._push(now, most, since)
        self._fed_until = now

    def _push(self, now: float, most: int, since: float | None) -> bool:
        horizon = self._run.frontier.now() + _LONGEST_WAIT
        with self._run.workspace.database.read() as connection:
            due = backlog.portion(connection, now, horizon, most, since)
        # Looks overlap, and the last one has queued most of these. A sweep also mends what was lost.
        if new := [ticket for ticket in due if since is None or ticket not in self._last]:
            self._run.queue.push(new)
        self._last = set(due)
        return len(due) == most


class Jobs:
    """Queues jobs' open pages again and again, since a check that began before a job uses up its ticket."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._throttles: dict[int, _Throttle] = {}

    def feed(self, *, all_checks: bool) -> None:
        """Queue every fetch; of checks, all or only the run's own."""
        run = self._run
        with run.workspace.database.read() as connection:
            current = jobs.open_jobs(connection)
            self._throttles = {job: self._throttles.get(job) or _Throttle() for job in current}
            for job, options in current.items():
                is_own = run.awaited is not None and run.awaited.job == job
                if options:
                    run.queue.push([jobs.fetch_ticket(job, options)], urgent=True)
                elif (all_checks or is_own) and self._throttles[job].is_due(_QUEUE_FULL, least=0.0):
                    with self._throttles[job].measured():
                        run.queue.push(jobs.page_tickets(connection, job), urgent=True)
