"""Crawling and indexing, in other processes: Twisted wants the main thread, and screens must not wait.

A child ends by itself if the server is killed.
"""

from __future__ import annotations

import json
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from watcher import locks
from watcher.api import Watcher
from watcher.errors import BusyError, WatcherError
from watcher.model.content import Snapshot
from watcher.model.pages import Fetch
from watcher.parent import GRACE_SECONDS

logger = logging.getLogger(__name__)
_LOOK_SECONDS = 2.0
_LONGEST_RESTART_WAIT = 60.0
_fetches: set[subprocess.Popen[bytes]] = set()


def fetch(options: Mapping[str, Any]) -> Fetch:
    """Fetch a page under all rules of conduct, through whoever is crawling or else in the child itself."""
    with _start("fetch", stdout=subprocess.PIPE) as child:
        assert child.stdin is not None
        assert child.stdout is not None
        _fetches.add(child)
        try:
            child.stdin.write(json.dumps(options).encode() + b"\n")
            child.stdin.flush()
            answer = json.loads(child.stdout.readline())
            body = child.stdout.read()
        except (OSError, ValueError):
            return Fetch(refusal="failed", reason="watcher could not fetch it; the server's log says why")
        finally:
            _fetches.discard(child)
    if "url" not in answer:
        return Fetch(answer["http"], refusal="failed", reason=answer["reason"], code=answer["code"])
    return Fetch(answer["http"], Snapshot(answer["url"], body, answer["content_type"]))


def end_fetches() -> None:
    for child in list(_fetches):
        child.kill()


@contextmanager
def tending(watcher: Watcher, *, check: bool) -> Iterator[None]:
    """Keep a `run` at work (without `check`, only follow the watches' files), and the search index fresh."""
    stopping = threading.Event()
    threads = [
        threading.Thread(target=work, args=(watcher, stopping), name="tending", daemon=True)
        for work in (_keep_running if check else _keep_in_step, _keep_indexed)
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join()


def _keep_running(watcher: Watcher, stopping: threading.Event) -> None:
    crashes, wait = 0, 0.0
    while not stopping.wait(wait):
        wait = _LOOK_SECONDS
        with suppress(WatcherError):
            if locks.is_taken(watcher.workspace, "run"):
                crashes = 0
                continue
        code = _see_through("run", stopping)
        if not stopping.is_set() and code != BusyError.exit_code:
            crashes += 1
            wait = min(2.0 ** min(crashes - 1, 10), _LONGEST_RESTART_WAIT)
            logger.warning("The checks stopped (exit code %d); they restart in %g s.", code, wait)


def _keep_in_step(watcher: Watcher, stopping: threading.Event) -> None:
    said = None
    while not stopping.wait(_LOOK_SECONDS):
        try:
            watcher.follow()
        except WatcherError as error:
            if str(error) != said:
                logger.warning("%s The watches stay as they were.", error)
            said = str(error)


def _keep_indexed(watcher: Watcher, stopping: threading.Event) -> None:
    wait = 0.0
    while not stopping.wait(wait):
        wait = _LOOK_SECONDS
        with suppress(WatcherError):
            if watcher.browse.count_unindexed() and _see_through("index", stopping):
                wait = _LONGEST_RESTART_WAIT


def _see_through(task: str, stopping: threading.Event) -> int:
    """The child's exit code, once it has ended or the server stops."""
    with _start(task) as child:
        while child.poll() is None and not stopping.wait(0.2):
            pass
        child.terminate()
        with suppress(subprocess.TimeoutExpired):
            child.wait(GRACE_SECONDS)
        child.kill()
    return child.returncode


def _start(task: str, stdout: int | None = None) -> subprocess.Popen[bytes]:
    # In a session of its own it does not get the terminal's Ctrl-C, and so is told to stop only once.
    command = [sys.executable, "-P", "-m", "watcher.cli.child", task]
    env = os.environ | {"WATCHER_PARENT": str(os.getpid())}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=stdout, env=env, start_new_session=True)
