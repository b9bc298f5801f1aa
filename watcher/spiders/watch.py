"""The built-in spider. Its scheduler gives it the due pages, and each reply gives links and an item."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from twisted.python.failure import Failure

from watcher import compat
from watcher.check.run import Run
from watcher.check.runs import checking
from watcher.config.keys import unknown_key
from watcher.config.lists import list_path
from watcher.config.options import KEYS, validate
from watcher.download.faults import fetch_for
from watcher.download.hop import hop_of
from watcher.download.replies import fetch_of
from watcher.errors import UsageError
from watcher.extensions import Services
from watcher.items import PageItem
from watcher.model.pages import CheckResult
from watcher.watches import manage
from watcher.watching import LINK, WatchTracker
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)

# In place of Scrapy's defaults. Its cookies, retries and redirects would each break a rule of conduct,
# and its file:, data:, ftp: and s3: handlers must stay out of a page's reach.
_DEFAULTS = {
    "SCHEDULER": "watcher.scheduler.Scheduler",
    "DOWNLOAD_HANDLERS_BASE": dict.fromkeys(("http", "https"), "watcher.download.handler.Handler"),
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "watcher.middlewares.RenderMiddleware": 580,
        "watcher.download.decompression.DecompressionMiddleware": 590,
        "watcher.download.proxy.ProxyMiddleware": 750,
        "watcher.middlewares.AddressMiddleware": 760,
        "watcher.middlewares.RedirectMiddleware": 780,
        "scrapy.downloadermiddlewares.stats.DownloaderStats": 850,
    },
    "SPIDER_MIDDLEWARES_BASE": {},
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    "CONCURRENT_ITEMS": 1,  # a page's links reach the scheduler before its item reaches the pipeline
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_WARNSIZE": 0,
    "WARN_ON_GENERATOR_RETURN_VALUE": False,  # it parses the spider's source
}
_SET_ASIDE = {
    "USER_AGENT": "set `agent` and `contact` in watcher.toml",
    "JOBDIR": "the database keeps a run's progress",
    "HTTPCACHE_ENABLED": "a cache would hide changes",
    "COOKIES_ENABLED": "a watch keeps no cookies",
    "DEFAULT_REQUEST_HEADERS": "set `headers` for the watch",
    "RETRY_TIMES": "a page that fails is tried again when it is due",
    "DOWNLOAD_TIMEOUT": "set `timeout` in watcher.toml",
    "DOWNLOAD_MAXSIZE": "set `max_body_mb` in watcher.toml",
    "DEPTH_LIMIT": "set `depth` for the watch",
}
_POLL_SECONDS = 0.05


class WatchSpider(Spider):
    """Arguments: `target` (a URL or a list file), `all=1`, `notify=0`, and any option of a watch."""

    name = "watch"
    tracker: WatchTracker

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        settings.setdict(_DEFAULTS, "addon")
        for name, advice in _SET_ASIDE.items():
            if settings[name] not in (None, False, "0", "False", "") and _is_set(settings, name):
                logger.warning("The spider `watch` sets %s aside: %s.", name, advice)
        settings.set("JOBDIR", None, settings.maxpriority())

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, run: Run | None = None, **kwargs: Any) -> Self:
        """Without `run`, as in a script of the user's, the arguments say what to check."""
        spider, stack = (
            super().from_crawler(crawler, *args, **{k: v for k, v in kwargs.items() if k not in KEYS}),
            ExitStack(),
        )
        run = run or stack.enter_context(run_for(crawler.settings, kwargs))
        tracker = Services(crawler, run, stack).checks
        assert tracker
        spider.tracker = tracker
        most = min(run.workspace.settings.concurrency, compat.MOST_AT_WORK)
        crawler.settings.set("CONCURRENT_REQUESTS", most, "spider")
        return spider

    async def start(self) -> AsyncIterator[CheckResult]:
        """The results that other processes get for this run are its items too."""
        run = self.tracker.run
        while True:
            while run.handed_over:
                results, run.handed_over = run.handed_over, []
                for result in results:
                    yield result
            if not (run.awaited and run.has_work):
                return
            await asyncio.sleep(_POLL_SECONDS)

    async def parse(self, response: Response, **kwargs: Any) -> AsyncIterator[Request | PageItem]:
        assert response.request
        hop = hop_of(response.request)
        assert hop.check
        try:
            item = await self.tracker.read(hop.check, fetch_of(response, hop))
        except Exception as error:
            self.tracker.abort(hop.check, error)
            return
        for link in item.followed:
            yield Request(link.request_url, meta={LINK: (link, item), "verbatim_url": True})
        yield item

    def no_reply(self, failure: Failure) -> Iterator[PageItem]:
        check, error = hop_of(failure.request).check, failure.value  # type: ignore[attr-defined]
        assert check
        assert error
        if fetch := fetch_for(error, self.tracker.run.workspace.settings):
            yield PageItem(check, fetch)
        else:
            self.tracker.abort(check, error)


@contextmanager
def run_for(settings: BaseSettings, arguments: Mapping[str, Any]) -> Iterator[Run]:
    """The run that spider arguments ask for."""
    given = {name: value for name, value in arguments.items() if not name.startswith("_")}

    def flag(name: str, default: str) -> bool:
        return str(given.pop(name, default)).lower() not in ("0", "false", "no", "")

    names_channel = any(mark in str(given.get("notify")) for mark in ("://", "${"))
    everything, notify = flag("all", "0"), names_channel or flag("notify", "1")
    target = given.pop("target", None) or given.pop("url", None)
    for name in given.keys() - KEYS:
        logger.warning("-a %s is not used: %s.", name, unknown_key(name, ["target", "all", *KEYS]))
    options = {name: value for name, value in given.items() if name in KEYS}
    is_job = "_job" in arguments  # Scrapyd starts several at once, and shows nobody an exit code
    with closing(Workspace.open(settings)) as workspace:
        if options and target:
            target = _watch_with(workspace, target, options)
        elif options:
            logger.warning("-a %s is not used: options need -a target=URL.", min(options))
        with checking(
            workspace, [target] if target else [], everything=everything, notify=notify, queues_up=is_job
        ) as run:
            yield run


def _watch_with(workspace: Workspace, target: str, options: Mapping[str, Any]) -> str:
    """Add the watch, or give it these options. Returns what names it."""
    if list_path(target):
        raise UsageError("A list's options belong in its columns, not in -a.")
    valid = validate({**options, "url": target}, target)
    with workspace.database.write() as connection:
        stored, _ = manage.add(connection, valid, workspace.settings)
        if changes := {k: v for k, v in valid.items() if k != "url" and stored.options.get(k) != v}:
            manage.edit(connection, stored, changes, (), workspace.settings)
    return stored.watch.name or target


def _is_set(settings: BaseSettings, name: str) -> bool:
    return (settings.getpriority(name) or 0) > SETTINGS_PRIORITIES["addon"]
