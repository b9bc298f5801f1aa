"""The spider: each reply becomes a visit, with its document and its links."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from watcher.actions.checking import checking
from watcher.actions.run import Run
from watcher.actions.visit import Visit
from watcher.actions.workspace import Workspace
from watcher.download.faults import fetch_for
from watcher.download.hop import Stopping, hop_of
from watcher.download.replies import fetch_of
from watcher.store.errands import Line


class WatchSpider(Spider):
    """Arguments: `target` (a URL or a list file), `all=1`, `notify=0`."""

    name = "watch"
    run: Run
    _own_run: ExitStack

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._own_run = ExitStack()
        if "run" not in kwargs:  # started by a script of the user's
            spider.run = spider._own_run.enter_context(run_for(crawler.settings, kwargs))
        crawler.settings.set("CONCURRENT_REQUESTS", spider.run.workspace.settings.concurrency, "spider")
        return spider

    async def start(self) -> AsyncIterator[Line]:
        """Requests come from the scheduler. These are results that a running `watcher run` got for us."""
        for line in self.run.handed_over:
            yield line

    async def parse(self, response: Response, **kwargs: Any) -> AsyncIterator[Visit]:
        assert response.request
        hop = hop_of(response.request)
        with self.run.guarding(hop.visit):
            hop.visit.fetch = fetch_of(response, hop)
            await self.run.read(hop.visit)
        yield hop.visit

    def no_reply(self, failure: Failure) -> Iterator[Visit]:
        visit = hop_of(failure.request).visit  # type: ignore[attr-defined]
        error = failure.value
        assert isinstance(error, Exception)
        if fetch := fetch_for(error, self.run.workspace.settings):
            visit.fetch = fetch
        else:
            visit.void = True
            if not isinstance(error, Stopping):
                self.run.trouble(error)
        yield visit

    def closed(self, reason: str) -> None:
        self._own_run.close()


@contextmanager
def run_for(settings: BaseSettings, arguments: dict[str, Any]) -> Iterator[Run]:
    """The run that spider arguments ask for."""

    def flag(name: str, default: str) -> bool:
        return str(arguments.get(name, default)).lower() not in ("0", "false", "no", "")

    targets = [arguments["target"]] if arguments.get("target") else []
    everything, notify = flag("all", "0"), flag("notify", "1")
    is_job = "_job" in arguments  # Scrapyd starts several at once, and shows nobody an exit code
    with (
        closing(Workspace.open(settings)) as workspace,
        checking(workspace, targets, everything=everything, notify=notify, queues_up=is_job) as run,
    ):
        yield run
