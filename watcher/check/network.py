"""Telling this machine's own outage from a host's, by what the other checks have shown. It sends nothing."""

import time

from watcher.model.comparison import Outage
from watcher.model.pages import FAILURES_TO_ALERT, UNREACHED, Fetch, Page
from watcher.store.pages import reach
from watcher.workspace import Workspace

_FEWEST_HOSTS, _FEWEST_PAGES = 3, 5
_SILENT_PER_ANSWERING = 4  # some hosts may be in the machine's own network
_CACHED_SECONDS = 10.0  # the question goes over all pages


class Network:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._cached: tuple[float, Outage | None] | None = None

    def outage(self, page: Page, fetch: Fetch) -> Outage | None:
        """The outage that explains a failure which is about to alert, if there is one."""
        is_lasting = page.failures + 1 >= FAILURES_TO_ALERT and (
            page.code == "offline" or not page.failing_alerted
        )
        if fetch.code not in UNREACHED or not is_lasting:
            return None
        if self._cached and time.monotonic() - self._cached[0] < _CACHED_SECONDS:
            return self._cached[1]
        with self._workspace.database.read() as connection:
            found = reach(connection, since=page.checked_at or 0)
        is_ours = found.silent_hosts >= max(_FEWEST_HOSTS, _SILENT_PER_ANSWERING * found.answering_hosts) or (
            found.silent_pages >= _FEWEST_PAGES and not found.answering_hosts
        )
        outage = Outage(found.silent_pages, bool(found.alerted)) if is_ours else None
        self._cached = None if outage and not outage.is_alerted else (time.monotonic(), outage)
        return outage
