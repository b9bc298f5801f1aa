"""An ordinary spider, which knows nothing of watcher. `watcher demo` runs it on the demo's job board.

Copy it, and change the selectors: scrapy crawl example -a url=https://jobs.example.com/ -O new.jsonl
"""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy import Request, Spider
from scrapy.exceptions import CloseSpider
from scrapy.http import Response


class ExampleSpider(Spider):
    name = "example"
    url: str | None = None

    async def start(self) -> AsyncIterator[Request]:
        if not self.url:
            self.logger.error("Name the job board: scrapy crawl example -a url=ADDRESS")
            raise CloseSpider("no_url")
        yield Request(self.url)

    def parse(self, response: Any, **kwargs: Any) -> Iterator[Request]:
        yield from response.follow_all(css="a.job", callback=self.parse_job)
        yield from response.follow_all(css="a[rel=next]")

    def parse_job(self, response: Response) -> Iterator[dict[str, str | None]]:
        yield {
            "url": response.url,
            "title": response.css("h1::text").get(),
            "place": response.css(".place::text").get(),
            "salary": response.css(".salary::text").get(),
        }
