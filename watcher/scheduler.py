"""Scrapy's scheduler interface over the frontier."""

from __future__ import annotations

import asyncio
from typing import Any, Self, cast

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from watcher.actions.rounds import Rounds
from watcher.actions.run import run_of
from watcher.download.hop import Hop


class Scheduler(BaseScheduler):
    """Gives out a page only when its host is ready, so that no download slot is spent on a pause."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._run = crawler, run_of(crawler)
        self._alarm: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> None:
        self._run.wake = self._wake
        self._rounds = asyncio.ensure_future(Rounds(self._run).keep_going())

    def close(self, reason: str) -> None:
        self._rounds.cancel()
        self._set_alarm(None)

    def has_pending_requests(self) -> bool:
        return self._run.has_work

    def enqueue_request(self, request: Request) -> bool:
        """Requests come from the database alone: a URL has its row before it is queued."""
        return False

    def next_request(self) -> Request | None:
        visit = self._run.next_visit()
        if visit is None:
            self._set_alarm(self._run.wait())
            return None
        request = Hop(visit, visit.page.may_be_private).request(visit.page.request_url)
        request.errback = cast(Any, self._crawler.spider).no_reply
        return request

    def _set_alarm(self, seconds: float | None) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = None if seconds is None else asyncio.get_running_loop().call_later(seconds, self._wake)

    def _wake(self) -> None:
        # An idle engine sleeps for 5 s, and Scrapy has no public way to wake it.
        if slot := self._crawler.engine._slot:
            slot.nextcall.schedule()
