"""What processes that share a database rely on."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.servers import free_port
from watcher.errors import AwayError
from watcher.store.database import Database
from watcher.store.facts import get_fact, set_fact


def together(work, times=4):
    start = threading.Barrier(times)
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(lambda number: (start.wait(), work(number))[1], range(times)))


def test_workers_that_start_together_migrate_once(database_url, tmp_path):
    def start(number):
        with closing(Database.open(database_url, tmp_path)) as opened, opened.write() as connection:
            set_fact(connection, f"worker {number}", "here")
            return get_fact(connection, f"worker {number}")

    assert together(start) == ["here"] * 4


@pytest.mark.parametrize("parts", [[None] * 4, ["count"] * 4, [None, "count"] * 2])
def test_what_a_writer_reads_stays_true(database, parts):
    def count_up(number):
        for _ in range(15):
            with database.write(only=parts[number]) as connection:
                set_fact(connection, "count", str(int(get_fact(connection, "count") or 0) + 1))

    together(count_up)
    with database.read() as connection:
        assert get_fact(connection, "count") == "60"


def test_a_failed_transaction_leaves_nothing(database):
    def fail():
        with database.write() as connection:
            set_fact(connection, "half", "done")
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    with database.read() as connection:
        assert get_fact(connection, "half") is None


def test_a_snapshot_does_not_see_later_writes(database):
    with database.snapshot() as snapshot:
        assert get_fact(snapshot, "later") is None
        with database.write() as connection:
            set_fact(connection, "later", "yes")
        assert get_fact(snapshot, "later") is None
    with database.write() as connection:
        set_fact(connection, "later", "again")


def test_writers_of_different_things_do_not_wait_on_postgresql(postgres_url, tmp_path):
    with closing(Database.open(postgres_url, tmp_path)) as database, database.write(only="one") as first:
        with database.write(only="other") as second:
            set_fact(second, "other", "done")
        assert get_fact(first, "other") == "done"


def test_a_stalled_writer_loses_its_lock_and_its_work(postgres_url, tmp_path):
    with (
        closing(Database.open(postgres_url, tmp_path)) as stalled,
        closing(Database.open(postgres_url, tmp_path)) as other,
    ):
        stalled.stalled_seconds = 0.5

        def overtake():
            with stalled.write() as old:
                set_fact(old, "price", "old")
                with other.write() as new:
                    set_fact(new, "price", "new")

        with pytest.raises(AwayError):
            overtake()
        with stalled.read() as connection:
            assert get_fact(connection, "price") == "new"


def test_an_absent_server_is_named_without_its_password(tmp_path):
    port = free_port()
    with pytest.raises(AwayError, match=f"127.0.0.1:{port}/history") as raised:
        Database.open(f"postgresql://watcher:hunter2@127.0.0.1:{port}/history", tmp_path)
    assert "hunter2" not in str(raised.value)
