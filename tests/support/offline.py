"""Checks in which a test says what the server answers."""

from dataclasses import replace

from tests.support.engine import ABSENT, engine, stop_after
from tests.support.site import Reply
from watcher.download.hop import Refusal, Stopping, hop_of
from watcher.model.pages import Fetch
from watcher.store.events import recent_events
from watcher.watches.manage import find_page
from watcher.watches.sync import sync

URL = "https://example.com/terms"


class Offline:
    def __init__(self, workspace):
        self.workspace = workspace

    def page(self, watch=URL):
        with self.workspace.database.read() as connection:
            return find_page(connection, watch)[1]

    def check(self, fetched, watch=URL, *, notify=True, meanwhile=lambda: None):
        """`fetched` is a page's HTML, a Reply or a Fetch, or a function that gives one. No digest is sent."""
        self.workspace.reload_settings()
        sync(self.workspace)
        page, results = self.page(watch), []

        def answer(request):
            if request.url.endswith("/robots.txt"):
                return ABSENT
            if results:  # a page that the first has led to, while the crawl is being closed
                raise Stopping
            meanwhile()
            hop_of(request).screenshot = getattr(fetched, "screenshot", None)
            return _reply(fetched() if callable(fetched) else fetched)

        quick = replace(self.workspace, settings=replace(self.workspace.settings, delay=0))
        crawl = engine(quick, answer, **stop_after(1))
        crawl.check(watch, notify=notify, digest=False, on_result=results.append)
        return next((result for result in results if result["url"] == page.url), None)

    def events(self):
        with self.workspace.database.read() as connection:
            return recent_events(connection, 1000)[::-1]


def _reply(fetched):
    if not isinstance(fetched, Fetch):
        return Reply(fetched) if isinstance(fetched, str) else fetched
    if fetched.refusal:
        raise Refusal(fetched)
    headers = {"ETag": fetched.etag} if fetched.etag else {}
    if fetched.http == 304:
        return Reply(status=304, headers=headers)
    return Reply(fetched.snapshot.body, type=fetched.snapshot.content_type, headers=headers)
