import asyncio
import os
import sys
import threading
from contextlib import closing

import pytest

from watcher.actions import desk
from watcher.actions.desk import Desk

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux threads are kept on a core")


def do(work):
    with closing(Desk()) as one:
        return asyncio.run(one.do(work))


def test_brief_work_shares_one_core_and_leaves_the_crawl_free_however_it_ends(monkeypatch):
    monkeypatch.setattr(desk, "_STAND_STILL_SECONDS", 60)
    allowed, crawl = os.sched_getaffinity(0), threading.get_native_id()
    own, crawls = do(lambda: (os.sched_getaffinity(0), os.sched_getaffinity(crawl)))
    assert (len(own), own) == (1, crawls)
    assert os.sched_getaffinity(0) == allowed
    with pytest.raises(ZeroDivisionError):
        do(lambda: 1 / 0)
    assert os.sched_getaffinity(0) == allowed


def test_long_work_lets_the_crawl_go_on_and_has_every_core():
    crawled = threading.Event()

    async def crawl(one):
        asyncio.get_running_loop().call_soon(crawled.set)
        return await one.do(lambda: crawled.wait(60) and os.sched_getaffinity(0))

    with closing(Desk()) as one:
        assert asyncio.run(crawl(one)) == os.sched_getaffinity(0)


def test_a_sandbox_may_refuse_the_choice_of_cores(monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "sched_setaffinity", refuse)
    assert do(lambda: "read") == "read"
