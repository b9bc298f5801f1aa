"""Labelled page histories. This needs only the standard library, since the peers' Pythons load it too.

A corpus holds a folder for each series: gzipped snapshots, and `series.json` with the page's `url` and its
`snapshots` (`file`, and a `label` of "changed" or "same" against the one before, with the phrases that
were `added` and `removed`). A list's snapshots also have `items`: the titles that are `new` and `gone`.
"""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SCORED = ("same", "changed")  # snapshots with another label are replayed, and not counted


@dataclass(frozen=True)
class Series:
    folder: Path
    url: str
    snapshots: list[dict[str, Any]]

    def replies(self) -> Iterator[tuple[bytes, str]]:
        """Each snapshot's body and content type."""
        for snapshot in self.snapshots:
            body = gzip.decompress((self.folder / snapshot["file"]).read_bytes())
            # Archives keep no headers, and many save a page as UTF-8 whatever its meta tag says.
            is_utf8 = body.decode(errors="ignore").encode() == body
            yield body, "text/html; charset=utf-8" if is_utf8 else "text/html"


def read_series(corpus: Path) -> list[Series]:
    found = []
    for path in sorted(corpus.glob("*/series.json")):
        labels = json.loads(path.read_text("utf-8"))
        found.append(Series(path.parent, labels["url"], labels["snapshots"]))
    if not found:
        raise SystemExit(f"{corpus} holds no folder with a series.json.")
    return found
