"""The Python API: what the commands and the web page do, as methods of an open data folder."""

from collections.abc import Mapping
from typing import Any

from watcher.check.run import OnResult, Run
from watcher.check.runs import checking, fetch_once, running
from watcher.model.pages import CheckResult, Fetch
from watcher.workspace import Workspace


class Watcher:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def check(
        self,
        *targets: str,
        everything: bool = False,
        notify: bool = True,
        digest: bool = True,
        on_result: OnResult | None = None,
    ) -> list[CheckResult]:
        results: list[CheckResult] = []
        with checking(
            self.workspace,
            targets,
            everything=everything,
            notify=notify,
            digest=digest,
            on_result=on_result or results.append,
        ) as run:
            _crawl(run)
        return results

    def run(self, *, notify: bool = True, on_result: OnResult | None = None) -> None:
        with running(self.workspace, notify=notify, on_result=on_result) as run:
            _crawl(run)

    def fetch(self, *wanted: str | Mapping[str, Any]) -> list[Fetch]:
        return fetch_once(
            self.workspace, [{"url": one} if isinstance(one, str) else one for one in wanted], _crawl
        )


def _crawl(run: Run) -> None:
    if run.has_work:
        from watcher.crawl import crawl  # Scrapy takes half a second to load

        crawl(run)
