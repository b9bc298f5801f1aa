"""Processes with data folders of their own on one PostgreSQL."""

from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from tests.support.offline import URL, Offline
from tests.support.site import terms
from watcher import locks
from watcher.check.runs import checking, running
from watcher.config.settings import Settings
from watcher.errors import BusyError
from watcher.notify.deliver import deliver
from watcher.store.database import Database
from watcher.workspace import Workspace


@pytest.fixture
def here(workspace, postgres_url):
    with closing(Database.open(postgres_url, workspace.folder)) as database:
        yield replace(workspace, database=database)


@pytest.fixture
def there(postgres_url, tmp_path):
    """With no configuration."""
    (folder := tmp_path / "there").mkdir()
    with closing(Database.open(postgres_url, folder)) as database:
        yield Workspace(folder, None, Settings(), database, {})


def test_without_redis_only_one_sends_requests(here, there):
    with running(here):
        assert locks.is_taken(there, "crawl")
        with ExitStack() as stack:
            assert locks.take_place(there, stack) is None
            with pytest.raises(BusyError, match="at work on postgresql://"):
                stack.enter_context(running(there))
    assert not locks.is_taken(there, "crawl")


def test_a_fleet_keeps_out_only_those_without_redis(here, there):
    with ExitStack() as stack:
        assert locks.take_place(here, stack) == 1
        assert locks.is_taken(there, "crawl")
        assert locks.take_place(there, stack) == 1


def test_one_without_the_configuration_says_so_and_leaves_the_digest(watcher, here, there, hook, caplog):
    watcher.configure(URL, notify=[hook.url()])
    for days in (30, 14):
        Offline(here).check(terms(days))
    with checking(there):
        pass
    assert f"used with the configuration {watcher.config}" in caplog.text
    assert not hook.digests
    deliver(here)
    assert [event["summary"] for event in hook.take_events()] == ["Payment: 30 → 14 days"]
