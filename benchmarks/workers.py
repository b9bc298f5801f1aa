"""What `watcher run` and a fleet of them do, on real servers that this starts. Linux only.

python -m benchmarks.workers scaling|load|idle|backlog|takeover
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from sqlalchemy import update

from benchmarks.rig import Hosts, Page
from tests.support.command import Watcher
from tests.support.postgres import PostgresServer
from tests.support.servers import RedisServer, until
from tests.support.site import page
from watcher.frontier.shared.view import look_at_fleet
from watcher.store import schema, watches
from watcher.store.database import Database


class Shops:
    """Hosts on which every path is a page with an ETag, which changes with `days`. 300 clauses are 20 KB."""

    def __init__(self, count: int, wait: float = 0.0, clauses: int = 300) -> None:
        self._filler = "".join(
            f"<p>Clause {n}: the goods in class {n * 7919} travel at our risk.</p>" for n in range(clauses)
        )
        self.names, self.days = range(count), 30
        self.waits = dict.fromkeys(self.names, wait)
        self.served: list[tuple[float, int]] = []  # when each page was asked for, and of which host
        self._hosts = Hosts(count, self._answer)

    def urls(self, pages: int, names: list[int] | None = None) -> list[str]:
        return [self._hosts.url(name, f"/{n}") for name in names or self.names for n in range(pages)]

    def _answer(self, host: int, path: str) -> Page | None:
        if path == "/robots.txt":
            return None
        self.served.append((time.monotonic(), host))
        body = page(f"<p>Payment is due within {self.days} days.</p>{self._filler}")
        return Page(body.encode(), f'"{self.days}"', self.waits[host])


class Rig(ExitStack):
    def __init__(self, urls: list[str], *, shared: bool, due_in: float = 0.0, **settings: object) -> None:
        super().__init__()
        home = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.watcher = Watcher(home)
        self.watcher.configure(**settings)
        self.watcher.data.mkdir()
        url = None
        if shared:
            self.postgres = self.enter_context(closing(PostgresServer(durable=True)))
            self.redis = RedisServer(home)
            self.callback(self.redis.stop)
            self.redis.client.config_set("appendonly", "yes")
            url = self.postgres.url()
            self.watcher.variables |= {"WATCHER_REDIS_URL": self.redis.url, "WATCHER_DATABASE_URL": url}
        self.database = self.enter_context(closing(Database.open(url, self.watcher.data)))
        with self.database.write() as connection:
            watches.add_watches(connection, [{"url": url} for url in urls], None, time.time() + due_in)
        self.watcher.run("status")  # the first reading of a configuration loads every watch, once
        self.callback(self.watcher.close)

    def start(self, count: int = 1) -> list[int]:
        return [self.watcher.start("run").pid for _ in range(count)]


def cpu(pid: int) -> float:
    """Of a process and its children, living or ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK") + sum(cpu(int(c)) for c in children)


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def served(hosts: Shops, pages: int) -> None:
    until(lambda: len(hosts.served) >= pages, f"{pages} pages are served", seconds=1200)


def scaling() -> bool:
    rates = {}
    for count in (1, 4):
        hosts = Shops(200)
        with Rig(hosts.urls(20), shared=True, concurrency=8, delay=1) as rig:
            rig.start(count)
            until(lambda n=count: len(look_at_fleet(rig.redis.client).workers) == n, "all have joined")
            # Reading robots.txt would hold up one worker for longer than four, and flatter them.
            until(lambda h=hosts: len({name for _, name in h.served}) == 200, "each host is met", seconds=300)
            hosts.waits = dict.fromkeys(hosts.names, 6.0)
            time.sleep(9)
            before = len(hosts.served)
            time.sleep(60)
            rates[count] = (len(hosts.served) - before) / 60
        print(f"{count} workers: {rates[count]:.2f} pages a second")
    print(f"four do {rates[4] / rates[1]:.2f} times the work of one")
    return rates[4] >= 3.5 * rates[1]


