"""Tell whoever adds a page about its feeds and frames, or that it fails.

The look is only a courtesy, so it runs in a process of its own, which can be given up at any moment.
"""

from __future__ import annotations

import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

from watcher.api import Watcher
from watcher.check.preview import preview
from watcher.cli.output import say
from watcher.errors import PageError
from watcher.model.watch import Watch
from watcher.workspace import Workspace

_MOST_PAGES = 3  # more at once come from a script, where nobody reads advice
_MOST_NAMED = 3
_SECONDS_TO_STOP = 1.0


def look_at(watches: Iterable[Watch], seconds: float = 10.0) -> None:
    """Fetch each page once, under all rules of conduct. If that takes too long, this says nothing."""
    ids = [str(watch.id) for watch in watches if not watch.preset and watch.feed is None]
    if not 0 < len(ids) <= _MOST_PAGES:
        return
    command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, *ids]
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


def _look(ids: Sequence[str]) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a request handed over is withdrawn
    with Watcher(Workspace.open()) as opened:
        added = [opened.page(int(watch_id))[0] for watch_id in ids]
        for stored, fetch in zip(added, opened.fetch(*(stored.options for stored in added)), strict=True):
            url = stored.watch.url
            try:
                seen = preview(stored.watch, fetch, opened.settings)
            except PageError as error:
                say(f"{url} gives no usable page now: {error}")
                continue
            for title, address in seen.feeds[:_MOST_NAMED]:
                say(f"{url} advertises a feed, which may be the better thing to watch: {title} {address}")
            for address in seen.frames[:_MOST_NAMED]:
                say(f"{url} shows another page in a frame, which needs a watch of its own: {address}")


if __name__ == "__main__":
    _look(sys.argv[1:])
