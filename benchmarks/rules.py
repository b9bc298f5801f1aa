"""Click "Ignore this" on the noise in labelled page histories, and see what becomes of the later changes.

    python benchmarks/rules.py FOLDER [--half 0|1] [--show]

FOLDER is laid out as for histories.py. Pages are watched with noise = "off", so the rules work alone. Every
place gets one click, on its first edit in a pair that is labelled "same"; a place is an edit's selector. It
stays quiet in a later "same" pair in which it changes if no edit there counts under that one rule. A later
"changed" pair is lost if the rule, or all the rules together, silence its labelled words.
"""

from __future__ import annotations

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from histories import fault

from watcher.model.content import Snapshot, Version
from watcher.model.events import Edits, counted
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare
from watcher.noise.rules.learn import learn
from watcher.noise.rules.rule import followed
from watcher.reading import read


def versions_of(folder: Path, series: dict[str, Any], watch: Watch) -> Iterator[Version]:
    for snapshot in series["snapshots"]:
        body = gzip.decompress((folder / snapshot["file"]).read_bytes())
        charset = "; charset=utf-8" * (body.decode(errors="ignore").encode() == body)
        yield read(Snapshot(watch.url, body, f"text/html{charset}"), watch, Limits())


def replay(
    versions: Sequence[Version], rules: dict[int, list[str]], watch: Watch
) -> Iterator[tuple[int, Edits]]:
    """The edits of each later step. `rules` are by the step at which they are made."""
    for step in range(min(rules) + 1, len(versions)):
        watch = replace(watch, quiet=(*watch.quiet, *rules.get(step - 1, ())))
        edits = compare(versions[step - 1], versions[step], watch)
        watch = replace(watch, last_silenced={**watch.last_silenced, **followed(watch.last_silenced, edits)})
        yield step, edits


def measure(folder: Path, series: dict[str, Any], show: bool) -> Counter[str]:
    watch, snapshots, count = Watch(series["url"], noise="off"), series["snapshots"], Counter[str]()
    versions = list(versions_of(folder, series, watch))
    plain = dict(replay(versions, {0: []}, watch))
    told = {n for n in plain if snapshots[n]["label"] == "changed" and not fault(snapshots[n], [*plain[n]])}
    noisy = [n for n in plain if snapshots[n]["label"] == "same"]
    clicks = {edit.selector: (n, edit) for n in noisy[::-1] for edit in plain[n][::-1]}
    together: dict[int, list[str]] = {}
    lost = set()
    for place, (first, edit) in clicks.items():
        rules = [str(each.rule) for each in learn(edit, versions[first - 1], versions[first], watch)]
        if show and not rules:
            print(f"no rule: {folder.name}/{first:03} {edit.before!r:.70} → {edit.after!r:.70} at {place}")
        together.setdefault(first, []).extend(rules)
        count.update({"clicks": 1, "without a rule": not rules})
        for step, edits in replay(versions, {first: rules}, watch):
            if step in told and fault(snapshots[step], [*counted(edits)]):
                lost.add(step)
            if step in noisy and any(each.selector == place for each in plain[step]):
                loud = [each for each in counted(edits) if each.selector == place]
                count.update({"later": 1, "quiet": not loud})
                if loud and show:
                    print(f"alerts: {folder.name}/{step:03} {loud[0].before!r:.70} → {loud[0].after!r:.70}")
                    print(f"    under {rules}")
    for step, edits in replay(versions, together, watch) if together else ():
        count["changed"] += step in told
        if step in told and fault(snapshots[step], [*counted(edits)]):
            lost.add(step)
    for step in sorted(lost):
        print(f"lost: {folder.name}/{step:03}")
    return count + Counter(lost=len(lost))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--half", type=int, choices=(0, 1), help="every other host, in the order of their names"
    )
    parser.add_argument("--show", action="store_true", help="print the edits that still alert")
    args = parser.parse_args()
    found = {path.parent: json.loads(path.read_text("utf-8")) for path in args.folder.glob("*/series.json")}
    hosts = sorted({urlsplit(series["url"]).netloc for series in found.values()})
    total, shares = Counter[str](), []
    for folder, series in sorted(found.items()):
        is_noisy = any(snapshot["label"] == "same" for snapshot in series["snapshots"])
        if is_noisy and args.half in (None, hosts.index(urlsplit(series["url"]).netloc) % 2):
            total += (count := measure(folder, series, args.show))
            if count["later"]:
                shares.append(count["quiet"] / count["later"])
                print(
                    f"{folder.name}: {count['quiet']}/{count['later']} quiet after {count['clicks']} clicks"
                )
    print(f"Clicks {total['clicks']}, of which {total['without a rule']} made no rule")
    print(f"Quiet in {total['quiet']}/{total['later']} later changes; mean of {len(shares)} series", end=" ")
    print(f"{sum(shares) / max(1, len(shares)):.3f}")
    print(f"Later changed pairs lost: {total['lost']}/{total['changed']}")


if __name__ == "__main__":
    main()
