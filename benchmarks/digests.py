"""The cost of one digest of 5,000 events, as a whole `watcher notify flush`. Linux only.

python -m benchmarks.digests
"""

import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from sqlalchemy import insert

import watcher
from benchmarks.rig import WATCHER, measure
from tests.support.servers import start_smtp
from tests.support.site import Hook
from watcher.diff.summary import summarise
from watcher.model.events import Edit, Notice
from watcher.store.events import add_event
from watcher.store.schema import pages
from watcher.watches.manage import find_page

EVENTS = 5000
SITE = "https://docs.example.com/"


def fill(folder: Path) -> None:
    """Each page has a new release number, and five edits of its own."""
    release = Edit(
        "changed", None, "This is release 3.2 of the handbook.", "This is release 3.3 of the handbook."
    )
    with watcher.open(folder) as opened:
        opened.add(SITE, kind="site")
        with opened.workspace.database.write() as connection:
            stored, seed = find_page(connection, SITE)
            for number in range(EVENTS):
                clause = "Goods of class {} must be claimed within {} days of their landing at pier " + str(
                    number
                )
                own = [
                    Edit("changed", f"Class {n}", clause.format(n, 30), clause.format(n, 14))
                    for n in range(5)
                ]
                row = {
                    "watch_id": stored.id,
                    "host": "docs.example.com",
                    "may_be_private": False,
                    "role": "page",
                }
                row |= dict.fromkeys(("url", "request_url"), f"{SITE}{number}")
                page = replace(seed, id=connection.scalar(insert(pages).returning(pages.c.id), row))
                notice = Notice("page.changed", summarise(own[:1]), (*own, release), title=f"Pier {number}")
                add_event(connection, stored.watch, page, notice, time.time(), since=None, notify=True)


class Mailbox:
    async def handle_DATA(self, *_: object) -> str:
        return "250 OK"


def main() -> None:
    server = start_smtp(Mailbox())
    with closing(Hook()) as hook:
        channels = {
            "mail": f"mailto://127.0.0.1:{server.port}?from=w@example.com&to=a@example.com",
            "chat": hook.url().replace("http", "json"),
            "webhook": hook.url(),
        }
        for name, channel in channels.items():
            with tempfile.TemporaryDirectory() as home:
                fill(Path(home, "data"))
                Path(home, "watcher.toml").write_text(f'notify = ["{channel}"]\n')
                cost = measure(Path(home), WATCHER, "notify", "flush")
                print(f"{name:8}{cost.cpu:.2f} s of CPU, {cost.seconds:.2f} s, {cost.megabytes:.0f} MB")
    server.stop()


if __name__ == "__main__":
    main()
