import json
import os
from contextlib import ExitStack, closing
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

from tests.support.board import Board
from tests.support.cli import Cli
from tests.support.command import BIN, Watcher
from tests.support.offline import Offline
from tests.support.scrapyd import Scrapyd
from tests.support.servers import Process, RedisServer, SmtpServer, free_port
from tests.support.site import Hook, Site
from watcher.workspace import Workspace

pytest_plugins = ["tests.support.postgres"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=10_000)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Archives hold the time, and xdist's workers must agree on every id. Whole pages make poor ids too."""
    return argname if isinstance(val, bytes) or (isinstance(val, str) and len(val) > 100) else None


@pytest.fixture(scope="session", autouse=True)
def _own_environment():
    """The proxy, database and Redis of whoever runs the tests get no request from them."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("WATCHER_") or name.lower().endswith("_proxy"):
                patch.delenv(name)
        yield


@pytest.fixture
def new_site():
    """Makes sites, each on a loopback address of its own."""
    numbers = count(1)
    with ExitStack() as stack:
        yield lambda host=None, **options: stack.enter_context(
            closing(Site(host or f"127.0.1.{next(numbers)}", **options))
        )


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def hook():
    with closing(Hook()) as server:
        yield server


@pytest.fixture
def watcher(tmp_path):
    with closing(Watcher(tmp_path)) as command:
        yield command


@pytest.fixture
def workspace(watcher, monkeypatch):
    """The data folder and configuration of the `watcher` fixture, opened in this process."""
    for name, value in watcher.variables.items():
        monkeypatch.setenv(name, value)
    with closing(Workspace.open()) as opened:
        yield opened


@pytest.fixture
def board(watcher, site, hook):
    return Board(watcher, site, hook)


@pytest.fixture
def cli(workspace):
    return Cli()


@pytest.fixture
def offline(workspace):
    return Offline(workspace)


@pytest.fixture
def redis_server(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    yield server
    server.stop()


@pytest.fixture
def smtp():
    server = SmtpServer()
    yield server
    server.stop()


@pytest.fixture
def scrapyd(watcher, redis_server, tmp_path):
    home, port = tmp_path / "scrapyd", free_port()
    home.mkdir()
    (home / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port={port}\npoll_interval=0.1\nitems_dir=items\n")
    env = watcher.env | {"WATCHER_REDIS_URL": redis_server.url}
    server = Process([BIN / "scrapyd", "--pidfile="], port, cwd=home, env=env)
    api = Scrapyd(port)
    api.log = lambda job: "".join(log.read_text() for log in home.glob(f"logs/watcher/*/{job}.log"))
    api.items = lambda job: list(
        map(json.loads, next(home.glob(f"items/watcher/*/{job}.jl")).read_text().splitlines())
    )
    yield api
    server.stop()
