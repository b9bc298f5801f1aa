"""Faults of the machine that watcher runs on: each gives a clear message and loses nothing."""

import os
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from tests.support.site import Reply, page, terms

# Without its capabilities, root is bound by file modes like anybody else.
AS_ANYBODY = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def check(watcher, *, before=(), limit=None, code="from watcher.cli.main import main; main()"):
    """`watcher check --all` under a resource limit, another command, or other start-up code."""

    def restrict():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(limit[0], (limit[1], limit[1]))

    return subprocess.run(
        [*before, sys.executable, "-B", "-c", code, "check", "--all"],
        env=watcher.env,
        cwd=watcher.home,
        preexec_fn=restrict if limit else None,
        capture_output=True,
        encoding="utf-8",
    )


@pytest.fixture
def changed(watcher, site, hook):
    """A page with a change waiting. After the test, one more check must tell it, once."""
    site.pages["/page"] = terms()
    watcher.configure(site.url(), notify=[hook.url()])
    watcher.check()
    site.pages["/page"] = terms(14)

    def is_told_once():
        watcher.check()
        events = {event["id"]: event["summary"] for event in hook.take_events()}
        return list(events.values()) == ["Payment: 30 → 14 days"]

    return is_told_once


def assert_refused(done, *causes):
    assert done.returncode == 1, done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert all(cause in done.stderr for cause in causes), done.stderr


def test_a_disk_that_fills_up(watcher, site, changed):
    site.pages["/page"] = terms(14) + f"<!-- {os.urandom(200_000).hex()} -->"
    assert_refused(check(watcher, limit=(resource.RLIMIT_FSIZE, 100_000)), "watcher.db", "disk")
    assert changed()


def test_a_read_only_folder(watcher, changed):
    paths = [watcher.data, *watcher.data.iterdir()]
    for path in paths:
        path.chmod(0o500)
    done = check(watcher, before=AS_ANYBODY)
    for path in paths:
        path.chmod(0o700)
    assert_refused(done, str(watcher.data), "writable")
    assert changed()


def test_a_locked_database(watcher, changed):
    urgent = "from watcher.store import database; database._LOCK_WAIT_SECONDS = 0.1\n"
    with closing(sqlite3.connect(watcher.data / "watcher.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        done = check(watcher, code=urgent + "from watcher.cli.main import main; main()")
    assert_refused(done, "watcher.db", "locked")
    assert changed()


def test_a_clock_that_ran_a_year_ahead(watcher, site):
    site.pages["/page"] = terms()
    watcher.configure(site.url(), delay=0.01)
    ahead = "import time; now = time.time; time.time = lambda: now() + 365 * 86400\n"
    assert check(watcher, code=ahead + "from watcher.cli.main import main; main()").returncode == 0
    site.pages["/page"] = terms(14)
    assert [line["result"] for line in watcher.lines("check")] == ["changed"]
    assert "14 days" in watcher.run("show", site.url()).stdout


KILLED_AT = """
import os, signal
from sqlalchemy import Engine, event

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.startswith({statement!r}):
        os.kill(os.getpid(), signal.SIGKILL)

from watcher.cli.main import main
main()
"""
STEPS = [
    "UPDATE pages",
    "INSERT INTO versions",
    "INSERT INTO snapshots",
    "INSERT INTO events",
    "INSERT INTO outbox",
    "INSERT INTO deliveries",
    "DELETE FROM outbox",
]


def test_being_killed_after_each_write(watcher, site, changed):
    for statement in STEPS:
        assert check(watcher, code=KILLED_AT.format(statement=statement)).returncode == -9, statement
    assert changed()
    assert [line["version"] for line in watcher.lines("history", site.url())] == [1, 2]


def test_being_killed_while_the_database_is_made(watcher, site):
    site.pages["/page"] = terms()
    watcher.configure(site.url())
    assert check(watcher, code=KILLED_AT.format(statement="\nCREATE TABLE events")).returncode == -9
    assert watcher.check()[site.url()]["result"] == "new"


def test_being_stopped_while_a_reply_is_awaited(watcher, site, changed):
    asked, hold = threading.Event(), threading.Event()
    site.pages["/page"] = lambda hit: asked.set() or Reply(terms(14), hold=hold)
    process = watcher.start("check", "--all")
    assert asked.wait(90)
    assert "Another check" in watcher.run("check", code=75).stderr
    process.kill()
    process.wait()
    hold.set()
    assert changed()


@pytest.mark.slow
def test_more_hosts_than_files_may_be_open(watcher, new_site):
    sites = [new_site() for _ in range(90)]
    for site in sites:
        site.pages["/page"] = page("<p>Open as usual.</p>")
    watcher.configure(*(site.url() for site in sites), concurrency=4)
    done = check(watcher, limit=(resource.RLIMIT_NOFILE, 64))
    assert (done.returncode, done.stderr) == (0, "")
    assert {line["result"] for line in watcher.lines("list")} == {"new"}
