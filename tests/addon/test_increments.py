"""What a spider fetches, passes on and tells, from run to run."""

from collections import Counter

import pytest

from tests.support.board import CARDS, JOBS, PER_PAGE, jobs
from tests.support.site import Reply, page

ITEM = """
@dataclass
class Job:
    id: str
    title: str
    salary: int

def job_of(response):
    texts = [response.css(f"{part}::text").get() for part in ("b", "h2", ".salary")]
    return Job(*texts[:2], int(texts[2]))
"""
CRAWL = f"""
from dataclasses import dataclass
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule
{ITEM}
class Jobs(CrawlSpider):
    name = "jobs"
    start_urls = ["BOARD/list/0"]
    rules = [Rule(LinkExtractor("/list/")), Rule(LinkExtractor("/job/"), "job")]

    def job(self, response):
        return job_of(response)
"""
SITEMAP = f"""
from dataclasses import dataclass
from scrapy.spiders import SitemapSpider
{ITEM}
class Jobs(SitemapSpider):
    name = "jobs"
    sitemap_urls = ["BOARD/sitemap.xml"]

    async def parse(self, response):
        yield job_of(response)
"""


@pytest.mark.parametrize("source", [JOBS, CRAWL, SITEMAP], ids=["plain", "crawl", "sitemap"])
def test_only_what_is_new_is_fetched_and_a_revisit_is_conditional(board, source):
    board.write(source)
    assert (board.crawl(), board.alerts(), board.log) == (jobs(*range(12)), [], "")

    board.post(12, 13)
    del board.salaries[5]
    board.salaries[7] = 45_000
    assert (board.crawl(), board.jobs_hit()) == (jobs(12, 13), [12, 13])
    assert board.alerts() == [("added", "J12"), ("added", "J13"), ("removed", "J5")]

    assert board.crawl(WATCHER_ALL="1", LOG_LEVEL="INFO") == ["J7"]
    assert Counter(hit.status for hit in board.site.hits if "/job/" in hit.path) == {304: 12, 200: 1}
    (event,) = board.hook.take_events()
    assert event["summary"] == "Welder 7 – salary: 30007 → 45000"
    assert [(edit["section"], edit["after"]) for edit in event["edits"]] == [("salary", "45000")]
    assert event["item"]["title"] == "Welder 7"
    for stat in (
        "'watcher/items/changed': 1,",
        "'watcher/items/unchanged': 12,",
        "'downloader/request_count'",
    ):
        assert stat in board.log


def test_items_that_slide_between_list_pages_are_no_news(board):
    board.write(CARDS)
    board.crawl()
    board.post(12, 13, 14)
    assert (board.crawl(), board.alerts()) == (jobs(12, 13, 14), [("added", f"J{n}") for n in (12, 13, 14)])

    def post_meanwhile(hit):
        board.post(15)  # the first page's last job shows again on the second
        return board.answer(hit)

    board.site.pages[f"/list/{PER_PAGE}"] = post_meanwhile
    del board.salaries[13]
    assert (board.crawl(), board.alerts(), board.log) == ([], [("removed", "J13")], "")


@pytest.mark.slow
def test_an_item_that_comes_back_is_new_again(board):
    board.crawl()
    salary = board.salaries.pop(3)
    board.crawl()
    board.salaries[3] = salary
    assert (board.crawl(), board.alerts()) == (["J3"], [("added", "J3"), ("removed", "J3")])


def test_a_timeline_is_read_only_as_far_as_it_has_news(board):
    board.post(*range(12, 30))
    board.crawl(WATCHER_STOP_AT_SEEN="1")
    board.post(*range(30, 36))
    assert board.crawl(WATCHER_STOP_AT_SEEN="1") == jobs(*range(30, 36))
    assert [path for path in board.site.take_paths() if "list" in path] == ["/list/0", "/list/5", "/list/10"]
    assert {kind for kind, _ in board.alerts()} == {"added"}


def test_a_request_says_when_it_is_due_and_emit_passes_on_all(board):
    each = 'callback=self.job, meta={"watcher_every": "1s"} if response.url.endswith("/10") else {}'
    board.write(JOBS.replace("callback=self.job", each))
    board.crawl(WATCHER_EVERY="never")
    assert (board.crawl(WATCHER_EVERY="never", WATCHER_EMIT="all"), board.jobs_hit()) == (jobs(0, 1), [0, 1])


@pytest.mark.slow
def test_other_arguments_for_the_callback_make_a_request_due(board):
    board.write("""
        import scrapy, time

        class Jobs(scrapy.Spider):
            name = "jobs"
            start_urls = ["BOARD/list/0"]
            custom_settings = {"WATCHER_IGNORE_FIELDS": ["at"]}

            def parse(self, response):
                for card in response.css("li"):
                    pay = card.css("i::text").get()
                    yield response.follow(card.css("a")[0], self.job, cb_kwargs={"pay": pay})

            def job(self, response, pay):
                yield {"id": response.css("b::text").get(), "pay": pay, "at": time.time()}
    """)
    board.crawl()
    board.salaries[9] = 1
    assert (board.crawl(), board.jobs_hit(), board.alerts()) == (["J9"], [9], [("changed", "J9")])
    assert board.crawl(WATCHER_ALL="1") == []


@pytest.mark.slow
def test_each_set_of_arguments_is_a_watch_of_its_own(board):
    assert len(board.crawl("-a", "town=Hull", "-a", "password=hunter2")) == 12
    assert len(board.crawl("-a", "town=Leeds")) == 12
    assert board.crawl("-a", "town=Hull") == []
    listed = [(line["name"], line["kind"], line["items"]) for line in board.watcher.lines("list")]
    assert listed == [("jobs town=Hull", "spider", 12), ("jobs town=Leeds", "spider", 12)]


@pytest.mark.slow
def test_a_broken_run_removes_nothing_and_is_told_in_time(board):
    board.crawl()
    board.site.pages["/list/5"] = Reply("Down", 500)
    board.crawl()
    assert "Nothing is taken for removed" in board.log
    board.site.pages = {"/list/0": page("<p>A new design.</p>")}
    board.crawl()
    board.crawl()
    assert "the spider found no item" in board.log
    board.site.pages = {}
    assert (board.crawl(), board.alerts()) == ([], [("page.failing", None), ("page.recovered", None)])


def test_it_is_polite(board):
    board.salaries = dict.fromkeys(range(3), 1)
    board.site.pages["/robots.txt"] = Reply(
        "User-agent: *\nCrawl-delay: 0.3\nDisallow: /job/1", type="text/plain"
    )
    assert board.crawl() == jobs(0, 2)
    del board.site.hits[0]
    assert board.site.least_pause() >= 0.28
    board.site.pages["/list/0"] = Reply("Slow down", 429, headers={"Retry-After": "3600"})
    board.crawl()
    assert board.site.take_paths() == ["/list/0"]
    board.crawl()
    assert (board.site.take_paths(), [kind for kind, _ in board.alerts() if kind == "removed"]) == ([], [])
