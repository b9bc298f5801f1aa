"""What `run` does between its requests."""

import asyncio
import time
from contextlib import closing

import pytest
from sqlalchemy import update

from tests.support.offline import URL
from tests.support.site import terms
from watcher.check import feeding, periodic
from watcher.check.periodic import PeriodicTasks
from watcher.check.run import Run
from watcher.errors import AwayError
from watcher.frontier.local import LocalFrontier
from watcher.store import jobs, schema, versions, watches


@pytest.fixture
def run(workspace):
    with closing(Run(workspace, LocalFrontier(30), forever=True)) as ongoing:
        yield ongoing


@pytest.fixture
def go(run, monkeypatch):
    """One round, and the end of whatever it began in a thread."""
    monkeypatch.setattr(periodic, "_FILES_SECONDS", 0)
    made = PeriodicTasks(run)

    async def once():
        made.go()

    return lambda: asyncio.run(once())


def states(workspace):
    with workspace.database.read() as connection:
        return {stored.options["url"]: stored.state for stored in watches.all_watches(connection)}


def test_changes_wait_for_the_period_and_go_in_one_digest(watcher, offline, hook, go):
    watcher.configure(URL, notify=[hook.url()], digest_every="1h")
    for days in (30, 14, 7):
        offline.check(terms(days))
        go()
    assert not hook.digests
    watcher.configure(URL, digest_every=0)
    go()
    go()
    assert [len(digest["data"]["events"]) for digest in hook.digests] == [2]


def test_a_failing_channel_is_left_alone_until_its_retry_time(watcher, workspace, offline, hook, go, caplog):
    watcher.configure(URL, notify=[hook.url()], digest_every=0)
    offline.check(terms(30))
    offline.check(terms(14))
    hook.up = False
    go()
    tries, hook.up = len(hook.refused), True
    go()
    go()
    assert (tries > 0, len(hook.refused), hook.digests) == (True, tries, [])
    assert caplog.text.count("It will be tried again") == 1
    with workspace.database.write() as connection:
        connection.execute(update(schema.channels).values(retry_at=time.time() - 1))
    go()
    assert [event["id"] for event in hook.take_events()] == [hook.refused[0]["data"]["events"][0]["id"]]


def test_edited_files_are_followed_and_a_broken_one_changes_nothing(watcher, workspace, run, go, caplog):
    listed = watcher.home / "urls.txt"
    listed.write_text("https://b.example/\n")
    watcher.configure("https://a.example/")
    go()
    watcher.configure("https://a.example/", lists=["urls.txt"], delay=7)
    go()
    go()
    listed.write_text("https://c.example/\n")
    go()
    expected = {"https://a.example/": "active", "https://b.example/": "left", "https://c.example/": "active"}
    assert (states(workspace), workspace.settings.delay) == (expected, 7)
    assert {run.queue.take().page.url, run.queue.take().page.url} == {
        "https://a.example/",
        "https://c.example/",
    }
    watcher.config.write_text("delay = [oops")
    go()
    go()
    assert (states(workspace), caplog.text.count("The watches go on as they were")) == (expected, 1)


def test_retention_is_applied_at_the_start(watcher, workspace, offline, go):
    watcher.configure(URL, keep_versions=1)
    for days in (30, 14, 7):
        offline.check(terms(days), notify=False)
    go()
    with workspace.database.read() as connection:
        assert [info.number for info in versions.list_versions(connection, 1)] == [3]


def test_a_backlog_is_queued_in_portions_until_it_is_gone(workspace, run, go, monkeypatch):
    monkeypatch.setattr(feeding, "PORTION", 20)
    monkeypatch.setattr(feeding, "_LONGEST_WAIT", 0)
    urls = [*(f"https://slow.example/{n}" for n in range(100)), "https://quick.example/"]
    with workspace.database.write() as connection:
        watches.add_watches(connection, [{"url": url} for url in urls], None, time.time() - 100)
    checked = []
    for _ in range(6):
        go()
        assert len(run.frontier) <= 20
        while check := run.queue.take():
            checked.append(check.page.url)
            with workspace.database.write() as connection:
                connection.execute(update(schema.pages).filter_by(id=check.page.id).values(due_at=None))
            run.queue.done(check)
    assert sorted(checked) == sorted(urls)
    assert checked.index("https://quick.example/") < 2


def test_a_page_waits_out_an_outage_in_the_queue(watcher, run, go, caplog):
    watcher.configure(URL)
    go()
    check = run.queue.take()
    run.health.report(AwayError("The database is away."))
    run.queue.give_back(check)
    assert (run.queue.take(), run.queue.wait()) == (None, None)
    go()
    assert run.queue.take().page.url == URL
    assert [record.message[:21] for record in caplog.records] == [
        "The database is away.",
        "The wait is over, and",
    ]


def test_a_page_that_cannot_be_stored_is_not_fetched_again_at_once_and_nobody_waits_for_it(
    watcher, workspace, run, go, monkeypatch
):
    monkeypatch.setattr("watcher.check.health._RETRY_AFTER_FAULT", 0)
    monkeypatch.setattr(feeding, "_LONGEST_WAIT", 0)
    watcher.configure(URL)
    go()
    with workspace.database.write() as connection:
        job = jobs.add_check(connection, [1], True, time.time())
    check = run.queue.take()
    run.health.report(KeyError("a bug"))
    run.queue.give_back(check)
    go()
    assert run.queue.take() is None
    with workspace.database.read() as connection:
        assert jobs.page_answers(connection, job)[1]["result"] == "failed"
