"""watcher as a Scrapy project: its own spider, Scrapy's tools, and its components one by one."""

import json

import pytest

from tests.support.board import jobs
from tests.support.command import PROJECT
from tests.support.site import Reply, page, terms


def test_watch_takes_options_gives_stats_and_names_what_it_sets_aside(watcher, site, redis_server):
    watcher.variables["WATCHER_REDIS_URL"] = redis_server.url
    site.pages["/page"] = terms()
    options = "-a", f"target={site.url()}", "-a", "select=main p", "-a", "every=6h", "-a", "tags=legal,eu"
    assert watcher.scrapy(*options).stderr == "", "cron would mail it"
    (line,) = watcher.lines("list")
    assert (line["every"], line["tags"], line["result"]) == ("6h", ["legal", "eu"], "new")
    assert "Payment\n" not in watcher.run("show", site.url()).stdout

    settings = "-sUSER_AGENT=Mozilla", f"-sJOBDIR={watcher.home / 'job'}", "-sHTTPCACHE_ENABLED=1"
    said = watcher.scrapy("-a", "all=1", "-a", "selct=p", "-L", "INFO", *settings).stderr
    for name in ("USER_AGENT", "JOBDIR", "HTTPCACHE_ENABLED"):
        assert f"sets {name} aside" in said
    assert "-a selct is not used" in said
    for stat in ("downloader/response_status_count/200", "item_scraped_count", "scheduler/dequeued"):
        assert f"'{stat}': 1" in said
    assert site.hits[-1].headers["user-agent"].startswith("watcher/")


def test_the_settings_of_release_1_0_still_crawl_a_site(watcher, site, hook):
    def crawl():
        watcher.scrapy("-a", "all=1", "-O", feed := watcher.home / "items.jsonl")
        return {
            line["url"]: (line["result"], line["http"])
            for line in map(json.loads, feed.read_text().splitlines())
        }

    watcher.variables |= {"SCRAPY_SETTINGS_MODULE": "tests.releases.settings_1_0", "PYTHONPATH": str(PROJECT)}
    watcher.configure({"url": site.url("/"), "kind": "site"}, notify=[hook.url()])
    site.pages = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /secret", type="text/plain"),
        "/": Reply(page('<a href="/page">Terms</a> <a href="/secret">Secret</a>'), headers={"ETag": '"1"'}),
        "/page": terms(30),
    }
    assert crawl()[site.url()] == ("new", 200)
    site.pages["/page"] = terms(14)
    assert crawl()[site.url("/")] == ("unchanged", 304)
    assert [event["summary"] for event in hook.take_events()] == ["Payment: 30 → 14 days"]
    assert "/secret" not in site.take_paths()


@pytest.mark.parametrize(
    "command",
    [("fetch",), ("shell", "-c", "response.text"), ("parse", "--spider=jobs", "-c", "job", "--nocolour")],
    ids=lambda c: c[0],
)
def test_scrapy_s_tools_work_and_store_nothing(board, command):
    board.write("from watcher.settings import *\nSPIDER_MODULES = ['jobs']", "settings")
    board.watcher.variables["SCRAPY_SETTINGS_MODULE"] = "settings"
    for _ in range(2):
        assert "Welder 1" in board.watcher.run(*command, board.site.url("/job/1"), program="scrapy").stdout
    assert board.watcher.lines("list") == []


def test_the_pipeline_alone_passes_on_only_changes(board):
    del board.settings["ADDONS"]
    board.settings["ITEM_PIPELINES"] = {"watcher.pipelines.ChangePipeline": 300}
    assert len(board.crawl()) == 12
    board.salaries[3] = 1
    assert (board.crawl(), len(board.jobs_hit()), board.alerts()) == (["J3"], 12, [("changed", "J3")])


def test_the_spider_middleware_alone_drops_seen_requests(board):
    del board.settings["ADDONS"]
    board.settings["SPIDER_MIDDLEWARES"] = {"watcher.middlewares.SeenMiddleware": 30}
    assert len(board.crawl()) == 12
    board.post(12)
    assert (board.crawl(), board.jobs_hit()) == (["J12"], [12])


def test_the_conduct_middleware_alone_obeys_robots_txt(board):
    del board.settings["ADDONS"]
    board.settings["DOWNLOADER_MIDDLEWARES"] = {"watcher.middlewares.ConductMiddleware": 950}
    board.site.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /job/1", type="text/plain")
    assert board.crawl() == jobs(0, *range(2, 10))
