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
from bisect import bisect_right
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from watcher.config.settings import Settings
from watcher.policy import revisits
from watcher.policy.revisits import DAY, Bounds, Record
from watcher.policy.schedule import seconds

TARGET = 0.70
QUIET = 3  # a quiet page has at most this many changes in its trace


class Auto:
    def __init__(self, pages: int, bounds: Bounds) -> None:
        self.records, self.bounds, self.refit_at = [Record()] * pages, bounds, 0.0

    def wait(self, page: int, now: float, waited: float, changed: bool) -> float:
        if now >= self.refit_at:
            self.pace, self.refit_at = revisits.fit_pace(self.records, self.bounds), now + DAY
        self.records[page] = revisits.observe(self.records[page], waited, changed)
        return revisits.interval(self.records[page], self.pace)


class Nutch:
    """Apache Nutch's adaptive rule, between the same bounds."""

    def __init__(self, pages: int, bounds: Bounds) -> None:
        self.waits, self.bounds = [bounds.usual] * pages, bounds

    def wait(self, page: int, now: float, waited: float, changed: bool) -> float:
        self.waits[page] = self.bounds.clamp(self.waits[page] * (0.8 if changed else 1.4))
        return self.waits[page]


class Fixed(Nutch):
    def wait(self, page: int, now: float, waited: float, changed: bool) -> float:
        return self.bounds.usual


@dataclass
class Replay:
    fetches: int
    delays: list[list[float]]  # for each page, of each change


def replay(pages: list[list[int]], start: float, end: float, policy: Auto | Nutch) -> Replay:
    due = [(start + policy.bounds.usual * (n + 1) / len(pages), n, start) for n in range(len(pages))]
    played = Replay(0, [[] for _ in pages])
    while due:
        now, page, last = heapq.heappop(due)
        found = pages[page][len(played.delays[page]) : bisect_right(pages[page], now)]
        played.delays[page] += [now - time for time in found]
        if now < end:  # one more check, past the end, finds the last changes
            played.fetches += 1
            heapq.heappush(due, (now + policy.wait(page, now, now - last, bool(found)), page, now))
    return played


def nutch_within_budget(pages: list[list[int]], start: float, end: float, bounds: Bounds) -> Nutch:
    """Nutch has no budget. This lowers its greatest interval, in hindsight, until it spends ours."""
    budget, bounds = len(pages) * (end - start) / bounds.usual, replace(bounds, greatest=bounds.usual)
    for _ in range(4):
        fetches = replay(pages, start, end, Nutch(len(pages), bounds)).fetches
        bounds = replace(bounds, greatest=bounds.greatest * fetches / budget)
    return Nutch(len(pages), bounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", default="7d", help="the budget: one fetch a page in this time")
    options, settings, shares = parser.parse_args(), Settings(), []
    bounds = Bounds(seconds(options.every), settings.min_interval, settings.max_interval)
    print("trace  policy   fetches  of budget  delay (days)  of fixed  quiet pages (days)  of fixed")
    for path in sorted(options.folder.glob("*.json.gz")):
        trace = json.loads(gzip.decompress(path.read_bytes()))
        pages, start, end = [sorted(times) for times in trace["pages"].values()], trace["start"], trace["end"]
        policies = {
            "fixed": Fixed(len(pages), bounds),
            "nutch": Nutch(len(pages), bounds),
            "nutch*": nutch_within_budget(pages, start, end, bounds),
            "auto": Auto(len(pages), bounds),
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
        shares.append(2 * delay / same_cost)
    sys.exit(0 if shares and max(shares) <= TARGET else 1)


if __name__ == "__main__":
    main()
