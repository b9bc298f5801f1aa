"""Follows each request and item of a user's spider through Scrapy, and hands it to the right step."""

import logging
from collections import Counter
from contextlib import ExitStack
from contextvars import ContextVar
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, DropItem, IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from watcher import compat
from watcher.download.hop import Refusal, Stopping
from watcher.download.replies import status_words
from watcher.errors import WatcherError
from watcher.model.pages import GONE
from watcher.store.requests import State
from watcher.tracker import Tracker
from watcher.tracking import replies
from watcher.tracking.fields import BadItem
from watcher.tracking.identity import TAG, code_digest, tag_of, watch_options
from watcher.tracking.lifecycle import IS_RESENT, Lifecycle
from watcher.tracking.options import Options
from watcher.tracking.replay import split
from watcher.tracking.run import SpiderRun
from watcher.tracking.visit import Visit
from watcher.urls import canonical_url
from watcher.workspace import Workspace

logger = logging.getLogger(__name__)

_BATCH = 500  # items that wait to be written
_MOST_MESSAGES = 5  # of one kind; the stats count the rest
_RENDERED = ("playwright", "splash", "zyte_api", "zyte_api_automap")  # validators speak only of the shell
# Scrapy gives a pipeline no response, and a pipeline ahead may replace the item. The task's context remains.
_VISIT: ContextVar[Visit | None] = ContextVar("visit", default=None)
_PASSED: ContextVar[list[str] | None] = ContextVar("passed", default=None)


