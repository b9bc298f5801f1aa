"""Scrapy's scheduler interface over the frontier: our own in one process, and scrapy-redis's in a fleet."""

from __future__ import annotations

import asyncio
import json
from typing import Any, Self, cast

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter

from watcher.actions.rounds import Rounds
from watcher.actions.run import run_of
from watcher.download.hop import Hop
from watcher.store.errands import Line


class HostQueue:
    """A queue class as scrapy-redis takes one. It gives a page only when its host is ready.

    The frontier stays the run's, since a lease outlasts `pop` until the page's result is committed.
    """

    def __init__(self, spider: Spider, **_connection: object) -> None:
        self._spider, self._run = spider, run_of(spider.crawler)

    def __len__(self) -> int:
        return len(self._run.frontier)

    def pop(self, timeout: float = 0) -> Request | None:
        visit = self._run.next_visit()
        if visit is None:
            return None
        request = Hop.first(visit)
        request.errback = cast(Any, self._spider).no_reply
        return request


class Scheduler(BaseScheduler):
    """Wakes the engine when a host is ready, so that no download slot is spent on a pause."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._run = crawler, run_of(crawler)
        self._alarm: asyncio.TimerHandle | None = None
        self._items: set[asyncio.Future[None]] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> None:
        run, loop = self._run, asyncio.get_running_loop()
        self._next = self._redis_scheduler(spider).next_request if run.shared else HostQueue(spider).pop
        run.wake, run.hand_over = self._wake, self._export
        if run.shared:
            run.shared.on_tickets = lambda: (
                None if loop.is_closed() else loop.call_soon_threadsafe(self._wake)
            )
        self._rounds = asyncio.ensure_future(Rounds(run).keep_going())

    def close(self, reason: str) -> None:
        self._run.wake, self._run.hand_over = lambda: None, self._run.handed_over.append
        if self._run.shared:
            self._run.shared.on_tickets = lambda: None
        self._rounds.cancel()
        self._set_alarm(None)

    def has_pending_requests(self) -> bool:
        return self._run.has_work or bool(self._items)

    def enqueue_request(self, request: Request) -> bool:
        """Requests come from the database alone: a URL has its row before it is queued."""
        return False

    def next_request(self) -> Request | None:
        request: Request | None = self._next()
        if request is None:
            self._set_alarm(self._run.wait())
        return request

    def _redis_scheduler(self, spider: Spider) -> Any:
        from scrapy_redis.scheduler import Scheduler as RedisScheduler

        scheduler = RedisScheduler(
            self._run.workspace.redis,
            persist=True,
            queue_key="watcher:queue",
            queue_cls=HostQueue,
            dupefilter=BaseDupeFilter(),  # revisits are the point; the spider middleware drops seen links
            serializer=json,
        )
        scheduler.open(spider)
        return scheduler

    def _export(self, line: Line) -> None:
        """A result that came from the fleet is an item like any other."""
        item = asyncio.ensure_future(self._crawler.engine.scraper.start_itemproc_async(line, response=None))
        self._items.add(item)
        item.add_done_callback(self._items.discard)
        item.add_done_callback(lambda _: self._wake())

    def _set_alarm(self, seconds: float | None) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = None if seconds is None else asyncio.get_running_loop().call_later(seconds, self._wake)

    def _wake(self) -> None:
        # An idle engine sleeps for 5 s, and Scrapy has no public way to wake it.
        if (slot := self._crawler.engine._slot) and slot.closing is None:
            slot.nextcall.schedule()
