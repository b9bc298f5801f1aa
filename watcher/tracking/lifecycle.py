"""One process of a user's spider: joining a run, waiting for the others, and ending it."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, DontCloseSpider

from watcher import compat
from watcher.check.runs import close_run
from watcher.errors import DeliveryError, WatcherError
from watcher.signals import announce
from watcher.tracking.ending import end_run
from watcher.tracking.judge import last_item
from watcher.tracking.options import Options
from watcher.tracking.run import SpiderRun
from watcher.tracking.steps import SpiderSteps

logger = logging.getLogger(__name__)

IS_RESENT: ContextVar[bool] = ContextVar("resent", default=False)  # true for the items of `_resend`
_STATS = (
    "items/new",
    "items/changed",
    "items/unchanged",
    "items/removed",
    "requests/seen",
    "responses/not_modified",
)
_POLL_SECONDS = 0.1


class Lifecycle:
    def __init__(self, crawler: Crawler, run: SpiderRun, options: Options) -> None:
        settings, spider = crawler.settings, crawler.spider
        assert spider
        self._crawler, self.run, self._options = crawler, run, options
        # Runs with other arguments are other crawls.
        name = {"spider": f"{spider.name}:{run.watch.id}" if "?" in run.watch.url else spider.name}
        self.redis_keys = (
            settings.get("SCHEDULER_QUEUE_KEY", "%(spider)s:requests") % name,
            settings.get("SCHEDULER_DUPEFILTER_KEY", "%(spider)s:dupefilter") % name,
        )
        self.is_busy = False
        self.sees_replies = False  # without the spider middleware, nothing says which pages were read
        self.undelivered: set[str] = set()  # the items that a later pipeline failed at
        self._is_redis_spider = compat.is_redis_spider(spider)  # each batch of start URLs is a run
        self._steps: SpiderSteps | None = None
        self._task: asyncio.Future[None] | None = None
        self._poll: asyncio.TimerHandle | None = None
        self._has_resent = self._has_failed = False
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._idle, signals.spider_idle)
        crawler.signals.connect(self._closed, signals.spider_closed)

    def work(self) -> SpiderSteps:
        """Take part in a run, and have the other processes wait for what this one's requests lead to."""
        run, settings = self.run, self._crawler.settings
        if self._steps is None:
            # Everything else is found again from the start requests, but a RedisSpider's are in the queue.
            persists = self._is_redis_spider or settings.getbool("SCHEDULER_PERSIST")
            run.join(self.redis_keys[persists and not settings.getbool("SCHEDULER_FLUSH_ON_START") :])
            self._steps, self._has_resent = (
                SpiderSteps(self._crawler, run, self._options, self.guarded),
                False,
            )
        elif not self.is_busy:
            run.set_busy(True)
        self.is_busy = True
        return self._steps

    def close(self) -> None:
        """Leave for good. It is called after the feeds are stored."""
        stored = not any(
            name.startswith("feedexport/failed_count") for name in self._crawler.stats.get_stats()
        )
        with self.guarded():
            self.run.retire(self.undelivered, delivered=stored)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Stop the crawl on an error. Scrapy would only log it, and crawl on with nothing stored."""
        try:
            yield
        except Exception as error:
            self.stop_crawl(error)

    def stop_crawl(self, error: Exception) -> None:
        if not self._has_failed:
            self._has_failed = True
            logger.error(
                "%s The crawl stops.", error, exc_info=None if isinstance(error, WatcherError) else error
            )
            if self._crawler.engine.spider:
                self._task = asyncio.ensure_future(
                    self._crawler.engine.close_spider_async(reason="watcher_error")
                )

    def _opened(self) -> None:
        if self.run.is_paused:
            logger.warning("%s is paused. `watcher resume` starts it again.", self.run.watch.label)
            raise CloseSpider("paused")
        for name in _STATS:
            self._crawler.stats.inc_value(f"watcher/{name}", 0)
        if not self._is_redis_spider:
            with self.guarded():
                self.work()

    def _idle(self) -> None:
        is_over = False
        with self.guarded():
            is_over = self._is_finished()
        if self.run.workspace.uses_redis:  # nothing tells when the shared queue gains a request
            if self._poll:
                self._poll.cancel()
            self._poll = asyncio.get_running_loop().call_later(
                _POLL_SECONDS, compat.wake_engine, self._crawler
            )
        if not is_over:
            raise DontCloseSpider

    def _is_finished(self) -> bool:
        """Take one step towards the run's end. True when this process has nothing left to do."""
        if (self._task and not self._task.done()) or not self._crawler.engine.spider_is_idle():
            return False
        if self._steps is None:
            return True
        if self.is_busy:
            self._steps.write_redirected()
            self.run.set_busy(False)
            self.is_busy = False
        if self.run.others_are_busy():
            return False
        if self._has_resent and not self._is_redis_spider:
            return True
        self._task = asyncio.ensure_future(self._leave(None) if self._has_resent else self._resend())
        self._task.add_done_callback(lambda _: compat.wake_engine(self._crawler))
        return False

    async def _resend(self) -> None:
        """Pass on from the store what a broken run had passed on, and this one has not come by again."""
        self._has_resent = True
        IS_RESENT.set(True)
        scraper = self._crawler.engine.scraper
        with self.guarded():
            for page in self.run.take_owed():
                with self.run.workspace.database.read() as connection:
                    item = last_item(connection, page)
                if item and self._steps:
                    await scraper.start_itemproc_async(self._steps.rebuilt(item.fields), response=None)

    async def _closed(self, reason: str) -> None:
        if self._task and not self._has_failed:
            await self._task
        self.is_busy = False
        if deferred := self._crawler.stats.get_value("watcher/requests/deferred"):
            logger.warning("A host asked for a rest or a long pause. Requests left for later: %d.", deferred)
        await self._leave(None if reason == "finished" else f"the run ended early ({reason})")

    async def _leave(self, problem: str | None) -> None:
        run, steps = self.run, self._steps
        if steps is None or self.is_busy:  # a RedisSpider has got start URLs meanwhile
            return
        self._steps = None
        with self.guarded():
            steps.write(steps.loose, is_whole=False)
            with run.leaving(problem or (steps.loose.fault[1] if steps.loose.fault else None)) as last:
                if last is None:
                    return
                removes = self.sees_replies and not self._options.stop_at_seen
                events, removed = end_run(
                    last[0], run, last[1], removes=removes, partial=self._is_redis_spider
                )
            self._crawler.stats.inc_value("watcher/items/removed", removed)
            announce(self._crawler, events)
            try:
                await asyncio.to_thread(close_run, run.workspace)
            except DeliveryError as error:
                logger.error("%s", error)
