"""What `watcher serve` starts: `run`, indexing, or one fetch for a preview. It ends when the server does."""

from __future__ import annotations

import json
import os
import sys
import time

from watcher.api import Watcher
from watcher.errors import WatcherError
from watcher.model.pages import Fetch
from watcher.parent import end_with
from watcher.workspace import Workspace

_POLL_SECONDS = 2.0
_IDLE_POLLS = 30


def _fetch(options: dict[str, object]) -> None:
    """Fetch one page, and write a line of JSON and then the body."""
    try:
        with Watcher(Workspace.open()) as opened:
            (fetch,) = opened.fetch(options)
    except WatcherError as error:
        fetch = Fetch(refusal="failed", reason=str(error))
    answer, snapshot = {"http": fetch.http, "reason": fetch.reason, "code": fetch.code}, fetch.snapshot
    if snapshot:
        answer |= {"url": snapshot.url, "content_type": snapshot.content_type}
    sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n" + (snapshot.body if snapshot else b""))


def _index() -> None:
    """Index versions for as long as they keep coming, which spares a crawl many starts."""
    if hasattr(os, "nice"):
        os.nice(10)
    with Watcher(Workspace.open()) as opened:
        idle = 0
        while idle < _IDLE_POLLS:
            idle = 0 if opened.browse.count_unindexed() else idle + 1
            if not idle:
                opened.index()
            time.sleep(_POLL_SECONDS)


if __name__ == "__main__":
    end_with(int(os.environ["WATCHER_PARENT"]))
    if sys.argv[1] == "fetch":
        _fetch(json.loads(sys.stdin.readline()))
    elif sys.argv[1] == "index":
        _index()
    else:
        from watcher.cli.main import main

        main()
