"""Replay labelled page histories with no configuration, and count false alarms and missed changes.

    python benchmarks/histories.py FOLDER [--show]

`series.py` gives the layout of FOLDER.
"""

from __future__ import annotations

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from typing import Any

from series import SCORED, Series, read_series

from watcher.diff.summary import summarise
from watcher.diff.words import words
from watcher.errors import PageError
from watcher.model.content import Snapshot, Version
from watcher.model.events import Edit
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare
from watcher.noise.error_pages.detect import error_page
from watcher.noise.judge import Context
from watcher.reading import read


def replay(series: Series, spent: list[float]) -> Iterator[tuple[int, list[Edit] | str]]:
    """For each snapshot, the edits that count, or why it failed."""
    watch = Watch(series.url)
    old: Version | None = None
    past: set[str] = set()
    for step, (body, content_type) in enumerate(series.replies()):
        try:
            new = read(Snapshot(watch.url, body, content_type), watch, Limits())
            if found := error_page(new, old, watch):
                raise found
        except PageError as error:
            yield step, str(error)
            continue
        edits: tuple[Edit, ...] = ()
        if old and old.fingerprint != new.fingerprint:
            start = time.process_time()
            edits = compare(old, new, watch, Context(past=past))
            spent.append(time.process_time() - start)
            past |= {text for edit in edits for text in (edit.before, edit.after) if text}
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


def letters(text: str | None) -> str:
    return "".join(words(text or "")).casefold()


def matched(titles: list[str], texts: list[str | None]) -> int:
    """How many titles stand in a text of their own."""
    left = sorted(map(letters, texts), key=len)
    for title in sorted(map(letters, titles), key=len, reverse=True):
        if holder := next((text for text in left if title[:80] in text), None):
            left.remove(holder)
    return len(texts) - len(left)


def item_counts(items: dict[str, list[str]], edits: list[Edit]) -> Counter[str]:
    """Each measure's right cases, and under "… of" all its cases."""
    added = [edit.after for edit in edits if edit.op == "added"]
    removed = [edit.before for edit in edits if edit.op == "removed"]
    found, summary = matched(items["new"], added), letters(summarise(edits))
    return Counter(
        {
            "found": found,
            "found of": len(items["new"]),
            "exact": found + matched(items["gone"], removed),
            "exact of": len(added) + len(removed),
            "led": any(letters(title)[:15] in summary for title in items["new"]),
            "led of": bool(items["new"]),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="print the edits of each fault")
    args = parser.parse_args()
    count, lists, spent = Counter[str](), defaultdict[Path, Counter[str]](Counter), list[float]()
    for series in read_series(args.folder):
        for step, outcome in replay(series, spent):
            snapshot, edits = series.snapshots[step], [] if isinstance(outcome, str) else outcome
            if isinstance(outcome, str):
                print(f"failed: {series.folder.name}/{step:03} ({snapshot['label']}): {outcome}")
            if (items := snapshot.get("items")) and items["new"] + items["gone"]:
                lists[series.folder].update(item_counts(items, edits))
            if snapshot["label"] not in SCORED:
                continue
            count[snapshot["label"]] += 1
            if wrong := fault(snapshot, edits):
                count[wrong] += 1
                print(f"{wrong}: {series.folder.name}/{step:03}")
                for edit in edits[:8] if args.show else ():
                    print(f"    {edit.op} {edit.before!r:.100} → {edit.after!r:.100} at {edit.selector}")
    print(
        f"False alarms {count['false alarm']}/{count['same']}, misses {count['miss']}/{count['changed']}, "
        f"alerts without the edit {count['not shown']}"
    )
    for name in ("found", "exact", "led") if lists else ():
        shares = [each[name] / each[f"{name} of"] for each in lists.values() if each[f"{name} of"]]
        print(f"Items, {name}: {mean(shares):.3f} over {len(shares)} series")
    print(f"CPU for a comparison: median {1000 * median(spent):.1f} ms, most {1000 * max(spent):.0f} ms")


if __name__ == "__main__":
    main()
