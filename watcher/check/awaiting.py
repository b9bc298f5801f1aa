"""A command's wait for pages that other processes may check."""

from __future__ import annotations

from collections.abc import Collection
from typing import Protocol

from watcher.model.pages import CheckResult
from watcher.store import jobs
from watcher.store.database import Database


class Awaited(Protocol):
    job: int | None  # the one whose pages it waits for
    is_over: bool

    def collect(self) -> list[CheckResult]:
        """The results that have come since the last call. Sets `is_over`."""

    def claim(self, page_id: int) -> bool:
        """Whether the check that this process has just made is one to show. It is not collected then."""


class AwaitedPages:
    """Waits for the results of one job's pages."""

    def __init__(self, database: Database, job: int) -> None:
        self.job: int | None = job
        self.is_over = False
        self._database, self._job = database, job
        self._collected: set[int] = set()

    def collect(self) -> list[CheckResult]:
        with self._database.read() as connection:
            # In this order, so that no result can come between the last look and the end.
            is_over = not jobs.has_open_pages(connection, self._job)
            answers = jobs.page_answers(connection, self._job, but=self._collected)
        self._collected.update(answers)
        self.is_over = is_over
        return list(answers.values())

    def claim(self, page_id: int) -> bool:
        if page_id in self._collected:
            return False
        with self._database.read() as connection:
            if answered := jobs.is_answered(connection, self._job, page_id):
                self._collected.add(page_id)
        return answered


class AwaitedFetches:
    """Waits until some fetch jobs are answered. They have no results to show."""

    def __init__(self, database: Database, asked: Collection[int]) -> None:
        self.job: int | None = None
        self.is_over = False
        self._database, self._asked = database, asked

    def collect(self) -> list[CheckResult]:
        with self._database.read() as connection:
            self.is_over = jobs.open_jobs(connection).keys().isdisjoint(self._asked)
        return []

    def claim(self, page_id: int) -> bool:
        return False
