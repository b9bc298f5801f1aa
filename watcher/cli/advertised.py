"""Tell whoever adds a page about the feeds that it advertises.

The look is only a courtesy, so it runs in a process of its own, which can be given up at any moment.
"""

from __future__ import annotations

import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

from watcher.api import Watcher
from watcher.cli.output import say
from watcher.documents.advertised import advertised_feeds
from watcher.errors import PageError
from watcher.model.watch import Watch
from watcher.reading import read
from watcher.workspace import Workspace

_MOST_PAGES = 3  # more at once come from a script, where nobody reads advice
_MOST_FEEDS = 3
_SECONDS_TO_STOP = 1.0


def point_out_feeds(watches: Iterable[Watch], seconds: float = 10.0) -> None:
    """Fetch each page once, under all rules of conduct. Whatever goes wrong, this says nothing."""
    urls = [watch.url for watch in watches if not watch.preset and watch.feed is None]
    if not 0 < len(urls) <= _MOST_PAGES:
        return
    command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, *urls]
    with suppress(OSError, KeyboardInterrupt):
        for line in _output(command, seconds).splitlines():
            say(line)


def _output(command: Sequence[str], seconds: float) -> str:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=subprocess.PIPE, stderr=quiet) as child:
        # The first signal ends the crawl, and the second stops waiting for a reply.
        for wait in (seconds, _SECONDS_TO_STOP, _SECONDS_TO_STOP):
            try:
                return child.communicate(timeout=wait)[0].decode(errors="replace")
            except subprocess.TimeoutExpired:
                child.terminate()
        child.kill()
    return ""


def _look(urls: Sequence[str]) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a request handed over is withdrawn
    with Watcher(Workspace.open()) as opened:
        for url, fetch in zip(urls, opened.fetch(*urls), strict=True):
            with suppress(PageError):
                version = fetch.snapshot and read(fetch.snapshot, Watch(url), opened.settings.limits)
                for title, address in advertised_feeds(version)[:_MOST_FEEDS] if version else ():
                    say(f"{url} advertises a feed, which may be the better thing to watch: {title} {address}")


if __name__ == "__main__":
    _look(sys.argv[1:])
