"""What the middlewares and the pipeline ask about a crawl's past, and tell about its present."""

from typing import Any

from scrapy import Request
from scrapy.http import Response


class Tracker:
    """The base, which remembers nothing and serves `scrapy fetch` and `scrapy shell`.

    `watching.WatchTracker` serves the spider `watch`, and `tracking.tracker.SpiderTracker` any other.
    """

    def attach(self) -> None:
        """The spider middleware is enabled, so `begin` and `unseen` will be called."""

    def validators(self, request: Request) -> tuple[str | None, str | None]:
        """The ETag and Last-Modified of the stored reply to this request."""
        return None, None

    def stored_reply(self, request: Request, not_modified: Response) -> Response:
        """What the callback gets after a 304."""
        return not_modified

    def failed(self, request: Request, error: Exception) -> None:
        """A try at this request got no reply."""

    def begin(self, response: Response) -> None:
        """The callback is about to get this reply."""

    async def unseen(self, response: Response, output: list[Any], error: Exception | None) -> list[Any]:
        """What a callback gave, less the requests that are seen. `error` is what it raised after that."""
        return output

    async def store(self, item: Any) -> Any:
        """What to pass on. Raises DropItem where there is nothing."""
        return item
