from contextlib import closing

import pytest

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
