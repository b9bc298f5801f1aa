"""Bad items, bad settings, other components, and a process that is killed."""

import threading
from dataclasses import replace

import pytest

from tests.support.board import CARDS, JOBS, ids, jobs
from tests.support.servers import until

SPOILS = """
        if card.attrib["id"] == "J9" and "spoil" in response.text:
                SPOIL
                continue
            yield {"""


@pytest.mark.parametrize(
    ("spoil", "said", "stat"),
    [
        ('yield {"title": "Welder 9"}', "the field 'id' is missing", "items/no_key"),
        ('yield {"id": "J10", "title": "Another"}', "another item has its key 'J10'", "items/duplicate_key"),
        ('yield {"id": "J9", "title": card}', "its field 'title' cannot be stored", "items/unstorable"),
        ('raise KeyError("salary")', "raised KeyError('salary')", "requests/callback_error"),
    ],
)
@pytest.mark.slow
def test_bad_input_is_named_and_counted_and_removes_nothing(board, spoil, said, stat):
    board.write(
        CARDS.replace("\n            yield {", SPOILS.replace("\n", "\n    ", 1).replace("SPOIL", spoil))
    )
    board.crawl()
    board.salaries[9] = "spoil"
    board.salaries[11] = 1
    assert "J11" in board.crawl(LOG_LEVEL="INFO")
    assert said in board.log
    assert f"'watcher/{stat}': 1" in board.log
    assert "'finish_reason': 'finished'" in board.log
    assert board.alerts() == [("changed", "J11")]


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ({"JOBDIR": "job"}, "JOBDIR cannot be used with watcher"),
        pytest.param({"WATCHER_EVERY": "often"}, "WATCHER_EVERY", marks=pytest.mark.slow),
        pytest.param({"SCHEDULER_SERIALIZER": "pickle"}, "cannot be pickle", marks=pytest.mark.slow),
    ],
)
def test_a_setting_that_cannot_work_is_refused_by_name(board, setting, said):
    board.crawl(code=1, **setting)
    assert said in board.log
    assert "Traceback" not in board.log
    assert board.site.hits == []


@pytest.mark.slow
def test_a_misspelt_setting_is_pointed_out(board):
    board.crawl(WATCHER_IGNORE_FIELD="at")
    assert "Is WATCHER_IGNORE_FIELDS meant?" in board.log


@pytest.mark.slow
def test_other_pipelines_may_drop_change_and_fail(board):
    board.write(
        """
        import os
        from scrapy.exceptions import DropItem

        class Ahead:
            def process_item(self, item):
                if item["id"] == "J1":
                    raise DropItem("not wanted", log_level="DEBUG")
                return {**item, "title": item["title"].lower()}

        class Behind:
            def process_item(self, item):
                if item["id"] == "J2" and not os.path.exists("mended"):
                    raise OSError("the warehouse is down")
                return item
        """,
        "pipes",
    )
    board.settings["ITEM_PIPELINES"] = {"pipes.Ahead": 100, "pipes.Behind": 900}
    assert board.crawl() == jobs(0, *range(3, 12))
    (board.watcher.home / "mended").touch()
    assert (board.crawl(), board.items[0]["title"]) == (["J2"], "welder 2")
    assert (board.crawl(), board.alerts()) == ([], [])


@pytest.mark.parametrize("with_redis", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_what_a_killed_run_passed_on_is_passed_on_again(board, request, with_redis):
    if with_redis:
        board.watcher.variables["WATCHER_REDIS_URL"] = request.getfixturevalue("redis_server").url
    board.crawl()
    board.post(*range(12, 22))
    hold, usual = threading.Event(), board.answer
    board.site.hits = []
    board.site.default = lambda hit: replace(usual(hit), hold=hold if len(board.jobs_hit()) > 6 else None)
    killed = board.start()
    until(lambda: len(board.jobs_hit()) > 6, "some jobs are stored")
    killed.kill()
    killed.wait()
    hold.set()
    assert board.crawl() == jobs(*range(12, 22))
    assert board.alerts() == [("added", key) for key in jobs(*range(12, 22))]
    assert board.crawl() == []


@pytest.mark.slow
def test_a_second_process_needs_redis_and_a_paused_spider_does_not_run(board):
    hold = threading.Event()
    board.site.pages["/list/0"] = lambda hit: replace(board.answer(hit), hold=hold)
    first = board.start()
    until(lambda: "/list/0" in [hit.path for hit in board.site.hits], "the first has begun")
    board.crawl(code=1)
    assert "is running already" in board.log
    assert "Traceback" not in board.log
    hold.set()
    first.wait()
    assert len(ids(first.items())) == 12
    board.watcher.run("pause", "jobs")
    board.crawl()
    assert board.site.hits == []
    assert "jobs is paused" in board.log


def test_each_event_is_a_signal(board):
    listening = """
    async def start(self):
        from watcher import signals
        for signal in (signals.item_added, signals.item_removed):
            self.crawler.signals.connect(self.heard, signal)
        yield scrapy.Request(self.start_urls[0])

    def heard(self, event):
        print("heard", event.type, event.key, event.item["title"])

    def parse("""
    board.write(JOBS.replace("\n    def parse(", listening))
    board.crawl()
    board.post(12)
    del board.salaries[0]
    board.crawl()
    assert board.log.splitlines() == ["heard item.added J12 Welder 12", "heard item.removed J0 Welder 0"]
