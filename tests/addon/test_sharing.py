"""A user's spider on Redis and PostgreSQL."""

import json
import threading
from collections import Counter
from dataclasses import replace

import pytest

from tests.support.board import JOBS, ids, jobs
from tests.support.servers import until


@pytest.fixture
def redis(board, redis_server, database_url):
    board.watcher.variables |= {"WATCHER_REDIS_URL": redis_server.url, "WATCHER_DATABASE_URL": database_url}
    return redis_server.client


def test_the_seen_set_is_in_redis_and_may_be_lost(board, redis):
    board.crawl()
    assert board.log == ""
    assert redis.keys("watcher:seen:*bits:0")
    redis.flushall()
    board.post(12)
    del board.salaries[0]
    assert (board.crawl(), board.jobs_hit()) == (["J12"], [12])
    assert board.alerts() == [("added", "J12"), ("removed", "J0")]
    assert [line["summary"] for line in board.watcher.lines("history", "jobs")] == [None, "1 new, 1 removed"]
    assert [edit["op"] for edit in board.watcher.lines("diff", "jobs")] == ["added", "removed"]


def test_two_processes_share_one_crawl_through_a_queue_of_json(board, redis):
    board.settings["CONCURRENT_REQUESTS"] = "1"
    board.post(*range(12, 40))
    board.crawl()
    board.post(*range(40, 60))
    del board.salaries[3]
    hold, usual = threading.Event(), board.answer
    board.site.hits = []
    board.site.default = lambda hit: replace(usual(hit), hold=hold if "/job/" in hit.path else None)
    first = board.start()
    until(board.jobs_hit, "the first process is at work")
    queued = [json.loads(request) for request in redis.zrange("jobs:requests", 0, -1)]
    assert queued
    assert all(request["url"].startswith(board.site.url("/")) for request in queued)
    second = board.start()
    until(lambda: redis.scard("watcher:spider:1:busy") == 2, "the second has joined")
    hold.set()
    assert (first.wait(), second.wait()) == (0, 0)
    assert ids(first.items() + second.items()) == jobs(*range(40, 60))
    assert first.items()
    assert second.items()
    assert set(Counter(board.jobs_hit()).values()) == {1}
    assert board.site.least_pause() >= 0, "one request at a time"
    assert len(board.hook.digests) == 1
    assert board.alerts() == [*(("added", key) for key in jobs(*range(40, 60))), ("removed", "J3")]


def test_a_redis_spider_makes_a_run_of_each_start_url(board, redis_server):
    board.watcher.variables["WATCHER_REDIS_URL"] = redis_server.url
    source = JOBS.replace("import scrapy", "import scrapy_redis.spiders")
    board.write(
        source.replace("scrapy.Spider", "scrapy_redis.spiders.RedisSpider").replace("start_urls", "_")
    )
    process = board.start()

    def feed():
        redis_server.client.lpush("jobs:start_urls", json.dumps({"url": board.site.url("/list/0")}))

    feed()
    until(
        lambda: [line["result"] for line in board.watcher.lines("list")] == ["new"], "the first run has ended"
    )
    board.post(12)
    del board.salaries[0]
    feed()
    until(lambda: board.hook.digests, "the second run has ended")
    process.terminate()
    process.wait()
    assert board.alerts() == [("added", "J12"), ("removed", "J0")]
    assert ids(process.items()) == jobs(*range(13))
