import json
import ssl
import time
from dataclasses import replace
from itertools import count

import pytest
import trustme
from sqlalchemy import update

from tests.support.offline import URL
from watcher.model.events import Edit, Event, Notice
from watcher.notify.deliver import deliver
from watcher.store import outbox, schema
from watcher.store.events import add_event
from watcher.times import use_zone
from watcher.watches.manage import find_page
from watcher.watches.sync import sync


@pytest.fixture
def event():
    def make(number=1, edits=1, text=None, **fields):
        before, after = "Payment is due within 30 days.", text or "Payment is due within 14 days."
        values = {
            "id": f"e{number}",
            "type": "page.changed",
            "time": 1_800_000_000.0,
            "watch": f"Terms {number}",
            "url": f"https://shop{number}.example.com/terms",
            "summary": text or "Payment: 30 → 14 days",
            "edits": (Edit("changed", text or "Payment", before, after),) * edits,
        }
        return Event(**values | fields)

    return make


@pytest.fixture
def private_ca(tmp_path):
    """A server's TLS context for 127.0.0.1, and the file of the CA that signed it."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return context, tmp_path / "ca.pem"


class Desk:
    """A data folder with one watch, whose events are stored without a crawl."""

    def __init__(self, watcher, workspace):
        self.watcher, self.workspace, self.revisions = watcher, workspace, count(1)

    def configure(self, watch=URL, channels=(), **settings):
        self.watcher.configure(watch, **settings)
        tables = "".join(
            "\n[[channel]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in c.items()) for c in channels
        )
        self.watcher.config.write_text(self.watcher.config.read_text() + tables)
        self.workspace.reload_settings()
        sync(self.workspace)

    def tell(self, *summaries, edits=()):
        with self.workspace.database.write() as connection:
            stored, page = find_page(connection, URL)
            for summary in summaries:
                checked, notice = (
                    replace(page, revision=next(self.revisions)),
                    Notice("page.changed", summary, edits),
                )
                add_event(connection, stored.watch, checked, notice, time.time(), since=None, notify=True)

    def deliver(self, **options):
        self.workspace.reload_settings()
        return deliver(self.workspace, **options)

    def queued(self):
        with self.workspace.database.read() as connection:
            return outbox.count_queued(connection)

    def set_channels(self, **values):
        with self.workspace.database.write() as connection:
            connection.execute(update(schema.channels).values(**values))


@pytest.fixture
def desk(watcher, workspace):
    yield Desk(watcher, workspace)
    use_zone(None)
