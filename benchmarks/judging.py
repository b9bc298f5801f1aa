"""CPU time to read, diff and judge one edit of a real page.

    python benchmarks/judging.py FOLDER

FOLDER holds *.html.gz files in a folder for each page. The first of each gets a paragraph after its title.
"""

import argparse
import gzip
import time
from pathlib import Path
from statistics import mean, median

from watcher import tuning
from watcher.diff.summary import summarise
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare
from watcher.noise.error_pages.detect import error_page, vanished
from watcher.reading import read

NEWS = b"</h1><p>From 1 March, orders ship within 14 days and returns cost 4.50.</p>"
WATCH = Watch("https://example.com/page")


def cost(*bodies: bytes) -> tuple[float, float]:
    """Milliseconds for reading both versions, and for the rest."""
    start = time.process_time()
    old, new = (read(Snapshot(WATCH.url, body, "text/html"), WATCH, Limits()) for body in bodies)
    ready = time.process_time()
    error_page(new, old, WATCH)
    vanished(old, new)
    summarise(compare(old, new, WATCH))
    return 1000 * (ready - start), 1000 * (time.process_time() - ready)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    firsts = {
        path.parent: path for path in sorted(parser.parse_args().folder.rglob("*.html.gz"), reverse=True)
    }
    pages = [body for path in firsts.values() if b"</h1>" in (body := gzip.decompress(path.read_bytes()))]
    tuning.for_crawling()
    # The lesser of two runs, since the first also compiles patterns and loads the model.
    spent = [min((cost(body, body.replace(b"</h1>", NEWS, 1)) for _ in range(2)), key=sum) for body in pages]
    reading, judging = zip(*spent, strict=True)
    print(f"{len(pages)} pages of {mean(map(len, pages)) / 1000:.0f} KB on average")
    for name, times in (
        ("Reading both", reading),
        ("Diff and judging", judging),
        ("All", [*map(sum, spent)]),
    ):
        print(f"{name}: median {median(times):.1f} ms, mean {mean(times):.1f} ms, most {max(times):.0f} ms")


if __name__ == "__main__":
    main()
