"""A spider for a job board, and the command that runs it as jobs.py. START stands for the first list."""

import sys
from pathlib import Path

SCRAPY = str(Path(sys.executable).with_name("scrapy"))
QUIET = "-sLOG_LEVEL=WARNING", "-sTELNETCONSOLE_ENABLED=0", "-sREMOTE_CONTROL_ENABLED=0"
CRAWL = SCRAPY, "runspider", "jobs.py", "-o", "-:jsonl", *QUIET
ADDON = '-sADDONS={"watcher.Addon": 0}'
SPIDER = """
import scrapy

class Jobs(scrapy.Spider):
    name = "jobs"
    start_urls = ["START"]

    def parse(self, response):
        yield from response.follow_all(css="a.job", callback=self.job)
        yield from response.follow_all(css="a[rel=next]")

    def job(self, response):
        fields = {name: response.css(f".{name}::text").get() for name in ("id", "title", "salary", "text")}
        yield fields | {"url": response.url}
"""
