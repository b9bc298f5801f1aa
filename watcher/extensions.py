"""The one extension. It holds a crawl's services, and every other component gets them from it."""

import re
import socket
from contextlib import ExitStack, closing
from functools import cached_property
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from watcher import compat
from watcher.check.joining import database_id, enter_fleet, folder_name
from watcher.check.run import Run
from watcher.download.robots import RobotsFiles
from watcher.download.slots import HostSlots
from watcher.frontier.local import LocalFrontier
from watcher.frontier.protocol import Frontier
from watcher.frontier.shared.member import Worker
from watcher.tracker import Tracker
from watcher.watching import WatchTracker
from watcher.workspace import Workspace

_ATTRIBUTE = "watcher_services"


class Services:
    """What a crawl's components share. It is made on first use, so that each of them also works alone."""

    def __init__(self, crawler: Crawler, run: Run | None = None, stack: ExitStack | None = None) -> None:
        """`run` is given for the spider `watch`. `stack` is closed when the crawl has ended."""
        self._crawler, self._stack = crawler, stack or ExitStack()
        self.checks = run and WatchTracker(crawler, run)
        self.tracker: Tracker = self.checks or Tracker()
        with self._stack as opening:
            self.workspace = (
                run.workspace if run else opening.enter_context(closing(Workspace.open(crawler.settings)))
            )
            self.frontier: Frontier = run.frontier if run else LocalFrontier(self.workspace.longest_wait)
            if not run and not compat.is_tool(crawler):
                self._track(opening)
            self._stack = opening.pop_all()
        self.slots = HostSlots(self.workspace, self.frontier, lambda: crawler.engine.running)
        crawler.signals.connect(self._close, signals.engine_stopped)
        setattr(crawler, _ATTRIBUTE, self)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "Services":
        return services(crawler)

    @cached_property
    def robots(self) -> RobotsFiles:
        settings, download = self._crawler.settings, self._crawler.engine.download_async
        own_agent = "" if self.checks else settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or ""
        agents = tuple(re.findall(r"^[\w-]+", own_agent))
        retries = not self.checks or self.checks.run.forever
        return RobotsFiles(self.workspace, self.frontier, self.slots, download, agents, retries=retries)

    def _track(self, stack: ExitStack) -> None:
        from watcher.tracking.tracker import SpiderTracker  # the spider `watch` is spared its import

        workspace = self.workspace
        self.tracker = tracker = SpiderTracker(self._crawler, workspace, stack)
        if workspace.uses_redis:  # it shares the hosts' slots with the fleet, and owns no host
            place = f"{folder_name(workspace)}-{tracker.run.lock}"
            worker = Worker(
                place, 0, place, socket.gethostname(), database_id(workspace), forever=False, sends=False
            )
            self.frontier = enter_fleet(workspace, worker, stack)
        stack.callback(tracker.lifecycle.close)

    def _close(self) -> None:
        self._stack.close()


def services(crawler: Crawler) -> Services:
    return getattr(crawler, _ATTRIBUTE, None) or Services(crawler)


class Component:
    """The base of watcher's middlewares and its pipeline."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler, self.services = crawler, services(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
