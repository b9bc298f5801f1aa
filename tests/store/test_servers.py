"""Databases that are old, odd, pooled or restarted."""

import random
import sqlite3
from contextlib import closing

import pytest

from tests.support.postgres import PostgresServer
from tests.support.servers import Process, free_port, program
from tests.support.site import terms
from watcher.errors import AwayError, StoreError
from watcher.frontier.connection import connect
from watcher.store.database import Database


def test_an_old_sqlite_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(StoreError, match=r"needs 3\.35"):
        Database.open(None, tmp_path)


def test_an_old_redis_is_refused_by_name(redis_server, monkeypatch):
    monkeypatch.setattr("redis.Redis.info", lambda *_: {"redis_version": "6.0.16"})
    with pytest.raises(StoreError, match=r"6\.0\.16, and watcher needs 6\.2"):
        connect({"REDIS_URL": redis_server.url})


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_utf_8_is_refused_by_name(postgres, tmp_path, encoding):
    postgres.execute(f"CREATE DATABASE {encoding} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    with pytest.raises(StoreError, match=f"encoding {encoding}"):
        Database.open(postgres.url(encoding.lower()), tmp_path)


def test_a_long_address_is_checked_through_pgbouncer(watcher, postgres, postgres_url, site):
    port, settings = free_port(), postgres.folder / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=watcher\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
    )
    pooler = Process([program("pgbouncer", "/usr/sbin"), "-q", settings], port, **postgres.account)
    long = "/" + random.Random(1).randbytes(1600).hex()
    urls = [site.url(path) for path in (long, *(f"/{n}" for n in range(12)))]
    watcher.variables["WATCHER_DATABASE_URL"] = postgres_url.replace(str(postgres.port), str(port))
    watcher.configure(*urls)
    try:
        for days, result in ((30, "new"), (14, "changed")):
            site.default = terms(days)
            assert {url: line["result"] for url, line in watcher.check().items()} == dict.fromkeys(
                urls, result
            )
    finally:
        pooler.stop()


def test_a_claim_is_taken_again_after_a_restart_or_its_holder_waits(tmp_path):
    def restart():
        server.stop()
        server.start()
        for database in (first, second):
            database.engine.dispose()

    with closing(PostgresServer()) as server:
        first, second = (Database.open(server.url(), tmp_path) for _ in range(2))
        with closing(first), closing(second), first.claim("crawl"):
            restart()
            first.renew_claims()
            with second.claim("crawl") as is_free:
                assert not is_free
            restart()
            with second.claim("crawl"), pytest.raises(AwayError, match="took over"):
                first.renew_claims()
            first.renew_claims()
