"""One real PostgreSQL for the session, and fixtures that run a test on both databases."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import pytest

from tests.support.servers import free_port, program, until
from watcher.store.database import Database


def postgres_program(name):
    return Path(program(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))


class PostgresServer:
    def __init__(self, *, durable=False, password=None):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="watcher-postgres-")), free_port()
        self._numbers, self._durable, self.account = count(1), durable, {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = ["--username=watcher", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        assert self._spawn("initdb", *options).wait() == 0, "initdb failed"
        self.start()
        if password:  # for every database but the one through which the tests manage the server
            self.execute(f"ALTER USER watcher PASSWORD '{password}'")
            rules = "host postgres all 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
            (self.folder / "pg_hba.conf").write_text(rules)
            self.execute("SELECT pg_reload_conf()")

    def start(self):
        settings = ["listen_addresses=127.0.0.1", f"port={self.port}", "unix_socket_directories="]
        settings += [] if self._durable else ["fsync=off"]
        self.process = self._spawn("postgres", *(f"--{setting}" for setting in settings))
        until(self._answers, "PostgreSQL answers")

    def stop(self):
        self.process.send_signal(signal.SIGINT)  # a fast shutdown, which drops its clients
        self.process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, name="postgres"):
        return f"postgresql://watcher@127.0.0.1:{self.port}/{name}"

    def execute(self, statement, name="postgres"):
        import psycopg

        with psycopg.connect(self.url(name), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    @contextmanager
    def empty_database(self):
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        yield self.url(name)
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _spawn(self, name, *arguments):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(
            [postgres_program(name), "-D", self.folder, *arguments], cwd=self.folder, **quiet, **self.account
        )

    def _answers(self):
        import psycopg

        assert self.process.poll() is None, "PostgreSQL did not start"
        try:
            return self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False


@pytest.fixture(scope="session")
def postgres():
    with closing(PostgresServer()) as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    with postgres.empty_database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database, as WATCHER_DATABASE_URL would name it."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'watcher.db'}"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def database(database_url, tmp_path):
    with closing(Database.open(database_url, tmp_path)) as opened:
        yield opened
