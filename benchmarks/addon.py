"""What the add-on costs beside plain Scrapy: `addon.py [ITEMS…]`.

A generated job board has ten links a list page, and a page of 3 KB for each job.
"""

import sys
import tempfile
import zlib
from pathlib import Path
from statistics import median

from jobs import ADDON, CRAWL, SPIDER
from rig import Cost, Hosts, Page, configure, measure

PER_PAGE = 10


class Board:
    """`jobs` are listed in their order. A job has a page for as long as it has a salary."""

    def __init__(self, count: int) -> None:
        self.jobs = list(range(count))
        self.salaries = {job: 30_000 + job for job in self.jobs}
        self.hosts = Hosts(1, lambda _, path: self.answer(path))
        self.spider = SPIDER.replace("START", self.hosts.url(0, "/list/0"))

    def answer(self, path: str) -> Page | None:
        kind, _, number = path[1:].partition("/")
        if kind == "list":
            end = int(number) + PER_PAGE
            body = "".join(f'<a class="job" href="/job/{n}">Job</a>' for n in self.jobs[int(number) : end])
            body += f'<a rel="next" href="/list/{end}">Next</a>' * (end < len(self.jobs))
        elif kind == "job" and (salary := self.salaries.get(int(number))):
            text = f"Welder {number} joins a team that builds cranes and bridges. " * 10
            fields = {"id": number, "title": f"Welder {number}", "salary": salary, "text": text}
            body = "".join(f'<p class="{name}">{value}</p>' for name, value in fields.items())
            body += '<a href="/about">About us</a>' * 80
        else:
            return None
        page = f"<html><body>{body}</body></html>".encode()
        return Page(page, etag=f'"{zlib.crc32(page)}"')


def crawls(board: Board, *expected: tuple[int, list[str]]) -> list[Cost]:
    """One after the other, in a new data folder. Each has its flags, and must export so many items."""
    with tempfile.TemporaryDirectory() as folder:
        configure(home := Path(folder), [], lists=[])
        (home / "jobs.py").write_text(board.spider)
        costs = []
        for items, flags in expected:
            costs.append(measure(home, *CRAWL, *flags))
            assert costs[-1].output.count("\n") == items
        return costs


def main() -> None:
    addon = [ADDON]
    print("items  crawl          CPU (s)  ms an item  peak MB")
    for jobs in map(int, sys.argv[1:] or ["5000", "50000"]):
        board = Board(jobs)
        runs = [crawls(board, (jobs, []), (jobs, addon), (0, addon)) for _ in range(3 if jobs <= 5000 else 1)]
        for name, *costs in zip(("plain Scrapy", "first", "nothing new"), *runs, strict=True):
            cpu, peak = median(cost.cpu for cost in costs), median(cost.megabytes for cost in costs)
            print(f"{jobs:<7}{name:<15}{cpu:7.1f}{1000 * cpu / jobs:12.2f}{peak:9.0f}", flush=True)


if __name__ == "__main__":
    main()
