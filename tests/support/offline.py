"""Checks without a crawl: a test says what was fetched, and the real reading, deciding and storing follow."""

import time
from dataclasses import replace

from watcher.actions.commit import commit, judge
from watcher.actions.discovery import Discovery
from watcher.actions.sync import sync
from watcher.actions.visit import Visit
from watcher.actions.watches import find_page
from watcher.model.content import Snapshot
from watcher.model.pages import Fetch, Ticket
from watcher.policy.reading import same_bytes
from watcher.store.events import recent_events
from watcher.store.pages import load_for_check

URL = "https://example.com/terms"


class Offline:
    def __init__(self, workspace):
        self.workspace = workspace
        self._discovery = Discovery(workspace, forever=False)

    def page(self, watch=URL):
        with self.workspace.database.read() as connection:
            return find_page(connection, watch)[1]

    def visit(self, fetched, watch=URL):
        """`fetched` is a page's HTML, or a Fetch."""
        self.workspace.reload_settings()
        sync(self.workspace)
        page = self.page(watch)
        with self.workspace.database.read() as connection:
            visit = Visit(
                Ticket(page.id, page.revision, ""), *load_for_check(connection, page.id), time.time()
            )
        if isinstance(fetched, str):
            fetched = Fetch(200, Snapshot(page.url, fetched.encode(), "text/html; charset=utf-8"))
        visit.fetch = fetched
        if fetched.snapshot:
            visit.reading = same_bytes(visit.watch, visit.page, fetched.snapshot)
            if visit.reading is None:
                self._discovery.read(visit, fetched.snapshot)
        return visit

    def finish(self, visit, *, notify=True):
        outcome = judge(self.workspace, self._discovery, visit)
        if outcome is None:
            visit.ticket = replace(visit.ticket, confirming=True)
            outcome = judge(self.workspace, self._discovery, visit)
        return commit(self.workspace, self._discovery, visit, outcome, notify=notify, for_others=False)[0]

    def check(self, fetched, watch=URL, *, notify=True):
        return self.finish(self.visit(fetched, watch), notify=notify)

    def events(self):
        with self.workspace.database.read() as connection:
            return recent_events(connection, 1000)[::-1]
