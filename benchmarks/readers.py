"""Heavy pages: how long other hosts wait beside one, and what a second core gains. Linux only.

python -m benchmarks.readers
"""

import os
import tempfile
import time
from contextlib import ExitStack, closing
from itertools import pairwise
from pathlib import Path

from tests.support.command import Watcher
from tests.support.site import Site, page, terms


def table(rows, edition):
    cells = "".join(
        f"<tr><td>Berth {n}</td>"
        + "".join(f"<td>{(n * k + edition) % 9973}</td>" for k in range(1, 9))
        + "</tr>"
        for n in range(rows)
    )
    return page(
        f"<table><tr><th>Berth</th>{''.join(f'<th>Fee {k}</th>' for k in range(1, 9))}</tr>{cells}</table>"
    )


def prepare(stack, heavy, rows, light):
    watcher = stack.enter_context(closing(Watcher(Path(stack.enter_context(tempfile.TemporaryDirectory())))))
    sites = [stack.enter_context(closing(Site(f"127.0.2.{n + 1}"))) for n in range(heavy + 1)]
    *big, other = sites
    other.default = terms()
    for site in big:
        site.pages["/page"] = table(rows, 0)
    urls = [site.url() for site in big] + [other.url(f"/{n}") for n in range(light)]
    watcher.configure(*urls)
    watcher.check()
    watcher.configure(*urls, delay=0.05)
    other.default, other.hits = terms(14), []
    return watcher, big, other


def main():
    with ExitStack() as stack:
        watcher, (site,), other = prepare(stack, 1, 38_000, 400)
        site.pages["/page"] = table(38_000, 1)
        result = watcher.check()[site.url()]["result"]
        longest = max(b.start - a.start for a, b in pairwise(other.hits))
        print(f"A {result} table of {len(site.pages['/page']) / 1e6:.1f} MB: others wait {longest:.2f} s")
    cores, seconds = sorted(os.sched_getaffinity(0)), []
    for count in (1, 2):
        with ExitStack() as stack:
            watcher, big, _ = prepare(stack, 12, 1400, 0)
            for site in big:
                site.pages["/page"] = table(1400, 1)
            os.sched_setaffinity(0, cores[:count])
            started = time.monotonic()
            watcher.check()
            seconds.append(time.monotonic() - started)
            os.sched_setaffinity(0, cores)
    one, two = seconds
    print(f"12 changed tables: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast")


if __name__ == "__main__":
    main()
