"""CPU time to open, search, prune and back up a page with 1,000 versions."""

import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from watcher.history.backup import back_up
from watcher.history.indexing import catch_up
from watcher.history.past import all_versions, open_version, pick
from watcher.history.pruning import prune
from watcher.history.retention import Retention
from watcher.history.search import search
from watcher.model.content import Snapshot
from watcher.model.pages import VersionInfo
from watcher.model.watch import Watch
from watcher.store import pages, versions, watches
from watcher.workspace import Workspace

URL = "https://example.com/terms"
VERSIONS, PARAGRAPHS, TARGET_MS = 1000, 600, 100


def bodies() -> Iterator[bytes]:
    """Each has three paragraphs rewritten."""
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(2, 9))) for _ in range(5000)]

    def paragraph() -> str:
        return f'<div class="clause"><p>{" ".join(chance.choices(words, k=45))}.</p></div>'

    paragraphs = [paragraph() for _ in range(PARAGRAPHS)]
    for number in range(1, VERSIONS + 1):
        for place in chance.sample(range(PARAGRAPHS), 3):
            paragraphs[place] = paragraph()
        heading = f"<h1>Edition {number} of the terms</h1>"
        yield f"<html><body>{heading}{''.join(paragraphs)}</body></html>".encode()


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def measure(workspace: Workspace) -> float:
    raw = 0
    with workspace.database.write() as connection:
        page = pages.seed_of(connection, watches.add_watches(connection, [{"url": URL}], None, 0)[0])
        for number, body in enumerate(bodies(), 1):
            info, snapshot = VersionInfo(number, number, "changed"), Snapshot(URL, body, "text/html")
            versions.add_version(connection, page.id, info, snapshot, after=number - 1 or None)
            raw += len(body)
    backup = workspace.folder / "backup.db"
    took = milliseconds(lambda: back_up(workspace, backup))
    print(f"{raw / 1e6:.0f} MB fetched, {backup.stat().st_size / 1e6:.1f} MB stored; backup {took:.0f} ms")

    def show(number: int) -> None:
        with workspace.database.read() as connection:
            info = pick(all_versions(connection, page), str(number), 0)
            version = open_version(connection, Watch(URL), page, info, workspace.settings)
        assert version.text.startswith(f"Edition {number} of")

    show(1)  # imports
    times = sorted(milliseconds(partial(show, number)) for number in range(1, VERSIONS + 1))
    print(f"open a version: median {times[VERSIONS // 2]:.0f} ms, slowest {times[-1]:.0f} ms")
    print(f"index them all: {milliseconds(lambda: catch_up(workspace)) / 1000:.1f} s")
    with workspace.database.read() as connection:
        assert [hit.appeared.number for hit in search(connection, "edition 500 of")] == [500]
        print(f"search: {milliseconds(lambda: search(connection, 'edition 700 of')):.0f} ms")
    print(f"retention where none is set: {milliseconds(lambda: prune(workspace)):.1f} ms")
    print(f"prune to 100: {milliseconds(lambda: prune(workspace, keep=Retention(versions=100))):.0f} ms")
    return times[-1]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (config := Path(folder, "watcher.toml")).touch()
        os.environ.pop("WATCHER_DATABASE_URL", None)
        os.environ.update(WATCHER_DATA=folder, WATCHER_CONFIG=str(config))
        with closing(Workspace.open()) as workspace:
            slowest = measure(workspace)
    sys.exit(slowest > TARGET_MS)


if __name__ == "__main__":
    main()
