"""Histories that reach back in time, made by real checks, and commands run on them in this process."""

import time
from dataclasses import replace

from sqlalchemy import update

from tests.support.cli import Cli
from tests.support.offline import URL, Offline
from watcher.history.indexing import catch_up
from watcher.history.search import search
from watcher.store import schema, versions
from watcher.store.database import Database
from watcher.store.schema import observations

DAY = 86400


class Past(Offline):
    @classmethod
    def on(cls, workspace, database: Database, url, monkeypatch):
        """On one of the databases of the `database` fixture."""
        monkeypatch.setenv("WATCHER_DATABASE_URL", url)
        return cls(replace(workspace, database=database))

    def saw(self, html, days_ago=0, watch=URL, *, notify=False):
        start = time.time()
        line = self.check(html, watch, notify=notify)
        with self.workspace.database.write() as connection:
            for table in (schema.versions, schema.events, observations):
                earlier = update(table).values(time=table.c.time - days_ago * DAY)
                connection.execute(earlier.where(table.c.time >= start))
        return line

    def versions(self, watch=URL):
        with self.workspace.database.read() as connection:
            return versions.list_versions(connection, self.page(watch).id)

    def numbers(self, watch=URL):
        return [info.number for info in self.versions(watch)]

    def body(self, number, watch=URL):
        with self.workspace.database.read() as connection:
            return versions.get_snapshot(connection, self.page(watch).id, number).body.decode()

    def search(self, query, **options):
        assert catch_up(self.workspace) == 0
        with self.workspace.database.read() as connection:
            return search(connection, query, **options)

    def stretches(self, query, **options):
        """For each hit, the version in which the text appeared and the one in which it went."""
        return [(hit.appeared.number, hit.went and hit.went.number) for hit in self.search(query, **options)]


command = Cli().run


def sqlite_bytes(path):
    """The file, with its write-ahead log."""
    return b"".join(part.read_bytes() for part in path.parent.glob(f"{path.name}*"))
