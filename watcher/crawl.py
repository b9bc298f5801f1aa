"""Runs the spider `watch` inside this process, as often as it is asked to."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings
from scrapy.utils.reactor import install_reactor, is_reactor_installed

from watcher import tuning
from watcher.check.run import Run
from watcher.errors import UsageError, WatcherError
from watcher.spiders.watch import WatchSpider
from watcher.workspace import project_defaults

# Twisted's reactor cannot be started twice, so it is never started: its event loop is run for each crawl.
# The loop has a thread of its own, since the caller may be inside another, as in a notebook.
_THREAD = ThreadPoolExecutor(1, "crawl")


def crawl(run: Run) -> None:
    """Returns when the run has nothing left to do, or after SIGINT or SIGTERM."""
    settings = Settings({**project_defaults(), "EXTENSIONS_BASE": {}, **run.workspace.scrapy_settings})
    loop = _THREAD.submit(_event_loop).result()
    runner = AsyncCrawlerRunner(settings)

    async def crawling() -> None:
        task = runner.crawl(WatchSpider, run=run)
        await asyncio.sleep(0)
        tuning.for_crawling()
        await task

    with _on_signals(lambda: asyncio.run_coroutine_threadsafe(runner.stop(), loop)):
        error = _THREAD.submit(loop.run_until_complete, crawling()).exception()
    if error:
        raise WatcherError(f"The crawl could not start: {error}") from error


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    if is_reactor_installed():
        raise UsageError("This process runs Twisted already. Crawl the spider `watch` in it instead.")
    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
    return loop


@contextmanager
def _on_signals(stop: Callable[[], object]) -> Iterator[None]:
    """The first signal stops the crawl in good order, and the second ends the process."""
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()

    def handle(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        stop()

    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
