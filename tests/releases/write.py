"""Writes this version's sample data folder, once, when it is released: python -m tests.releases.write"""

import json
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.command import Watcher
from tests.support.site import Hook, Site
from watcher import __version__
from watcher import open as open_folder
from watcher.demo.pages import site as demo_pages

# Pages come through a proxy, so that their addresses hold no port that a later test would need.
ORIGIN = "http://127.0.9.9"
RULE = {"name": "wind", "unit": "field", "edits": "changed", "field": "wind", "text": [["3", "4"]]}
WATCHES = {
    "/terms": ["--name", "Terms 条款", "--tag", "legal", "--ignore", r"Batch \d+"],
    "/plans": ["--name", "Plans", "--kind", "price", "--set", "licence=CC0"],
    "/delivery": ["--name", "Delivery", "--select", "table", "--every", "0 7 * * 1-5"],
    "/notices/": ["--name", "Notices", "--kind", "site"],
    "/about": ["--name", "About"],
    "/ports.json": ["--name", "Ports", "--set", f"quiet={json.dumps(RULE)}"],
}
SPIDER = f"""import scrapy


class Jobs(scrapy.Spider):
    name = "jobs"
    start_urls = ["{ORIGIN}/jobs/"]

    def parse(self, response):
        yield from response.follow_all(css="a.job", callback=self.job)

    def job(self, response):
        title, salary = response.css("h1::text, .salary::text").getall()
        yield {{"url": response.url, "title": title, "salary": salary}}
"""


def serve(watcher, proxy, pages):
    proxy.pages = {ORIGIN + path: page for path, page in pages.items()}
    watcher.variables |= {"http_proxy": proxy.url(""), "no_proxy": "127.0.0.1"}


def ports(wind):
    return {"/ports.json": json.dumps([{"id": "Hull", "wind": wind}, {"id": "Leith", "wind": 2}])}


def save_as_the_web_page_does(folder):
    with open_folder(folder) as opened:
        opened.browse.save_settings({"language": "de"})
        opened.alerts.save(opened.alerts.draft("https://hooks.example.com/secret", ["finance"], "Finance"))


def crawl(watcher, spider):
    """The items that the spider with this source passes on, when every page is due."""
    (watcher.home / "jobs.py").write_text(spider)
    flags = '-sADDONS={"watcher.Addon": 0}', "-sWATCHER_ALL=1", "-sDOWNLOAD_DELAY=0", "-o-:jsonl"
    output = watcher.run("runspider", "jobs.py", *flags, program="scrapy").stdout
    return [json.loads(line) for line in output.splitlines()]


def stored(watcher, pages):
    """Each command that shows what is stored, with its lines."""
    commands = [["list", "--all"], ["history"], ["prices", "--history"], ["search", "within 30 days"]]
    commands += [["history", ORIGIN + path] for path in pages if path != "/jobs/"]
    commands += [["list", "jobs"], ["history", "jobs"], ["diff", "jobs"], ["notify", "list"]]
    return [{"command": command, "lines": watcher.lines(*command)} for command in commands]


def main(home):
    with closing(Site()) as proxy, closing(Hook()) as hook:
        watcher, days = Watcher(home), [demo_pages(later=False) | ports(3), demo_pages(later=True) | ports(4)]
        # The database would remember a configuration by its path.
        del watcher.variables["WATCHER_CONFIG"]
        watcher.config.unlink()
        watcher.variables["HOOK"] = hook.url()
        for path, flags in WATCHES.items():
            watcher.run("add", ORIGIN + path, *flags, "--set", "notify=${HOOK}")
        hook.up = False
        for pages, code in zip(days, (0, 1), strict=True):
            serve(watcher, proxy, pages)
            assert crawl(watcher, SPIDER)
            watcher.run("edit", "jobs", "--set", "notify=${HOOK}")
            watcher.check(code=code)
        watcher.run("pause", "About")
        watcher.run("block", "blocked.example")
        save_as_the_web_page_does(watcher.data)
        expected = {"days": days, "spider": SPIDER, "shown": stored(watcher, days[-1])}
    folder = Path(__file__).with_name(__version__)
    shutil.copytree(watcher.data, folder / "data", ignore=shutil.ignore_patterns("*.lock"))
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
