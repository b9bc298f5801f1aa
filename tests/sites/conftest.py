import shutil
from contextlib import closing

import pytest

from tests.sites.rig import Rig
from watcher.config.settings import Settings
from watcher.store.database import Database
from watcher.workspace import Workspace


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    Database.open(None, folder).close()
    return folder


@pytest.fixture
def rig(migrated, tmp_path):
    folder = shutil.copytree(migrated, tmp_path / "data")
    with closing(
        Workspace(
            folder,
            None,
            Settings(delay=0, concurrency=1, contact="ops@example.com"),
            Database.open(None, folder),
            {},
        )
    ) as workspace:
        yield Rig(workspace)


@pytest.fixture
def shared_rig(database, redis_server, tmp_path):
    """With Redis, on each of the databases."""
    return Rig(
        Workspace(
            tmp_path,
            None,
            Settings(delay=0, concurrency=1, contact="ops@example.com"),
            database,
            {"REDIS_URL": redis_server.url},
        )
    )
