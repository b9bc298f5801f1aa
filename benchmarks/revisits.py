"""Replay the times at which real pages changed through the scheduler of `every = "auto"`.

    python benchmarks/revisits.py FOLDER [--every 7d]

FOLDER holds NAME.json.gz files: {"start": T, "end": T, "pages": {"name": [T, ...]}}, in epoch seconds.
A policy sees only what its own checks showed so far. Its mean delay is given as a share of the delay of
a fixed interval that makes as many fetches, which is half of that interval. nutch* is held to the budget.
"""

import argparse
import gzip
import heapq
import json
import sys
import tempfile
from bisect import bisect_right
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

from sqlalchemy import Connection

from watcher.check.pacing import Pacing, learn
from watcher.check.revisits import DAY, Bounds
from watcher.config.settings import Settings
from watcher.model.pages import Link, Page
from watcher.model.watch import Watch
from watcher.store.database import Database
from watcher.store.origins import Arrival, Origin, add_pages
from watcher.store.pages import pages_of, save_page
from watcher.store.watches import add_watches
from watcher.times import seconds

TARGET = 0.70
QUIET = 3  # a quiet page has at most this many changes in its trace


class Auto:
    """The product's own steps after each check of a site's page, on a database of its own."""

    def __init__(self, pages: int, bounds: Bounds, connection: Connection, start: float) -> None:
        self.bounds, self._connection, self._pacing = bounds, connection, Pacing()
        # All is one transaction, so the pacing must read through it too.
        database = SimpleNamespace(read=lambda: nullcontext(connection))
        self._workspace = SimpleNamespace(settings=Settings(every=f"{bounds.usual:.0f}s"), database=database)
        options = {"url": "https://example.com/", "kind": "site"}
        self._watch = Watch.from_options(options, *add_watches(connection, [options], None, start))
        urls = [f"https://example.com/{number}" for number in range(pages)]
        add_pages(connection, self._watch.id, [Arrival(Link(url, url), Origin()) for url in urls], start)
        self._pages = [
            self._save(replace(page, version=1, succeeded_at=start))
            for page in pages_of(connection, self._watch.id)
            if page.role != "seed"
        ]

    def wait(self, page: int, now: float, changed: bool) -> float:
        before = self._pages[page]
        after = learn(
            before, replace(before, result="changed" if changed else "unchanged", succeeded_at=now), now
        )
        due_at = self._pacing.due_at(self._workspace, self._watch, after, now, fixed=False)
        self._pages[page] = self._save(replace(after, due_at=due_at))
        return due_at - now

    def _save(self, page: Page) -> Page:
        save_page(self._connection, page)
        return replace(page, revision=page.revision + 1)


class Nutch:
    """Apache Nutch's adaptive rule, between the same bounds."""

    def __init__(self, pages: int, bounds: Bounds) -> None:
        self.waits, self.bounds = [bounds.usual] * pages, bounds

    def wait(self, page: int, now: float, changed: bool) -> float:
        self.waits[page] = self.bounds.clamp(self.waits[page] * (0.8 if changed else 1.4))
        return self.waits[page]


class Fixed(Nutch):
    def wait(self, page: int, now: float, changed: bool) -> float:
        return self.bounds.usual


@dataclass
class Replay:
    fetches: int
    delays: list[list[float]]  # for each page, of each change


def replay(pages: list[list[int]], start: float, end: float, policy: Auto | Nutch) -> Replay:
    due = [(start + policy.bounds.usual * (n + 1) / len(pages), n) for n in range(len(pages))]
    played = Replay(0, [[] for _ in pages])
    while due:
        now, page = heapq.heappop(due)
        found = pages[page][len(played.delays[page]) : bisect_right(pages[page], now)]
        played.delays[page] += [now - time for time in found]
        if now < end:  # one more check, past the end, finds the last changes
            played.fetches += 1
            heapq.heappush(due, (now + policy.wait(page, now, bool(found)), page))
    return played


def nutch_within_budget(pages: list[list[int]], start: float, end: float, bounds: Bounds) -> Nutch:
    """Nutch has no budget. This lowers its greatest interval, in hindsight, until it spends ours."""
    budget, bounds = len(pages) * (end - start) / bounds.usual, replace(bounds, greatest=bounds.usual)
    for _ in range(4):
        fetches = replay(pages, start, end, Nutch(len(pages), bounds)).fetches
        bounds = replace(bounds, greatest=bounds.greatest * fetches / budget)
    return Nutch(len(pages), bounds)


def compare(path: Path, bounds: Bounds, connection: Connection) -> float:
    """Prints a line for each policy, and returns the last one's share of a fixed interval's delay."""
    trace = json.loads(gzip.decompress(path.read_bytes()))
    pages, start, end = [sorted(times) for times in trace["pages"].values()], trace["start"], trace["end"]
    policies: dict[str, Auto | Nutch] = {
        "fixed": Fixed(len(pages), bounds),
        "nutch": Nutch(len(pages), bounds),
        "nutch*": nutch_within_budget(pages, start, end, bounds),
        "auto": Auto(len(pages), bounds, connection, start),
    }
    for name, policy in policies.items():
        played = replay(pages, start, end, policy)
        same_cost = len(pages) * (end - start) / played.fetches
        delay = fmean(delay for delays in played.delays for delay in delays)
        quiet = fmean(delay for delays in played.delays if len(delays) <= QUIET for delay in delays)
        print(
            f"{path.name.split('.')[0]:6} {name:6} {played.fetches:9,}"
            f" {bounds.usual / same_cost:10.2f} {delay / DAY:13.2f} {2 * delay / same_cost:9.2f}"
            f" {quiet / DAY:19.2f} {2 * quiet / same_cost:9.2f}",
            flush=True,
        )
    return float(2 * delay / same_cost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", default="7d", help="the budget: one fetch a page in this time")
    options, settings = parser.parse_args(), Settings()
    bounds = Bounds(seconds(options.every), settings.min_interval, settings.max_interval)
    print("trace  policy   fetches  of budget  delay (days)  of fixed  quiet pages (days)  of fixed")
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database.open(None, Path(folder))) as database,
        database.write() as connection,
    ):
        shares = [compare(path, bounds, connection) for path in sorted(options.folder.glob("*.json.gz"))]
    sys.exit(0 if shares and max(shares) <= TARGET else 1)


if __name__ == "__main__":
    main()
