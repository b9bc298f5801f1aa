"""How long each screen takes with 10,000 watches and 100,000 events, while `watcher serve` crawls.

    python benchmarks/web.py [--folder FOLDER] [--rounds 20]

The pages are generated and served on loopback (Linux). Each fetch finds a change, so the crawl writes all the
time. A folder that is named is filled once and used again.
"""

from __future__ import annotations

import argparse
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import closing
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
from sqlalchemy import Connection, insert, update

from watcher.history.indexing import catch_up
from watcher.model.content import Snapshot
from watcher.model.events import Edit
from watcher.model.offers import Offer
from watcher.model.pages import VersionInfo
from watcher.store import schema, versions
from watcher.store.packing import pack_edits
from watcher.store.prices import record_offers
from watcher.store.watches import add_watches
from watcher.workspace import Workspace

WATCHES, EVENTS, SITE_PAGES, OFFERS, HOSTS, PORT = 10_000, 100_000, 10_000, 30_000, 20, 8790
LONG, SITE, FEED = 1, 2, 3  # the ids of a long page with 50 versions, a site and a price feed
TARGET_MS = 200
WORDS = ["order", "invoice", "carrier", "pallet", "notice", "refund", "supplier", "customer", "delivery"]
SCREENS = {
    "inbox": "/",
    "inbox, one tag": "/?tag=team7",
    "inbox, a rare tag": "/?tag=rare",
    "inbox, far back": "/?kind=page&before=5000&read=1",
    "search, rare words": "/search?q=agreement+4711.",
    "search, words on every page": "/search?q=payment+is+due",
    "a change": "/changes/{short}",
    "a change to a 150 KB page": "/changes/{long}",
    "any two of its versions": f"/pages/{LONG}/compare?old=1&new=50&view=side",
    "its blocks": f"/pages/{LONG}/blocks",
    "watches": "/watches",
    "watches, last screenful": f"/watches?offset={WATCHES - 50}",
    "watches, filtered": "/watches?q=supplier+12&tag=team2&state=active",
    "a watch": "/watches/500",
    "a site": f"/watches/{SITE}",
    "its pages, filtered": f"/watches/{SITE}/pages?q=999",
    "a price feed": f"/watches/{FEED}",
    "its offers, filtered": f"/watches/{FEED}/offers?q=station+2999",
    "add": "/add",
    "status": "/status",
    "feed": "/feed.atom",
    "API, 100 events": "/api/v1/events",
    "API, 100 watches": "/api/v1/watches?after=5000",
}


def address(number: int) -> str:
    return f"http://127.0.2.{1 + number % HOSTS}:{PORT}/{number}"


def terms(number: int, days: int) -> bytes:
    chance = random.Random(number)
    clauses = "".join(
        f"<h2>Clause {n}</h2>" * (n % 5 == 0) + f"<p>The {' '.join(chance.choices(WORDS, k=36))}.</p>"
        for n in range(500 if number == LONG else 2)
    )
    payment = f"<h2>Payment</h2><p>This is agreement {number}. Payment is due within {days} days.</p>"
    return f"<html><title>Terms</title><body><main><h1>Terms</h1>{payment}{clauses}</main></html>".encode()


def edit(days: int) -> tuple[Edit]:
    before, after = (f"Payment is due within {n} days." for n in (days - 1, days))
    return (Edit("changed", "Payment", before, after, selector="main > p"),)


def event_id(number: int) -> str:
    return str(uuid.UUID(int=number))