class SpiderTracker(Tracker):
    def __init__(self, crawler: Crawler, workspace: Workspace, stack: ExitStack) -> None:
        settings, spider, arguments = crawler.settings, crawler.spider, compat.spider_arguments(crawler)
        assert spider
        self._crawler, self._options = crawler, Options.from_settings(settings)
        watch, code = (
            watch_options(settings["BOT_NAME"], spider.name, arguments),
            code_digest(spider, self._options.key),
        )
        self.run = SpiderRun(workspace, watch, code, stack, waits="_job" in arguments)
        self.lifecycle = Lifecycle(crawler, self.run, self._options)
        self._open: dict[Visit, Response] = {}
        self._warnings = Counter[str]()
        crawler.signals.connect(self._scheduled, signals.request_scheduled)
        crawler.signals.connect(self._dropped, signals.request_dropped)
        crawler.signals.connect(self._callback_failed, signals.spider_error)
        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error):
            crawler.signals.connect(self._item_ended, signal)

    def attach(self) -> None:
        self.lifecycle.sees_replies = True

    def validators(self, request: Request) -> tuple[str | None, str | None]:
        tag = tag_of(request)
        # A cache of Scrapy's would keep the 304 in place of the page.
        is_indirect = self._crawler.settings.getbool("HTTPCACHE_ENABLED") or any(
            map(request.meta.get, _RENDERED)
        )
        return (
            (None, None)
            if tag is None or tag.is_new or is_indirect
            else replies.validators(self.run, request)
        )

    def stored_reply(self, request: Request, not_modified: Response) -> Response:
        return replies.last_reply(self.run, request.meta[TAG][0], request, not_modified) or not_modified

    def failed(self, request: Request, error: Exception) -> None:
        if isinstance(error, WatcherError):
            self.lifecycle.stop_crawl(error)
            raise Stopping from None  # or Scrapy would log a traceback for each request under way
        if isinstance(error, Stopping) or TAG not in request.meta:
            return
        if isinstance(error, Refusal):
            self._crawler.stats.inc_value(f"watcher/requests/{error.fetch.refusal}")
            is_final, reason = error.fetch.refusal == "blocked", str(error)
        else:
            is_final, reason = isinstance(error, IgnoreRequest), f"{type(error).__name__}: {error}"[:300]
        with self.lifecycle.guarded():
            steps = self.lifecycle.work()
            visit = steps.visit(request, request.url)
            visit.fault = "refused" if is_final else "failed", reason + _where(request)
            steps.write(visit)

    def begin(self, response: Response) -> None:
        _VISIT.set(None)
        if response.request and TAG in response.request.meta:
            with self.lifecycle.guarded():
                visit, status = self.lifecycle.work().visit(response.request, response.url), response.status
                if status >= 400:
                    may_pass = status >= 500 or status == 408
                    state: State = "gone" if status in GONE else "failed" if may_pass else "refused"
                    visit.fault = state, status_words(status) + _where(response.request)
                self._open[visit] = response
                _VISIT.set(visit)

    async def unseen(self, response: Response, output: list[Any], error: Exception | None) -> list[Any]:
        if (visit := self._visit_of(response)) is None:
            return output
        links, found = split(output)
        visit.item_count, visit.waiting, visit.link_count = len(found), len(found), len(links)
        if error:
            self._note_callback_error(visit, error)
        kept: list[Request] = []
        with self.lifecycle.guarded():
            steps = self.lifecycle.work()
            if not (output or visit.fault) and (known := visit.known) and (known.item_count or known.is_list):
                reason = replies.error_page_reason(self.run, known.key, response)
                visit.fault = ("failed", reason) if reason else None
            visit.replay = await steps.replay(visit, response, output)
            kept = steps.links.unseen(visit, links) if links else []
            if not found:
                self._finish_visit(visit)
        # The requests first: they are queued before an item can end the visit.
        return [*kept, *found]

    async def store(self, item: Any) -> Any:
        if IS_RESENT.get():
            return item
        steps, visit = self.lifecycle.work(), _VISIT.get()
        visit = visit if visit and visit in self._open else steps.loose
        try:
            finding = steps.judge(visit, item)
        except BadItem as bad:
            self._warn(f"items/{bad.stat}", f"An item of {visit.url or 'the spider'} is not tracked: {bad}.")
            visit.fault = visit.fault or ("bad", f"an item is not tracked: {bad}")
            return item
        result = finding.page.result if finding else "repeated"
        result = "unchanged" if result == "minor" else result
        self._crawler.stats.inc_value(f"watcher/items/{result}")
        if finding:
            _PASSED.set([finding.identity])
        if result in ("new", "changed") or (finding and finding.is_owed) or self._options.emit == "all":
            return item
        raise DropItem("the item has not changed", log_level="DEBUG")

    def _visit_of(self, response: object) -> Visit | None:
        visit = _VISIT.get()
        return visit if visit and response is not None and self._open.get(visit) is response else None

    def _finish_visit(self, visit: Visit) -> None:
        """Write a visit whose items have all left the pipelines, and release the lists that it held."""
        self.lifecycle.work().write(visit, self._open.pop(visit))
        if visit.has_new or not visit.has_known or self._options.all:
            for request in visit.held:
                self._crawler.engine.crawl(request)
        visit.replay, visit.held, visit.fingerprints = None, (), {}

    def _scheduled(self, request: Request) -> None:
        with self.lifecycle.guarded():
            steps = self.lifecycle.work()
            if TAG not in request.meta:
                steps.links.start(request)

    def _dropped(self, request: Request) -> None:
        """Note a request that was dropped for redirecting to a page which the crawl has had."""
        tag, redirects = tag_of(request), request.meta.get("redirect_urls")
        if tag and redirects and canonical_url(redirects[0]) == tag.url:
            with self.lifecycle.guarded():
                self.lifecycle.work().redirected.append(request)

    def _callback_failed(self, failure: Failure, response: object) -> None:
        """End the visit of a callback that raised and is no generator, and so gave no output."""
        if (visit := self._visit_of(response)) and failure.value and not visit.waiting:
            self._note_callback_error(visit, failure.value)
            with self.lifecycle.guarded():
                self._finish_visit(visit)

    def _note_callback_error(self, visit: Visit, error: BaseException) -> None:
        visit.fault = visit.fault or ("failed", f"its callback raised {error!r}"[:300])
        if not isinstance(error, CloseSpider):
            self._warn(
                "requests/callback_error", f"The callback of {visit.url} raised {error!r}. It stays due."
            )

    def _item_ended(self, response: object, failure: Failure | None = None) -> None:
        if IS_RESENT.get():
            return
        with self.lifecycle.guarded():
            steps, passed = self.lifecycle.work(), _PASSED.get()
            visit, identity = self._visit_of(response) or steps.loose, passed.pop() if passed else None
            if failure and isinstance(failure.value, WatcherError):
                self.lifecycle.stop_crawl(failure.value)
            if failure and identity:
                self.lifecycle.undelivered.add(identity)
            elif failure:
                visit.fault = visit.fault or ("bad", f"a pipeline raised {failure.value!r}"[:300])
            visit.waiting -= 1
            if visit.tag and not visit.waiting:
                self._finish_visit(visit)
            elif len(visit.findings) >= _BATCH:
                steps.write(visit, is_whole=False)

    def _warn(self, stat: str, message: str) -> None:
        self._crawler.stats.inc_value(f"watcher/{stat}")
        self._warnings[stat] += 1
        if self._warnings[stat] <= _MOST_MESSAGES:
            more = f" Further cases are only counted, in watcher/{stat}." * (
                self._warnings[stat] == _MOST_MESSAGES
            )
            logger.warning("%s%s", message, more)


def _where(request: Request) -> str:
    return f" at {canonical_url(request.url)}" if request.meta.get("redirect_urls") else ""
