"""scrapy-redis's scheduler and queue, so that several processes share one spider's crawl."""

import base64
import json
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.dupefilters import RFPDupeFilter as OwnFilter
from scrapy.utils.misc import build_from_crawler, load_object
from scrapy_redis import defaults
from scrapy_redis.dupefilter import RFPDupeFilter
from scrapy_redis.scheduler import Scheduler

from watcher.extensions import services
from watcher.frontier.connection import explained
from watcher.tracking.tracker import SpiderTracker

_BYTES = "$bytes"


class JsonSerializer:
    """Requests as JSON. Pickle would run whatever code someone has put into Redis."""

    @staticmethod
    def dumps(request: dict[str, Any]) -> str:
        """Raises TypeError for what would not come back as it is."""
        headers = {name.decode("latin-1"): values for name, values in request["headers"].items()}
        return json.dumps(_as_json(request | {"headers": headers}))

    @staticmethod
    def loads(text: bytes) -> Any:
        return json.loads(
            text, object_hook=lambda value: base64.b64decode(value[_BYTES]) if _BYTES in value else value
        )


class SharedScheduler(Scheduler):  # type: ignore[misc]  # it ships no types
    """Queues requests in Redis. One that JSON cannot hold, as with an item in its meta, stays here."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        tracker, settings = services(crawler).tracker, crawler.settings
        assert isinstance(tracker, SpiderTracker)
        redis, (queue_key, filter_key) = tracker.run.workspace.redis, tracker.lifecycle.redis_keys
        chosen = load_object(settings["DUPEFILTER_CLASS"])
        if chosen is OwnFilter or issubclass(chosen, RFPDupeFilter):
            kind = RFPDupeFilter if chosen is OwnFilter else chosen
            dupefilter = kind(redis, key=filter_key, debug=settings.getbool("DUPEFILTER_DEBUG"))
        else:
            dupefilter = build_from_crawler(chosen, crawler)
        scheduler = cls(
            redis,
            persist=True,  # other processes may go on. The next run clears what is left.
            queue_key=queue_key.replace("%", "%%%%"),  # it is formatted twice
            queue_cls=settings.get("SCHEDULER_QUEUE_CLASS") or defaults.SCHEDULER_QUEUE_CLASS,
            dupefilter=dupefilter,
            serializer=JsonSerializer,
        )
        # Not `stats`, with which the base class would use a deprecated argument.
        scheduler._lifecycle, scheduler._stats, scheduler._local = tracker.lifecycle, crawler.stats, deque()
        return scheduler

    def __len__(self) -> int:
        with self._guarded():
            return len(self._local) + len(self.queue)
        return 0

    def enqueue_request(self, request: Request) -> bool:
        with self._guarded():
            try:
                if not super().enqueue_request(request):
                    return False
                self._count("enqueued", "redis")
            except (TypeError, ValueError):  # the latter for a callback that is no method of the spider
                self._local.append(request)
                self._count("enqueued", "memory")
        return True

    def next_request(self) -> Request | None:
        if self._local:
            self._count("dequeued", "memory")
            return self._local.pop()  # type: ignore[no-any-return]
        request: Request | None = None
        with self._guarded():
            if self._lifecycle.is_busy or len(self.queue):
                self._lifecycle.work()  # first, or the others could see an empty queue and nobody at work
                request = super().next_request()
        if request:
            self._count("dequeued", "redis")
        return request

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lifecycle.guarded(), explained(self.server):
            yield

    def _count(self, what: str, where: str) -> None:
        self._stats.inc_value(f"scheduler/{what}")
        self._stats.inc_value(f"scheduler/{what}/{where}")


def _as_json(value: Any) -> Any:
    if type(value) is bytes:
        return {_BYTES: base64.b64encode(value).decode()}
    if type(value) is list:
        return list(map(_as_json, value))
    if type(value) is dict and _BYTES not in value and all(type(name) is str for name in value):
        return {name: _as_json(inner) for name, inner in value.items()}
    if value is None or type(value) in (str, int, float, bool):
        return value
    raise TypeError(f"JSON has no {type(value).__name__}")
