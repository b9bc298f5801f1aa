"""The one pipeline: a visit goes in, and its result line comes out.

To follow a visit: `actions/run.py` (`finish`), `policy/decide.py` (what its fingerprint means), and
`actions/commit.py` (the transaction that stores a version and queues its event).
"""

from __future__ import annotations

from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from watcher.actions.run import run_of
from watcher.actions.visit import Visit
from watcher.store.errands import Line


class ChangePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._run = run_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Visit | Line) -> Line:
        if not isinstance(item, Visit):
            return item  # a result that `watcher run` got for us
        line = None
        with self._run.guarding(item):
            line = await self._run.finish(item)
        self._run.release(item)
        if line is None:
            raise DropItem("no result to show", log_level="DEBUG")
        return line