def load() -> bool:
    hosts, pages = Shops(100), 1000
    with Rig(hosts.urls(pages // 100), shared=True, due_in=9999, delay=0.05) as rig:
        (worker,) = rig.start()
        until(lambda: look_at_fleet(rig.redis.client).workers, "it has joined")

        def meters() -> list[float]:
            ((log, commits),) = rig.postgres.execute("SELECT pg_current_wal_lsn() - '0/0', txid_current()")
            used = rig.redis.client.info("cpu")
            scripts = rig.redis.client.info("commandstats")["cmdstat_evalsha"]["calls"]
            times = used["used_cpu_sys"] + used["used_cpu_user"], cpu(rig.postgres.process.pid), cpu(worker)
            return [*(1000 * seconds for seconds in times), scripts, commits, int(log) / 1000]

        print("for a page: CPU ms of Redis, PostgreSQL and the worker; scripts; commits; KB of WAL")
        for number, (kind, days) in enumerate([("new", 30), ("unchanged", 30), ("changed", 14)], 1):
            hosts.days = days
            with rig.database.write() as connection:
                connection.execute(update(schema.pages).values(due_at=time.time()))
            before = meters()
            served(hosts, number * pages)
            until(lambda: not rig.redis.client.exists("watcher:owners"), "the last page is committed")
            print(f"{kind:10}", *(f"{(b - a) / pages:6.2f}" for a, b in zip(before, meters(), strict=True)))
    return True


def idle() -> bool:
    shares = []
    for shared in (False, True):
        urls = [f"http://127.0.0.1/{n}" for n in range(100_000)]
        with Rig(urls, shared=shared, due_in=86400) as rig:
            (worker,) = rig.start()
            time.sleep(20)
            before = cpu(worker)
            time.sleep(120)
            shares.append((cpu(worker) - before) / 120)
        print(
            f"100,000 pages, none due, {'Redis and PostgreSQL' if shared else 'embedded'}: {shares[-1]:.2%}"
        )
    return max(shares) < 0.01


def backlog() -> bool:
    peaks = []
    for due in (10_000, 100_000):
        hosts = Shops(100)
        with Rig(hosts.urls(due // 100), shared=False, delay=0) as rig:
            (worker,) = rig.start()
            served(hosts, 7000)
            peaks.append(peak_megabytes(worker))
        print(f"{due:,} due pages: at most {peaks[-1]:.0f} MB during the first 7,000 checks")
    hosts = Shops(51)
    slow, *quick = hosts.names
    hosts.waits[slow] = 5.0
    with Rig(hosts.urls(10_000, [slow]) + hosts.urls(10, quick), shared=False, delay=0) as rig:
        rig.start()
        until(lambda: sum(host != slow for _, host in hosts.served) == 500, "the quick hosts are done")
    meanwhile = len(hosts.served) - 500
    print(f"500 pages of other hosts were done by the time a slow host had served {meanwhile} of its 10,000")
    return peaks[1] < 1.15 * peaks[0] and meanwhile < 20


def takeover() -> bool:
    hosts = Shops(20, wait=0.5)
    with Rig(hosts.urls(200), shared=True, delay=1) as rig:
        victim, _ = rig.start(2)
        until(lambda: sum(w.checked > 10 for w in look_at_fleet(rig.redis.client).workers) == 2, "both work")
        os.kill(victim, 9)
        death = time.monotonic()
        until(lambda: len({h for at, h in hosts.served if at > death + 1}) == 20, "all hosts are served")
    seconds = time.monotonic() - death
    print(f"every host had been asked for a page again {seconds:.1f} s after kill -9")
    return seconds < 30


MEASURES: dict[str, Callable[[], bool]] = {f.__name__: f for f in (scaling, load, idle, backlog, takeover)}

if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in MEASURES:
        sys.exit(__doc__)
    sys.exit(0 if MEASURES[sys.argv[1]]() else 1)
