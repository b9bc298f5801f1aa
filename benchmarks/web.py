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
from dataclasses import replace
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
from lxml import html
from sqlalchemy import Connection, insert, update

from watcher.diff.items import diff_fields
from watcher.documents.items import as_snapshot
from watcher.history.indexing import catch_up
from watcher.model.content import Snapshot
from watcher.model.events import Edit, Notice
from watcher.model.items import Item
from watcher.model.offers import Offer
from watcher.model.pages import Page, VersionInfo
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare
from watcher.reading import read
from watcher.store import schema, versions
from watcher.store.events import add_event
from watcher.store.items import add_item
from watcher.store.packing import pack_edits
from watcher.store.prices import record_offers
from watcher.store.site_lists import site_pages
from watcher.store.watches import add_watches
from watcher.workspace import Workspace

WATCHES, EVENTS, SITE_PAGES, OFFERS, HOSTS, PORT = 10_000, 100_000, 10_000, 30_000, 20, 8790
# The ids of a long page with 50 versions, a site, a price feed, a list, a page with `exclude`, and a spider.
LONG, SITE, FEED, LIST, NARROWED, SPIDER = range(1, 7)
ITEMS, IN_ONE_GO = 10_000, 1000  # the spider's items; and the events of its last run, and of the site's
SITE_EVENTS = f"watch={SITE}&type=page.changed&first={EVENTS + 1}&last={EVENTS + IN_ONE_GO}"
ITEM_EVENTS = f"watch={SPIDER}&type=item.changed&first={EVENTS}&last={EVENTS + 2 * IN_ONE_GO}"
TARGET_MS = 200
WORDS = ["order", "invoice", "carrier", "pallet", "notice", "refund", "supplier", "customer", "delivery"]
SCREENS = {
    "inbox": "/",
    "inbox, one tag": "/?tag=team7",
    "inbox, a rare tag": "/?tag=rare",
    "inbox, far back": "/?kind=page&before=5000&read=1",
    "inbox, a site-wide edit": "/?kind=site",
    "inbox, a spider's run": "/?kind=spider",
    "the next unread, of a site": f"/next?after={EVENTS + IN_ONE_GO}&kind=site",
    "an edit on 1,000 pages": f"/together?{SITE_EVENTS}",
    "1,000 changed items": f"/together?{ITEM_EVENTS}",
    "search, rare words": "/search?q=agreement+4711.",
    "search, words on every page": "/search?q=payment+is+due",
    "a change": "/changes/{short}",
    "a change to a 150 KB page": "/changes/{long}",
    "any two of its versions": f"/pages/{LONG}/compare?old=1&new=50&view=side",
    "a version of it": f"/pages/{LONG}/versions/25",
    "its evidence": f"/pages/{LONG}/versions/25/evidence",
    "a whole 150 KB page": f"/pages/{NARROWED}/versions/1?whole=1",
    "a change to 100 cards": f"/pages/{LIST}/compare",
    "a rule's preview, for a card": "{preview}",
    "blocks of a 150 KB page": f"/pages/{LONG}/blocks",
    "watches": "/watches",
    "watches, last screenful": f"/watches?offset={WATCHES - 50}",
    "watches, filtered": "/watches?q=supplier+12&tag=team2&state=active",
    "a watch": "/watches/500",
    "editing it": "/watches/500/edit",
    "a spider": f"/watches/{SPIDER}",
    "a site": f"/watches/{SITE}",
    "its pages, filtered": f"/watches/{SITE}/pages?q=999",
    "its new pages": f"/watches/{SITE}/pages?state=new",
    "a price feed": f"/watches/{FEED}",
    "its offers, filtered": f"/watches/{FEED}/offers?q=station+2999",
    "add": "/add",
    "prices across shops": "/prices",
    "settings": "/settings",
    "a new channel": "/channels/new/mail",
    "status": "/status",
    "feed": "/feed.atom",
    "API, 100 events": "/api/v1/events",
    "API, 100 watches": "/api/v1/watches?after=5000",
    "API, 100 items of a spider": f"/api/v1/watches/{SPIDER}/items",
    "API, a page's items": f"/api/v1/watches/{LIST}/items",
    "API, tags": "/api/v1/tags",
    "API, channels": "/api/v1/channels",
}


def address(number: int) -> str:
    return f"http://127.0.2.{1 + number % HOSTS}:{PORT}/{number}"


def terms(number: int, days: int) -> bytes:
    chance = random.Random(number)
    clauses = "".join(
        f"<h2>Clause {n}</h2>" * (n % 5 == 0) + f"<p>The {' '.join(chance.choices(WORDS, k=36))}.</p>"
        for n in range(500 if number in (LONG, NARROWED) else 2)
    )
    payment = f"<h2>Payment</h2><p>This is agreement {number}. Payment is due within {days} days.</p>"
    return f"<html><title>Terms</title><body><main><h1>Terms</h1>{payment}{clauses}</main></html>".encode()


