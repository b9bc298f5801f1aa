"""The scheduler of the spider `watch`: Scrapy's interface over the frontier, which the database feeds."""

import asyncio
from collections import deque
from typing import Any

from scrapy import Request, Spider
from scrapy.core import scheduler
from scrapy.crawler import Crawler

from watcher import compat
from watcher.check.periodic import PeriodicTasks
from watcher.download.hop import Hop, hop_of
from watcher.extensions import services
from watcher.watching import LINK, WatchTracker


class Scheduler(scheduler.BaseScheduler):
    """Gives a page only when its host is ready, so that no download slot is spent on a pause."""

    def __init__(self, crawler: Crawler, tracker: WatchTracker) -> None:
        self._crawler, self._tracker, self._run = crawler, tracker, tracker.run
        self._retries: deque[Request] = deque()
        self._alarm: asyncio.TimerHandle | None = None
        self._tasks: asyncio.Future[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Any:
        """Any other spider gets Scrapy's own."""
        tracker = services(crawler).checks
        return cls(crawler, tracker) if tracker else scheduler.Scheduler.from_crawler(crawler)

    def open(self, spider: Spider) -> None:
        loop, frontier = asyncio.get_running_loop(), self._run.frontier
        self._errback = getattr(spider, "no_reply", None)
        self._crawler.stats.set_value("scheduler/enqueued", len(frontier))
        if self._run.has_work:  # without any, it may have no right to send requests
            frontier.on_tickets = lambda: None if loop.is_closed() else loop.call_soon_threadsafe(self._wake)
            self._tasks = asyncio.ensure_future(PeriodicTasks(self._run).keep_going(self._wake))

    def close(self, reason: str) -> None:
        self._run.frontier.on_tickets = lambda: None
        if self._tasks:
            self._tasks.cancel()
        self._set_alarm(None)

    def has_pending_requests(self) -> bool:
        return self._run.has_work or bool(self._retries)

    def enqueue_request(self, request: Request) -> bool:
        """A link is held on its page's item: it is queued by that item's commit, which gives it a row."""
        if LINK in request.meta:
            link, item = request.meta[LINK]
            item.unseen.append(link)
        elif hop_of(request).check:  # from a middleware of the project's, within a check
            self._retries.append(request)
        else:
            return False
        self._crawler.stats.inc_value("scheduler/enqueued")
        return True

    def next_request(self) -> Request | None:
        if self._retries:
            request = self._retries.popleft()
        elif check := self._tracker.take():
            request = Hop.first(check)
            request.errback = self._errback
        else:
            self._set_alarm(self._run.queue.wait() if self._run.has_work else None)
            return None
        self._crawler.stats.inc_value("scheduler/dequeued")
        return request

    def _set_alarm(self, seconds: float | None) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = None if seconds is None else asyncio.get_running_loop().call_later(seconds, self._wake)

    def _wake(self) -> None:
        compat.wake_engine(self._crawler)
