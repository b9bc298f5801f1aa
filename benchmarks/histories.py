"""Replay labelled page histories with no configuration, and count false alarms and missed changes.

    python benchmarks/histories.py FOLDER [--part design|held-out] [--show]

FOLDER holds a folder for each series: gzipped snapshots, and `series.json` with the page's `url` and its
`snapshots` (`file`, and a `label` of "changed" or "same" against the one before, with the phrases that
were `added` and `removed`). A third of the sites, chosen by a hash of their names, are "held-out".
"""

from __future__ import annotations

import argparse
import gzip
import json
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from watcher.diff.words import words
from watcher.errors import PageError
from watcher.model.content import Snapshot, Version
from watcher.model.events import Edit
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare
from watcher.noise.error_pages.detect import error_page
from watcher.reading import read


def part_of(url: str) -> str:
    """Pages of one site share a template, so they fall on the same side."""
    names = url.split("/")[2].split(".")
    site = names[-3] if len(names) > 2 and len(names[-2]) <= 3 and names[-3] != "www" else names[-2]
    return "held-out" if zlib.crc32(site.encode()) % 3 == 0 else "design"


def replay(
    folder: Path, series: dict[str, Any], spent: list[float]
) -> Iterator[tuple[int, list[Edit] | str]]:
    """For each snapshot, the edits that count, or why it failed."""
    watch = Watch(series["url"])
    old: Version | None = None
    for step, snapshot in enumerate(series["snapshots"]):
        body = gzip.decompress((folder / snapshot["file"]).read_bytes())
        try:
            new = read(Snapshot(watch.url, body, "text/html"), watch, Limits())
            if found := error_page(new, old, watch):
                raise found
        except PageError as error:
            yield step, str(error)
            continue
        edits: tuple[Edit, ...] = ()
        if old and old.fingerprint != new.fingerprint:
            start = time.process_time()
            edits = compare(old, new, watch)
            spent.append(time.process_time() - start)
        yield step, [edit for edit in edits if not edit.ignored]
        old = new


def fault(snapshot: dict[str, Any], edits: list[Edit]) -> str | None:
    if snapshot["label"] == "same":
        return "false alarm" if edits else None
    if not edits:
        return "miss"
    added, removed = (set(words(" ".join(snapshot.get(side, [])))) for side in ("added", "removed"))
    said = " ".join(f"{edit.before or ''} {edit.after or ''}" for edit in edits)
    return None if added == removed or any(word in said for word in added ^ removed) else "not shown"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["design", "held-out"])
    parser.add_argument("--show", action="store_true", help="print the edits of each fault")
    args = parser.parse_args()
    counts: dict[str, Counter[str]] = {}
    spent: list[float] = []
    for path in sorted(args.folder.glob("*/series.json")):
        series = json.loads(path.read_text("utf-8"))
        part = part_of(series["url"])
        if args.part not in (None, part):
            continue
        count = counts.setdefault(part, Counter())
        count["series"] += 1
        for step, outcome in replay(path.parent, series, spent):
            snapshot, edits = series["snapshots"][step], [] if isinstance(outcome, str) else outcome
            if isinstance(outcome, str):
                print(f"failed: {path.parent.name}/{step:03} ({snapshot['label']}): {outcome}")
            if snapshot["label"] not in ("same", "changed"):
                continue
            count[snapshot["label"]] += 1
            if wrong := fault(snapshot, edits):
                count[wrong] += 1
                print(f"{wrong}: {path.parent.name}/{step:03}")
                for edit in edits[:8] if args.show else ():
                    print(f"    {edit.op} {edit.before!r:.100} → {edit.after!r:.100} at {edit.selector}")
    for part, count in counts.items():
        print(
            f"{part}, {count['series']} series: false alarms {count['false alarm']}/{count['same']}, "
            f"misses {count['miss']}/{count['changed']}, alerts without the edit {count['not shown']}"
        )
    print(f"CPU for a comparison: median {1000 * median(spent):.1f} ms, most {1000 * max(spent):.0f} ms")


if __name__ == "__main__":
    main()
