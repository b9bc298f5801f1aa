"""Which real pages are taken for error pages, and what the test costs.

    python benchmarks/error_pages.py FOLDER

Every *.html.gz file under FOLDER is read as on a first check.
"""

import argparse
import gzip
import time
from pathlib import Path

from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.noise.error_pages.detect import error_page
from watcher.reading import read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    watch, spent, hits = Watch("https://example.com/page"), [], 0
    for path in sorted(folder.rglob("*.html.gz")):
        try:
            version = read(
                Snapshot(watch.url, gzip.decompress(path.read_bytes()), "text/html"), watch, Limits()
            )
        except PageError:
            continue
        start = time.process_time()
        reason = error_page(version, None, watch)
        spent.append(time.process_time() - start)
        if reason:
            hits += 1
            print(f"{path.relative_to(folder)}: {reason}: {version.title!r:.60} {version.text!r:.200}")
    median, mean = sorted(spent)[len(spent) // 2], sum(spent) / len(spent)
    print(f"{hits} of {len(spent)} pages; CPU: median {1000 * median:.2f} ms, mean {1000 * mean:.2f} ms")


if __name__ == "__main__":
    main()
