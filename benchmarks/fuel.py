"""Check two snapshots of the French fuel feed with the `watcher` command, and report what each check cost.

python benchmarks/fuel.py FIRST.zip SECOND.zip
"""

import argparse
import tempfile
from pathlib import Path

from rig import WATCHER, Hosts, Page, measure


def main(home: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshots", type=Path, nargs="+")
    snapshots = parser.parse_args().snapshots

    def answer(host: int, path: str) -> Page | None:
        is_feed = path == "/feed.zip"
        return Page(snapshot.read_bytes(), headers="Content-Type: application/zip\r\n") if is_feed else None

    url = Hosts(1, answer).url(0, "/feed.zip")
    (home / "watcher.toml").write_text(
        f'contact = "mailto:a@example.com"\ndelay = 0\n[[watch]]\nurl = "{url}"\npreset = "prix-carburants"\n'
    )
    stored = 0
    for snapshot in snapshots:
        cost = measure(home, WATCHER, "check", "--all", "--json")
        (line,) = cost.lines()
        before, stored = stored, len(measure(home, WATCHER, "prices", "--history", "--json").lines())
        print(
            f"{snapshot.name}: {line['result']}, {stored - before:,} observations added, "
            f"{cost.cpu:.2f} s CPU, {cost.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