def fill(connection: Connection, now: float) -> None:
    options = [
        {
            "url": address(n),
            "name": f"Supplier {n}",
            "every": "10s",
            "tags": [f"team{n % 20}", f"desk{n % 7}"],
        }
        for n in range(1, WATCHES + 1)
    ]
    options[LONG - 1]["tags"], options[SITE - 1]["kind"], options[FEED - 1]["kind"] = (
        ["rare"],
        "site",
        "price",
    )
    add_watches(connection, options, None, now)
    for number in range(1, WATCHES + 1):
        last = 50 if number == LONG else 2
        for n in range(1, last + 1):
            info = VersionInfo(n, now - 3600 * (last - n), "changed")
            snapshot = Snapshot(address(number), terms(number, n), "text/html")
            versions.add_version(connection, number, info, snapshot, after=n - 1 or None, edits=edit(n))
    seeds, checked = update(schema.pages), {"checked_at": now, "result": "unchanged", "version": 2}
    connection.execute(seeds.values(checked))
    connection.execute(seeds.where(schema.pages.c.id == LONG).values(version=50))
    connection.execute(seeds.where(schema.pages.c.id <= FEED).values(due_at=None))
    page = {"watch_id": SITE, "host": "site", "role": "page", "may_be_private": True, **checked}
    urls = (f"{address(SITE)}/{n}" for n in range(SITE_PAGES))
    connection.execute(insert(schema.pages), [page | {"url": url, "request_url": url} for url in urls])
    offers = [Offer(str(n), f"Diesel, station {n}", Decimal("1.799"), "EUR") for n in range(OFFERS)]
    record_offers(connection, FEED, offers, now, lambda mark, *offers: offers[-1])
    rows = []
    for n in range(EVENTS):
        page_id = 1 + n % WATCHES
        version = 50 if page_id == LONG else 2
        alerted = {"summary": f"Payment: {version - 1} → {version} days", "edits": pack_edits(edit(version))}
        place = {
            "id": event_id(n),
            "page_id": page_id,
            "revision": -n,
            "version": version,
            "since": version - 1,
        }
        state = {"type": "page.changed", "time": now - 60 * (EVENTS - n), "unread": n >= EVENTS / 2}
        rows.append({**alerted, **place, **state, "more_edits": 0})
    connection.execute(insert(schema.events), rows)


class Pages(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        body = b"" if self.path == "/robots.txt" else terms(int(self.path[1:]), int(time.time()) % 10_000)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve_pages() -> None:
    for host in range(1, HOSTS + 1):
        threading.Thread(target=ThreadingHTTPServer((f"127.0.2.{host}", PORT), Pages).serve_forever).start()


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(http: httpx.Client, pid: int, rounds: int) -> bool:
    def newest() -> int:
        return int(http.get("/api/v1/events?limit=1").json()["items"][0]["number"])

    first = newest()
    while newest() == first:
        time.sleep(0.5)
    first, started, slowest = newest(), time.monotonic(), 0.0
    print(f"{'ms':<30}{'median':>8}{'95%':>8}{'worst':>8}{'CPU':>8}")
    for name, path in SCREENS.items():
        times, cpu = [], cpu_seconds(pid)
        for _ in range(rounds):  # an unread change each time, since opening one is a write
            ids = {"short": event_id(random.randrange(EVENTS - 9000, EVENTS)), "long": event_id(0)}
            times.append(1000 * http.get(path.format(**ids)).raise_for_status().elapsed.total_seconds())
        high = statistics.quantiles(times, n=20, method="inclusive")[-1]
        figures = statistics.median(times), high, max(times), 1000 * (cpu_seconds(pid) - cpu) / rounds
        print(f"{name:<30}" + "".join(f"{figure:>8.0f}" for figure in figures), flush=True)
        slowest = max(slowest, high)
    rate = (newest() - first) / (time.monotonic() - started)
    print(f"Meanwhile the crawl stored {rate:.0f} changes a second.")
    print(f"The slowest screen's 95th percentile: {slowest:.0f} ms (target: {TARGET_MS})")
    return slowest <= TARGET_MS


def run(folder: Path, rounds: int) -> bool:
    config = folder / "watcher.toml"
    for name in [
        name for name in os.environ if name.startswith("WATCHER_") or name.lower().endswith("_proxy")
    ]:
        del os.environ[name]
    os.environ.update(WATCHER_DATA=str(folder), WATCHER_CONFIG=str(config))
    if not config.exists():
        folder.mkdir(exist_ok=True)
        config.write_text('contact = "https://example.com/bot"\ndelay = 0\n')
        with closing(Workspace.open()) as workspace:
            with workspace.database.write() as connection:
                fill(connection, time.time())
            catch_up(workspace)
    pages = multiprocessing.Process(target=serve_pages)
    pages.start()
    command = [sys.executable, "-m", "watcher", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            with httpx.Client(base_url=server.stdout.readline().split()[1], timeout=60) as http:
                return measure(http, server.pid, rounds)
        finally:
            server.terminate()
            server.wait()
            pages.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--rounds", type=int, default=20)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if run((arguments.folder or Path(scratch)).resolve(), arguments.rounds) else 1)
