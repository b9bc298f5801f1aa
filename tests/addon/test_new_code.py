"""An edit to the spider raises no alert, and hides no change on the site."""

import pytest

from tests.support.board import CARDS, JOBS

HANDS_OVER = """
import scrapy

class Jobs(scrapy.Spider):
    name = "jobs"
    start_urls = ["BOARD/list/0"]

    def parse(self, response):
        for card in response.css("li"):
            job = {"id": card.attrib["id"], "title": card.css("a::text").get()}
            job["pay"] = card.css("i::text").get()
            yield response.follow(card.css("a")[0], self.job, WAY={"job": job})

    def job(self, response, job=None):
        job = job or response.meta["job"]
        job["salary"] = response.css(".salary::text").get()
        yield job
"""
UPPER = '::text").get()', '::text").get().upper()'


def sections(board):
    return [(e["key"], sorted(edit["section"] for edit in e["edits"])) for e in board.hook.take_events()]


def test_only_the_site_s_own_edit_alerts(board):
    board.crawl()
    board.write(JOBS.replace(*UPPER).replace('"id"', '"board": "Norrow", "id"'))
    board.salaries[4] = 1
    assert len(board.crawl(WATCHER_ALL="1")) == 12
    assert sections(board) == [("J4", ["salary"])]


@pytest.mark.parametrize("way", ["cb_kwargs", "meta"])
@pytest.mark.slow
def test_data_that_a_list_hands_to_its_pages(board, way):
    board.write(source := HANDS_OVER.replace("WAY", way))
    board.crawl()
    board.write(source.replace("yield job", 'yield job | {"board": "Norrow"}'))
    board.salaries[9] = 77
    board.crawl(WATCHER_ALL="1")
    assert sections(board) == [("J9", ["pay", "salary"])]
    board.write(source.replace(*UPPER))
    board.post(12)
    board.crawl(WATCHER_ALL="1")
    assert board.alerts() == [("added", "J12"), ("removed", "J7")]


@pytest.mark.slow
def test_fields_that_a_pipeline_ahead_makes(board):
    board.write(
        """
        class Tidy:
            def process_item(self, item):
                return {"id": item["id"], "title": item["title"], "thousands": int(item["salary"]) // 1000}
        """,
        "pipes",
    )
    board.settings["ITEM_PIPELINES"] = {"pipes.Tidy": 100}
    board.crawl()
    board.write(JOBS.replace(*UPPER))
    board.salaries |= {3: 30_999, 4: 45_000}
    board.crawl(WATCHER_ALL="1")
    assert [event["summary"] for event in board.hook.take_events()] == ["WELDER 4 – thousands: 30 → 45"]


@pytest.mark.parametrize("source", [CARDS, JOBS], ids=["cards", "links"])
@pytest.mark.slow
def test_a_list_whose_address_differs_in_every_run(board, source):
    source = source.replace('/0"]', '/0/%s" % __import__("time").time()]')
    board.salaries = dict.fromkeys(range(4), 1)
    board.write(source)
    board.crawl()
    board.write(source.replace('"title": title', '"title": title.upper()').replace(*UPPER))
    board.post(12)
    del board.salaries[2]
    board.crawl(WATCHER_ALL="1")
    assert board.alerts() == [("added", "J12"), ("removed", "J2")]


@pytest.mark.slow
def test_items_of_start_are_told_also_after_a_new_comment(board):
    source = """
        import pathlib, scrapy

        class Jobs(scrapy.Spider):
            name = "jobs"

            async def start(self):
                for key in pathlib.Path("keys").read_text().split():
                    yield {"id": key}
    """
    board.write(source)
    (board.watcher.home / "keys").write_text("a b")
    board.crawl()
    board.write(f"{source}    # A comment")
    (board.watcher.home / "keys").write_text("b c")
    assert (board.crawl(), board.alerts()) == (["c"], [("added", "c"), ("removed", "a")])
