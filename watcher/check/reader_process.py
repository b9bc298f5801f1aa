"""A process that reads documents and heavy pages, and is ended when one takes too much memory or time."""

import json
import logging
import os
import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

import psutil

from watcher.check import wire
from watcher.documents.sniff import is_document, sniff
from watcher.errors import PageError, WatcherError
from watcher.model.content import Snapshot
from watcher.model.watch import MEGABYTE, Limits

# Comparing a table takes seconds for each MB, and other pages wait meanwhile. Scripts cost little.
_HEAVY_TAGS, _HEAVY_DATA, _HEAVY_TEXT, _HEAVY_BYTES = 24_000, 300_000, 4 * MEGABYTE, 8 * MEGABYTE
_NO_TEXT = re.compile(rb"<(script|style)[\s>](?:[^<]++|<(?!/\1))*+|<[A-Za-z][^<>]*+", re.IGNORECASE)
_LOOK_SECONDS = 0.05
_BLOATED = 400 * MEGABYTE
# With this process's path, since Scrapyd's egg is on no other.
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from watcher.check.reader import serve; serve()"
)


def is_heavy(snapshot: Snapshot) -> bool:
    """Whether reading and comparing it may take longer than starting a process does."""
    body = snapshot.body
    if is_document(body, snapshot.content_type) or len(body) > _HEAVY_BYTES:
        return True
    tags = body.count(b"<") if len(body) > 3 * _HEAVY_TAGS else 0
    if tags > _HEAVY_TAGS or (len(body) > _HEAVY_DATA and tags < 10):
        return True
    if len(body) <= _HEAVY_TEXT:
        return False
    markup = _NO_TEXT.finditer(body) if sniff(body, snapshot.content_type) == "html" else ()
    return len(body) - sum(each.end() - each.start() for each in markup) > _HEAVY_TEXT


class Stopped(Exception):
    """The reader was ended because the crawl is stopping."""


class ReaderProcess:
    """A child process that is started by the first call, and again by the first call after its end."""

    def __init__(self, is_stopping: Callable[[], bool] = bool) -> None:
        self._is_stopping = is_stopping
        self._child: subprocess.Popen[bytes] | None = None

    def call(self, limits: Limits, method: str, *arguments: object) -> Any:
        """Call a method of `reader.Reader`. Raises a PageError that names the limit which the page passed."""
        with ThreadPoolExecutor(1) as thread:
            try:
                child = self._child = (
                    self._child if self._child and self._child.poll() is None else self._start()
                )
                reply, began = thread.submit(_exchange, child, [method, *arguments]), sum(self._usage()[1:])
                while wait([reply], _LOOK_SECONDS).not_done:
                    self._enforce(limits, began)
                value, error, logged = reply.result()
            except BaseException as fault:
                self.close()
                if isinstance(fault, EOFError | OSError | psutil.Error):
                    raise PageError(
                        "its reader crashed; it may have run out of memory", "too_large"
                    ) from fault
                raise
        for name, level, message in logged:
            logging.getLogger(name).log(level, "%s", message)
        if error:
            raise error
        return value

    def tidy(self) -> None:
        """End the process if it has grown large, since it seldom gives memory back."""
        with suppress(psutil.Error):
            if self._child and self._usage()[0] > _BLOATED:
                self.close()

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(psutil.Error):
                self._process.kill()
            with suppress(OSError), child:
                child.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-c", _START, json.dumps(sys.path)]
        pipes: dict[str, Any] = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.DEVNULL,
        }
        try:
            child = subprocess.Popen(command, **pipes, start_new_session=True)  # out of reach of Ctrl-C
            wire.send(child.stdin, os.getpid())  # type: ignore[arg-type]
            # On Windows, a virtual environment's python only launches the real one.
            self._process = psutil.Process(wire.receive(child.stdout))  # type: ignore[arg-type]
        except (OSError, EOFError) as error:
            raise WatcherError(
                f"No reader process can be started with {sys.executable}: {error!r}"
            ) from error
        return child

    def _usage(self) -> tuple[float, float, float]:
        """Its bytes of memory, and its seconds of user and system CPU."""
        return self._process.memory_info().rss, *self._process.cpu_times()[:2]

    def _enforce(self, limits: Limits, began: float) -> None:
        memory, *seconds = self._usage()
        if self._is_stopping():
            raise Stopped
        if memory > limits.max_reader_mb * MEGABYTE:
            passed = f"{limits.max_reader_mb:g} MB of memory (max_reader_mb)"
        elif sum(seconds) - began > limits.max_reader_seconds:
            passed = f"{limits.max_reader_seconds:g} s of CPU (max_reader_seconds)"
        else:
            return
        raise PageError(f"reading it takes more than {passed}", "too_large")


def _exchange(child: subprocess.Popen[bytes], message: object) -> Any:
    assert child.stdin
    assert child.stdout
    wire.send(child.stdin, message)
    return wire.receive(child.stdout)
