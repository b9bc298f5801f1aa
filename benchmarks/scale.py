"""Many small pages on many hosts: their cost, a run with nothing due, a slow host, and a long `run`.

python benchmarks/scale.py [sizes] [slow] [steady]
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from rig import WATCHER, Hosts, Page, configure, environment, measure

HOSTS = 1000


def notice(host: int, path: str) -> Page | None:
    if path == "/robots.txt":
        return None
    text = "".join(f"<p>Clause {n} of notice {path} holds for all orders.</p>" for n in range(30))
    return Page(f"<html><head><title>Notice</title></head><body><h1>Notice</h1>{text}</body></html>".encode())


def sizes(home: Path) -> None:
    hosts = Hosts(HOSTS, notice)
    for count in (2000, 20_000):
        (folder := home / str(count)).mkdir()
        configure(folder, (hosts.url(number, f"/{number}") for number in range(count)))
        for label, flags in (("first check", []), ("unchanged", ["--all"]), ("nothing due", [])):
            hosts.served = 0
            cost = measure(folder, WATCHER, "check", *flags)
            each = f"{1000 * cost.cpu / hosts.served:.2f} ms CPU a page" if hosts.served else ""
            print(
                f"{count:>7,} pages, {label:<12}{cost.seconds:7.2f} s {cost.megabytes:4.0f} MB  {each}",
                flush=True,
            )


@contextmanager
def started(home: Path, *arguments: str) -> Iterator[subprocess.Popen]:
    process = subprocess.Popen([WATCHER, *arguments], cwd=home, env=environment(home), stdout=subprocess.PIPE)
    try:
        yield process
    finally:
        process.terminate()
        process.communicate()


def slow(home: Path) -> None:
    """How long 1,000 pages on 100 hosts take, alone and beside a host that needs 2 s for each page."""

    def answer(host: int, path: str) -> Page | None:
        page = notice(host, path)
        return Page(page.body, seconds=2) if page and host == 0 else page

    hosts = Hosts(101, answer)
    others = [hosts.url(1 + number % 100, f"/{number}") for number in range(1000)]
    for backlog in (0, 10_000):
        (folder := home / str(backlog)).mkdir()
        configure(folder, [hosts.url(0, f"/{number}") for number in range(backlog)] + others)
        waiting, start = set(others), None
        with started(folder, "check", "--json") as process:
            while waiting:
                waiting.discard(json.loads(process.stdout.readline())["url"])
                start = start or time.monotonic()
            print(f"beside {backlog:>6,} slow pages: {time.monotonic() - start:.1f} s", flush=True)


def steady(home: Path) -> None:
    hosts = Hosts(HOSTS, notice)
    urls = [hosts.url(number, f"/{number}") for number in range(10_000)]
    configure(home, urls, every="1s")
    with started(home, "run", "--json") as process:
        for done in range(1, 50_001):
            process.stdout.readline()
            if done % 10_000 == 0:
                usage = psutil.Process(process.pid)
                megabytes, files = usage.memory_info().rss / 2**20, usage.num_fds()
                print(f"after {done:>7,} checks: {megabytes:.0f} MB, {files} open files", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (sizes, slow, steady)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
