"""When the browser starts and stops, with a stand-in for Chromium."""

import asyncio
from unittest.mock import AsyncMock, MagicMock

import pytest

from watcher.config.settings import Settings


@pytest.fixture
def browser(chromium, monkeypatch):
    from watcher.download.render import browser

    def handler(_):
        made.append(AsyncMock(context_wrappers={}))
        made[-1].browser.is_connected = MagicMock(return_value=True)
        made[-1].close.side_effect = stopped.set
        return made[-1]

    made, stopped = [], asyncio.Event()
    monkeypatch.setattr(browser, "_Handler", handler)
    monkeypatch.setattr(browser, "_IDLE_SECONDS", 0)
    return browser.Browser(None), made, stopped


def test_it_stops_once_no_page_is_open_and_starts_again_for_the_next(browser):
    browser, made, stopped = browser

    async def story():
        async with browser.tab(Settings()):
            async with browser.tab(Settings()):
                pass
            await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
            assert (len(made), stopped.is_set()) == (1, False)
        await asyncio.wait_for(stopped.wait(), 60)
        async with browser.tab(Settings()):
            assert len(made) == 2

    asyncio.run(story())