def flats(rise: int) -> Snapshot:
    """With each rise, ten flats come, ten go, and the others cost more."""
    cards = "".join(
        f'<li><h3><a href="/flat/{n}">Flat {n} by the canal</a></h3>'
        f'<p class="rent">€{900 + n + rise} a month</p><p class="place">Quay Street {n}</p></li>'
        for n in range(10 * rise, 10 * rise + 90)
    )
    body = f"<html><title>Flats</title><body><main><h1>Flats</h1><ul>{cards}</ul></main></html>"
    return Snapshot(address(LIST), body.encode(), "text/html; charset=utf-8")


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
    options[NARROWED - 1]["exclude"] = ["h2"]
    options[SPIDER - 1] = {"url": "spider:jobs", "kind": "spider"}
    add_watches(connection, options, None, now)
    listed = [read(flats(n), Watch(address(LIST)), Limits()) for n in (1, 2)]
    of_list = compare(listed[0], listed[1], Watch(address(LIST)))
    for number in range(1, WATCHES + 1):
        last = 50 if number == LONG else 2
        for n in range(1, last + 1):
            info = VersionInfo(n, now - 3600 * (last - n), "changed")
            special = {LIST: flats(n), SPIDER: as_snapshot(None, "spider:jobs")} if number <= SPIDER else {}
            snapshot = special.get(number) or Snapshot(address(number), terms(number, n), "text/html")
            edits = of_list if number == LIST else edit(n)
            versions.add_version(connection, number, info, snapshot, after=n - 1 or None, edits=edits)
    seeds, checked = update(schema.pages), {"checked_at": now, "result": "unchanged", "version": 2}
    connection.execute(seeds.values(checked))
    connection.execute(seeds.where(schema.pages.c.id == LONG).values(version=50))
    connection.execute(seeds.where(schema.pages.c.id <= SPIDER).values(due_at=None))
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
    add_site_wide_edit(connection, now)
    add_items(connection, now)


def add_site_wide_edit(connection: Connection, now: float) -> None:
    for page in site_pages(connection, SITE, IN_ONE_GO, after=SITE):
        for n in (1, 2):
            info, snapshot = (
                VersionInfo(n, now, "changed"),
                Snapshot(page.url, terms(page.id, n), "text/html"),
            )
            versions.add_version(connection, page.id, info, snapshot, after=n - 1 or None, edits=edit(n))
        notice = Notice("page.changed", "Payment: 1 → 2 days", edit(2), title=f"Terms {page.id}")
        add_event(connection, Watch(address(SITE)), page, notice, now, since=1, notify=False)


def add_items(connection: Connection, now: float) -> None:
    for number in range(ITEMS):
        url, key, title = f"{address(SPIDER)}/{number}", f"J{number}", f"Welder {number}"
        page = Page(0, SPIDER, url, url, "item", key, result="changed", version=2, checked_at=now)
        page = replace(
            page, id=add_item(connection, url, page, {"found_run": 1, "code": ""}, shared=False) or 0
        )
        old, new = (Item(key, title, url, {"title": title, "salary": 30_000 + n}) for n in (1, 2))
        for n, item in enumerate((old, new), 1):
            info = VersionInfo(n, now, "changed", title)
            versions.add_version(connection, page.id, info, as_snapshot(item, url), after=n - 1 or None)
        if number < IN_ONE_GO:
            notice = Notice("item.changed", f"{title} – salary", diff_fields(old, new), item=new.fields)
            add_event(connection, Watch("spider:jobs"), page, notice, now, since=1, notify=False)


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

    cards = html.fromstring(http.get(f"/pages/{LIST}/compare").text)
    preview = cards.cssselect(".card .rule a")[0].get("href")
    first = newest()
    while newest() == first:
        time.sleep(0.5)
    first, started, slowest = newest(), time.monotonic(), 0.0
    print(f"{'ms':<30}{'median':>8}{'95%':>8}{'worst':>8}{'CPU':>8}")
    for name, path in SCREENS.items():
        times, cpu = [], cpu_seconds(pid)
        for _ in range(rounds):  # an unread change each time, since opening one is a write
            ids = {"short": event_id(random.randrange(EVENTS - 9000, EVENTS)), "long": event_id(0)}
            reply = http.get(path.format(**ids, preview=preview))
            times.append(
                1000 * (reply if reply.is_redirect else reply.raise_for_status()).elapsed.total_seconds()
            )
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
