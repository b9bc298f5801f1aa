"""A mirror of 10,000 pages, and a second one after 10 of them have changed."""

import random
import sys
import tempfile
import time
from pathlib import Path

from rig import WATCHER, measure
from sqlalchemy import Connection, insert, update

import watcher
from watcher.model.content import Snapshot
from watcher.model.pages import VersionInfo
from watcher.store.schema import pages
from watcher.store.versions import add_version

SITE, PAGES, CHANGED, TARGET_SECONDS = "https://example.com/", 10_000, 10, 3.0
TEXT = "the harbour keeps its gates berths and cranes in order for every ship that calls all year"


def store(connection: Connection, page_id: int, url: str, number: int) -> None:
    chance = random.Random(f"{url} {number}")
    paragraphs = "".join(
        f"<p>{' '.join(chance.choices(TEXT.split(), k=50))}, <a href=/>see</a>." for _ in range(8)
    )
    body = f"<nav><a href=/>Home</a></nav><main><h1>Page {page_id}</h1>{paragraphs}</main><footer>Privacy"
    snapshot = Snapshot(url, body.encode(), "text/html")
    add_version(
        connection, page_id, VersionInfo(number, time.time(), "new"), snapshot, after=number - 1 or None
    )
    connection.execute(update(pages).where(pages.c.id == page_id).values(version=number))


def mirror(home: Path, name: str, written: int) -> float:
    cost = measure(home, WATCHER, "mirror", SITE, "mirror", "--json")
    assert cost.lines() == [{"written": written, "unchanged": PAGES - written, "deleted": 0, "skipped": 0}]
    print(f"{name}: {cost.cpu:.1f} s of CPU, {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
    return cost.cpu


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (config := Path(folder, "watcher.toml")).touch()
        with watcher.open(Path(folder, "data"), config=config) as opened:
            site = {"watch_id": opened.add(SITE, kind="site").id, "host": "example.com", "role": "page"}
            urls = {}
            with opened.workspace.database.write() as connection:
                for n in range(PAGES):
                    url = f"{SITE}part-{n // 100}/page-{n}.html"
                    row = site | {"url": url, "request_url": url, "may_be_private": False}
                    urls[page_id := connection.scalar(insert(pages).returning(pages.c.id), row)] = url
                    store(connection, page_id, url, 1)
            mirror(Path(folder), "first", PAGES)
            with opened.workspace.database.write() as connection:
                for page_id in list(urls)[:: PAGES // CHANGED]:
                    store(connection, page_id, urls[page_id], 2)
            second = mirror(Path(folder), f"second, with {CHANGED} changed", CHANGED)
    sys.exit(second > TARGET_SECONDS)


if __name__ == "__main__":
    main()
