"""Whether cost grows with what is stored, on Redis and PostgreSQL servers that this starts. Linux only.

python -m benchmarks.million pages|items [SIZE…] [--sample N]
"""

import argparse
import json
import time
from collections.abc import Callable
from functools import cache
from statistics import median
from urllib.request import ProxyHandler, build_opener

from sqlalchemy import Connection, Table, func, insert, select, text, update

from benchmarks.jobs import ADDON, CRAWL, SPIDER
from benchmarks.rig import Hosts, Page, measure
from benchmarks.workers import Rig, Shops, cpu, peak_megabytes
from tests.support.command import BIN
from tests.support.servers import free_port, until
from watcher.store import schema
from watcher.store.requests import request_key

HOSTS, PER_LIST = 10_000, 100


def pages(size: int, sample: int) -> None:
    """Load a list of `size` pages, and have two workers check a sample of them."""
    hosts = _shops(min(HOSTS, sample // 5))
    hosts.days, hosts.served = 30, []
    with Rig([], shared=True, delay=0) as rig:
        rig.watcher.configure(lists=["pages.txt"])
        (rig.watcher.home / "pages.txt").write_text("\n".join(hosts.urls(size // len(hosts.names))))
        cost = measure(rig.watcher.home, BIN / "watcher", "status", variables=rig.watcher.variables)
        print(f"{size:,} pages: loaded in {cost.cpu:.0f} s of CPU and {cost.megabytes:.0f} MB", flush=True)
        page, step = schema.pages.c, size // sample
        with rig.database.write() as connection:
            later = update(schema.pages).where(page.id % step != 0)
            connection.execute(later.values(due_at=time.time() + 86400 + page.id % 86400))
        rig.postgres.execute("VACUUM ANALYZE")
        before, workers = _servers_cpu(rig), rig.start(2)
        _wait_for(rig, schema.versions, sample, lambda: len(hosts.served) >= sample)
        spent = sum(map(cpu, workers)), _servers_cpu(rig) - before
        print(
            "  CPU a page: {:.2f} ms of the workers, {:.2f} ms of the servers;".format(
                *(1000 * seconds / sample for seconds in spent)
            ),
            f"peak {max(map(peak_megabytes, workers)):.0f} MB a worker",
            flush=True,
        )
        hosts.days = 14
        with rig.database.write() as connection:
            some = select(schema.versions.c.page_id).limit(changed := sample // 50)
            connection.execute(update(schema.pages).where(page.id.in_(some)).values(due_at=time.time()))
        _wait_for(rig, schema.events, changed, lambda: True)
        _answers(rig)


def items(size: int, _: int) -> None:
    """Run a spider over the lists of a board whose `size` jobs are all stored."""
    listed, asked = 1, []

    def answer(_: int, path: str) -> Page | None:
        kind, _, number = path[1:].partition("/")
        asked.append(kind)
        if kind != "list":
            return Page(f'<p class="id">{number}</p>'.encode()) if kind == "job" else None
        end = int(number) + PER_LIST
        links = [f'<a class="job" href="/job/{n}">Job</a>' for n in range(int(number), min(end, listed))]
        return Page("".join(links + [f'<a rel="next" href="/list/{end}">Next</a>'] * (end < listed)).encode())

    board = Hosts(1, answer)
    with Rig([], shared=True, delay=0) as rig:
        home, variables = rig.watcher.home, rig.watcher.variables
        (home / "jobs.py").write_text(SPIDER.replace("START", board.url(0, "/list/0")))
        crawl = *CRAWL, ADDON
        measure(home, *crawl, variables=variables)
        with rig.database.write() as connection:
            _copy_job(connection, [board.url(0, f"/job/{n}") for n in range(1, size)])
        rig.postgres.execute("VACUUM ANALYZE")
        rig.redis.client.flushall()
        rig.watcher.run("seen", "stats", "jobs")  # builds the seen set from the rows
        listed, asked[:] = size, []
        cost = measure(home, *crawl, variables=variables)
        print(
            f"{size:,} items: {asked.count('list'):,} lists and {asked.count('job')} jobs fetched,",
            f"{cost.output.count(chr(10))} items passed on; {cost.seconds:.0f} s,",
            f"{1000 * cost.cpu / size:.3f} ms of CPU a link, peak {cost.megabytes:.0f} MB",
            flush=True,
        )
        _answers(rig)


@cache
def _shops(count: int) -> Shops:
    """One set for all sizes, since each host keeps a socket open."""
    return Shops(count, clauses=30)


def _copy_job(connection: Connection, urls: list[str]) -> None:
    """Store the one crawled job again under each address. Crawling a million would take hours."""
    connection.execute(text("CREATE TEMPORARY TABLE copies (n int, url text, key text) ON COMMIT DROP"))
    keys = [request_key(url) for url in urls]
    connection.execute(
        text("INSERT INTO copies SELECT 10 + n, u, k FROM unnest(CAST(:u AS text[]), CAST(:k AS text[]))"
             " WITH ORDINALITY AS given (u, k, n)"),
        {"u": urls, "k": keys},
    )  # fmt: skip
    item = connection.execute(select(schema.items)).one()
    version = connection.scalar(select(schema.versions.c.id).where(schema.versions.c.page_id == item.page_id))
    n, url, key = (text(f"copies.{name}") for name in ("n", "url", "key"))
    for table, column, original, own in (
        (schema.pages, "id", item.page_id, {"id": n, "url": key, "request_url": url, "key": url}),
        (schema.items, "page_id", item.page_id, {"page_id": n, "source": key}),
        (schema.versions, "id", version, {"id": n, "page_id": n}),
        (schema.snapshots, "version_id", version, {"version_id": n, "url": url}),
        (schema.requests, "key", item.source, {"key": key, "url": url}),
        (schema.replies, "key", item.source, {"key": key, "url": url}),
    ):
        rows = select(*(own.get(each.name, each) for each in table.c)).select_from(table, text("copies"))
        connection.execute(insert(table).from_select(list(table.c), rows.where(table.c[column] == original)))
    for table in (schema.pages, schema.versions):
        last = select(func.max(table.c.id)).scalar_subquery()
        connection.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), last)))


def _servers_cpu(rig: Rig) -> float:
    return cpu(rig.postgres.process.pid) + cpu(rig.redis.process.pid)


def _wait_for(rig: Rig, table: Table, count: int, is_near: Callable[[], bool]) -> None:
    """The rows are counted only near the end, since counting costs the server too."""

    def is_there() -> bool:
        return is_near() and rig.postgres.execute(f"SELECT count(*) FROM {table.name}")[0][0] >= count

    until(is_there, f"{count} {table.name} are stored", seconds=7200)


def _answers(rig: Rig) -> None:
    def seconds(act: Callable[[], object]) -> float:
        start = time.monotonic()
        act()
        return time.monotonic() - start

    origin, opener = f"http://127.0.0.1:{(port := free_port())}", build_opener(ProxyHandler({}))
    server = rig.watcher.start("serve", "--no-check", "--port", port)
    until(lambda: origin in server.log.read_text(), "the web page listens")
    acts: dict[str, Callable[[], object]] = {"`status`": lambda: rig.watcher.run("status")}
    for path in ("/", "/watches", "/status"):
        acts[path] = lambda path=path: opener.open(origin + path).read()
    taken = {name: round(median(seconds(act) for _ in range(5)), 2) for name, act in acts.items()}
    print(f"  median seconds: {json.dumps(taken)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("pages", "items"))
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--sample", type=int, default=50_000, help="the pages that are checked")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        {"pages": pages, "items": items}[arguments.what](size, arguments.sample)
