"""CPU time to read and to classify a page: python benchmarks/reading.py FOLDER [--every N]

It takes the files that end in .html or .html.gz, in the folder and below it.
"""

import argparse
import gzip
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import process_time

from watcher.documents.classifier.features import measure
from watcher.documents.classifier.model import load_model
from watcher.documents.html.digest import markup_digest
from watcher.documents.html.read import read_html
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.reading import body_digest

URL = "https://norrow.example/"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take one file in N")
    args = parser.parse_args()
    files = sorted([*args.folder.rglob("*.html"), *args.folder.rglob("*.html.gz")])[:: args.every]
    if not files:
        parser.error(f"there is no page in {args.folder}")
    model, size = load_model(), 0
    spent: dict[str, float] = Counter()

    @contextmanager
    def timing(step: str) -> Iterator[None]:
        started = process_time()
        yield
        spent[step] += process_time() - started

    for file in files:
        body = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        snapshot, size = Snapshot(URL, body, "text/html"), size + len(body)
        with timing("digest of the bytes"):
            body_digest(snapshot)
        with timing("markup_digest"):
            markup_digest(snapshot)
        with suppress(PageError):
            with timing("reading into blocks"):
                version = read_html(snapshot, Watch(URL), Limits())
            if version.blocks:
                with timing("classifying every block"):
                    model.classify(measure(version))
    print(f"{len(files):,} pages, mean {size / len(files) / 1000:.0f} KB")
    for step, seconds in spent.items():
        print(f"{step:<26}{1000 * seconds / len(files):6.2f} ms a page")


if __name__ == "__main__":
    main()
