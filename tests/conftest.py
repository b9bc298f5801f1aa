from contextlib import ExitStack, closing
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

from tests.support.command import Watcher
from tests.support.servers import RedisServer, SmtpServer
from tests.support.site import Hook, Site

pytest_plugins = ["tests.support.postgres"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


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
def redis_server(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    yield server
    server.stop()


@pytest.fixture
def smtp():
    server = SmtpServer()
    yield server
    server.stop()
