"""Checking and fetching. The engine is loaded on first use, which spares the other commands its import."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from watcher.api.base import Part
from watcher.check import status
from watcher.model.pages import CheckResult, Fetch
from watcher.watches.manage import WatchRef, find_watch

if TYPE_CHECKING:
    from watcher.check.run import OnResult, Run


class Checks(Part):
    def check(
        self,
        *targets: WatchRef,
        everything: bool = False,
        notify: bool = True,
        digest: bool = True,
        on_result: "OnResult | None" = None,
        on_start: Callable[["Run"], None] | None = None,
    ) -> list[CheckResult]:
        """Check what is due, or these watches, and send one digest. New addresses and lists are added.

        Returns a result for each page, unless `on_result` takes them as they come.
        """
        from watcher.check.runs import checking

        with self._read() as connection:
            names = [t if isinstance(t, str) else find_watch(connection, t).watch.label for t in targets]
        results: list[CheckResult] = []
        with checking(
            self.workspace,
            names,
            everything=everything,
            notify=notify,
            digest=digest,
            on_result=on_result or results.append,
        ) as run:
            if on_start:
                on_start(run)
            _crawl(run)
        return results

    def run(self, *, notify: bool = True, on_result: "OnResult | None" = None) -> None:
        """Check pages as they fall due, until SIGINT or SIGTERM."""
        from watcher.check.runs import running

        with running(self.workspace, notify=notify, on_result=on_result) as run:
            _crawl(run)

    def fetch(self, *wanted: str | Mapping[str, Any]) -> list[Fetch]:
        """Fetch addresses, or the pages of watch options, politely. Nothing is stored."""
        from watcher.check.runs import fetch_once

        options = [{"url": one} if isinstance(one, str) else one for one in wanted]
        return fetch_once(self.workspace, options, _crawl)

    def status(self) -> status.Status:
        return status.status(self.workspace)


def _crawl(run: "Run") -> None:
    if run.has_work:
        from watcher.crawl import crawl  # Scrapy takes half a second to load

        crawl(run)
