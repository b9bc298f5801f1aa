"""A job board, and a user's spider for it that `scrapy runspider` runs under the add-on."""

import json
import os
import zlib
from textwrap import dedent

from tests.support.command import PROJECT
from tests.support.site import Reply, page

PER_PAGE = 5
JOBS = """
import scrapy

class Jobs(scrapy.Spider):
    name = "jobs"
    start_urls = ["BOARD/list/0"]

    def parse(self, response):
        yield from response.follow_all(css="a.job", callback=self.job)
        yield from response.follow_all(css="a[rel=next]")

    def job(self, response):
        yield {
            "id": response.css("b::text").get(),
            "title": response.css("h2::text").get(),
            "salary": response.css(".salary::text").get(),
        }
"""
CARDS = """
import scrapy

class Jobs(scrapy.Spider):
    name = "jobs"
    start_urls = ["BOARD/list/0"]

    def parse(self, response):
        for card in response.css("li"):
            title, salary = card.css("a::text, i::text").getall()
            yield {"id": card.attrib["id"], "title": title, "salary": salary}
        yield from response.follow_all(css="a[rel=next]")
"""


class Board:
    """Newest first. `site.pages` overrides any path."""

    def __init__(self, watcher, site, hook):
        self.watcher, self.site, self.hook, self._runs = watcher, site, hook, 0
        self.salaries = {}
        self.settings = {"ADDONS": {"watcher.Addon": 0}, "LOG_LEVEL": "WARNING"}
        self.settings |= {"TELNETCONSOLE_ENABLED": "0", "REMOTE_CONTROL_ENABLED": "0"}
        self.post(*range(12))
        self.write(JOBS)
        site.default = self.answer
        watcher.configure(notify=[hook.url()])
        path = os.pathsep.join(map(str, (watcher.home, PROJECT)))
        watcher.variables |= {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"}

    def post(self, *numbers):
        self.salaries = {n: 30_000 + n for n in reversed(numbers)} | self.salaries

    def write(self, source, module="jobs"):
        (self.watcher.home / f"{module}.py").write_text(dedent(source).replace("BOARD", self.site.url("")))

    def answer(self, hit):
        kind, number = f"{hit.path}/".split("/")[1:3]
        if kind == "sitemap.xml":
            urls = "".join(f"<url><loc>{self.site.url(f'/job/{n}')}</loc></url>" for n in self.salaries)
            return Reply(f"<urlset>{urls}</urlset>", type="application/xml")
        if kind == "list":
            at, jobs = int(number), list(self.salaries.items())
            body = "".join(
                f'<li id="J{n}"><a class="job" href="/job/{n}">Welder {n}</a> <i>{salary}</i></li>'
                for n, salary in jobs[at : at + PER_PAGE]
            )
            body += f'<a rel="next" href="/list/{at + PER_PAGE}">Next</a>' * bool(jobs[at + PER_PAGE :])
        elif kind == "job" and int(number) in self.salaries:
            body = (
                f'<h2>Welder {number}</h2><b>J{number}</b><p class="salary">{self.salaries[int(number)]}</p>'
            )
        else:
            return Reply("Not found", 404)
        return Reply(page(body), headers={"ETag": f'"{zlib.crc32(body.encode())}"'})

    def start(self, *arguments, **settings):
        self._runs += 1
        feed, log = (self.watcher.home / f"{self._runs}.{ending}" for ending in ("jsonl", "log"))
        chosen = (self.settings | settings).items()
        flags = [f"-s{name}={v if isinstance(v, str) else json.dumps(v)}" for name, v in chosen]
        process = self.watcher.start(
            "runspider", "jobs.py", "-O", feed, *flags, *arguments, program="scrapy", log=log
        )
        process.items = lambda: list(
            map(json.loads, feed.read_text().split("\n")[:-1] if feed.exists() else ())
        )
        return process

    def crawl(self, *arguments, code=0, **settings):
        """The ids of the items that were passed on. `items` and `log` hold the rest."""
        self.site.hits = []
        process = self.start(*arguments, **settings)
        process.wait()
        self.log, self.items = process.log.read_text(), process.items()
        assert process.returncode == code, self.log
        return ids(self.items)

    def jobs_hit(self):
        return sorted(int(hit.path[5:]) for hit in self.site.hits if hit.path.startswith("/job/"))

    def alerts(self):
        return sorted(
            (event["type"].removeprefix("item."), event.get("key")) for event in self.hook.take_events()
        )


def ids(items):
    return sorted(str(item.get("id")) for item in items)


def jobs(*numbers):
    return sorted(f"J{number}" for number in numbers)
