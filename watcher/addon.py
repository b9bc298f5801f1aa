"""The add-on: one line of settings that makes any spider incremental, polite and crash-safe."""

import logging
from typing import Self

from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings
from scrapy.utils.misc import load_object

from watcher import compat
from watcher import settings as project
from watcher.errors import UsageError, WatcherError
from watcher.spiders.watch import WatchSpider
from watcher.workspace import named

logger = logging.getLogger(__name__)

_COMPONENTS = ("EXTENSIONS", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES")
_OWN_SCHEDULERS = ("scrapy.core.scheduler.Scheduler", "watcher.scheduler.Scheduler")
_REDIS_SCHEDULER = "scrapy_redis.scheduler.Scheduler"
_SHARED_SCHEDULER = "watcher.tracking.sharing.SharedScheduler"


class Addon:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        for name in ("asyncio", "twisted"):  # one of them logs the error of a crawl that could not start
            logging.getLogger(name).addFilter(_without_traceback)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        """Set REDIS_URL early: a RedisSpider connects before `update_settings` is called."""
        if (url := named(settings, "WATCHER_REDIS_URL")) and not settings["REDIS_HOST"]:
            settings.set("REDIS_URL", url, "addon")

    def update_settings(self, settings: Settings) -> None:
        for name in _COMPONENTS:
            for path, order in getattr(project, name).items():
                settings.setdefault_in_component_priority_dict(name, load_object(path), order)
        if isinstance(self._crawler.spider, WatchSpider):
            return
        # Ours reads robots.txt in its place, with Crawl-delay.
        settings.set_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", RobotsTxtMiddleware, None)
        if not compat.is_tool(self._crawler):
            _refuse_conflicts(settings)
            _choose_scheduler(settings, needs_redis=compat.is_redis_spider(self._crawler.spider))


def _without_traceback(record: logging.LogRecord) -> bool:
    """A log filter that reduces a record of one of watcher's own errors to its message."""
    if record.exc_info and isinstance(error := record.exc_info[1], WatcherError):
        record.name, record.msg, record.args, record.exc_info = "watcher", str(error), (), None
    return True


def _refuse_conflicts(settings: Settings) -> None:
    if settings["JOBDIR"]:
        raise UsageError(
            "JOBDIR cannot be used with watcher: its list of seen requests would hide every revisit. "
            "Unset it; a run that was stopped goes on from watcher's database."
        )
    if settings.getbool("TWISTED_REACTOR_ENABLED") and "Asyncio" not in (settings["TWISTED_REACTOR"] or ""):
        raise UsageError("TWISTED_REACTOR must be Scrapy's default for watcher, the asyncio reactor.")
    if "pickle" in str(settings["SCHEDULER_SERIALIZER"]):
        raise UsageError("SCHEDULER_SERIALIZER cannot be pickle with watcher, which queues JSON. Unset it.")
    if (
        not settings.getbool("ROBOTSTXT_OBEY")
        and settings.getpriority("ROBOTSTXT_OBEY") != SETTINGS_PRIORITIES["default"]
    ):
        logger.warning("ROBOTSTXT_OBEY = False is set aside: watcher always obeys robots.txt.")


def _choose_scheduler(settings: Settings, *, needs_redis: bool) -> None:
    """With Redis, use scrapy-redis's scheduler. One of the project's own stays."""
    chosen = settings["SCHEDULER"]
    path, *bases = (f"{kind.__module__}.{kind.__name__}" for kind in load_object(chosen).__mro__)
    has_redis = any(
        named(settings, "WATCHER_REDIS_URL") or settings[name] for name in ("REDIS_URL", "REDIS_HOST")
    )
    if not has_redis and (needs_redis or path == _REDIS_SCHEDULER):
        has_redis = True
        settings.set("REDIS_HOST", "localhost", "addon")  # scrapy-redis's default
    if has_redis and path in (*_OWN_SCHEDULERS, _REDIS_SCHEDULER):
        settings.set("SCHEDULER", _SHARED_SCHEDULER, settings.maxpriority())
    elif _REDIS_SCHEDULER in bases and _SHARED_SCHEDULER not in (path, *bases):
        raise UsageError(f"SCHEDULER {path} would pickle requests. Derive it from {_SHARED_SCHEDULER}.")
