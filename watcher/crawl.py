"""Runs the Scrapy crawl inside this process. Twisted allows that once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from watcher import tuning
from watcher.errors import WatcherError

if TYPE_CHECKING:
    from watcher.actions.run import Run
    from watcher.actions.workspace import Workspace
    from watcher.model.pages import Fetch


def crawl(run: Run) -> None:
    """Returns when the run has nothing left to do, or after SIGINT or SIGTERM."""
    if not run.has_work:
        return
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.settings import Settings

    from watcher.spiders.watch import WatchSpider

    settings = Settings()
    settings.setmodule("watcher.settings", "project")
    settings.update(
        {**run.workspace.redis_settings, "LOG_INSTALL_ROOT_HANDLER": False, "EXTENSIONS_BASE": {}}
    )
    process = AsyncCrawlerProcess(settings)
    task = process.crawl(WatchSpider, run=run)
    tuning.for_crawling()
    process.start()
    if task.done() and not task.cancelled() and (error := task.exception()):
        raise WatcherError(f"The crawl could not start: {error}") from error


def fetch_pages(workspace: Workspace, wanted: Sequence[str | Mapping[str, Any]]) -> list[Fetch]:
    """Fetch addresses, or the pages of watch options, under all rules of conduct. Nothing is stored."""
    from watcher.actions.checking import fetch_once

    return fetch_once(workspace, [{"url": one} if isinstance(one, str) else one for one in wanted], crawl)
