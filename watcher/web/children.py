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
_POLL_SECONDS = 2.0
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
def background_tasks(watcher: Watcher, *, check: bool) -> Iterator[None]:
    """Keep a `run` going, or without `check` only sync the files; and keep the index fresh."""
    stopping = threading.Event()
    threads = [
        threading.Thread(target=work, args=(watcher, stopping), name="background", daemon=True)
        for work in (_keep_running if check else _keep_synced, _keep_indexed)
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
        wait = _POLL_SECONDS
        with suppress(WatcherError):
            if locks.is_taken(watcher.workspace, "run"):
                crashes = 0
                continue
        code = _run_child("run", stopping)
        if not stopping.is_set() and code != BusyError.exit_code:
            crashes += 1
            wait = min(2.0 ** min(crashes - 1, 10), _LONGEST_RESTART_WAIT)
            logger.warning("The checks stopped (exit code %d); they restart in %g s.", code, wait)


def _keep_synced(watcher: Watcher, stopping: threading.Event) -> None:
    last_error = None
    while not stopping.wait(_POLL_SECONDS):
        try:
            watcher.follow()
        except WatcherError as error:
            if str(error) != last_error:
                logger.warning("%s The watches stay as they were.", error)
            last_error = str(error)


def _keep_indexed(watcher: Watcher, stopping: threading.Event) -> None:
    wait = 0.0
    while not stopping.wait(wait):
        wait = _POLL_SECONDS
        with suppress(WatcherError):
            if watcher.browse.count_unindexed() and _run_child("index", stopping):
                wait = _LONGEST_RESTART_WAIT


def _run_child(task: str, stopping: threading.Event) -> int:
    """Run a child until it ends or the server stops, and return its exit code."""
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
