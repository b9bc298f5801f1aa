from contextlib import closing

import pytest

from tests.support.offline import URL
from tests.web.visitor import Visitor


@pytest.fixture
def web(workspace):
    visitor = Visitor(workspace)
    with closing(visitor.server):
        yield visitor


@pytest.fixture
def each_database(workspace, database):
    """Name it before `web` and `offline`, and the test runs on SQLite and on PostgreSQL."""
    workspace.database.close()
    workspace.database = database


@pytest.fixture
def changed(watcher, web, offline):
    """Checks the pages in turn, and opens the newest change."""

    def check(*pages, **options):
        watcher.configure({"url": URL, **options})
        for each in pages:
            offline.check(each)
        return web.open(f"/changes/{offline.events()[-1].id}")

    return check
