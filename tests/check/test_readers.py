"""The places in which pages are read."""

import asyncio
from types import SimpleNamespace

import pytest

from watcher.check import readers


@pytest.mark.parametrize(("seconds", "pauses"), [(0.05, []), (2.0, [0.5])])
def test_one_page_is_held_at_a_time_and_downloads_catch_up_after_a_slow_one(monkeypatch, seconds, pauses):
    clock, slept, sleep = SimpleNamespace(thread_time=lambda: 0.0), [], asyncio.sleep

    async def noted(pause):
        slept.append(pause)

    async def two_pages():
        place = readers.OwnProcess()
        await place.hold("first")
        second = asyncio.ensure_future(place.hold("second"))
        await sleep(0)
        assert not second.done()
        clock.thread_time = lambda: seconds
        place.release("first")
        await second

    monkeypatch.setattr(readers, "time", clock)
    monkeypatch.setattr(readers.asyncio, "sleep", noted)
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(two_pages())
    assert slept == pauses
