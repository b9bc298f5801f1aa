"""The state of each watch, or of each page of one, as `list` shows it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection

from watcher.check.rates import changes_a_day, site_changes_a_day
from watcher.model.events import iso_time
from watcher.model.pages import Page
from watcher.model.watch import StoredWatch, has_tag
from watcher.sites.coverage import Coverage, Gap, coverage, gaps
from watcher.store import items
from watcher.store.overview import next_checks, watches_with_seeds
from watcher.store.pages import pages_of


class Overview(NamedTuple):
    """A watch with its seed, or one page or item of it."""

    stored: StoredWatch
    page: Page
    every: str | None = None  # None for a spider, which runs when its owner starts it
    changes_a_day: float | None = None
    due_at: float | None = None
    coverage: Coverage | None = None
    gap: Gap | None = None
    items: int | None = None  # how many a spider has
    title: str | None = None  # an item's

    def as_json(self) -> dict[str, Any]:
        stored, page, watch = self.stored, self.page, self.stored.watch
        of_spider = {"items": self.items} if page.key is None else {"key": page.key, "title": self.title}
        return {
            "id": watch.id,
            "url": page.url,
            "watch": watch.label,
            "name": watch.name,
            "kind": watch.kind,
            "tags": watch.tags,
            "every": self.every,
            "state": "paused" if stored.state == "left" else stored.state,
            "paused": stored.state != "active",
            "muted": stored.muted,
            "file": stored.origin,
            "result": page.result,
            "reason": page.reason,
            "version": page.version,
            "last_check": page.checked_at and iso_time(page.checked_at),
            "last_change": page.changed_at and iso_time(page.changed_at),
            "next_check": None if self.due_at is None else iso_time(self.due_at),
            "changes_a_day": self.changes_a_day,
            "coverage": self.coverage and self.coverage.as_json(),
            "missing": self.gap and self.gap.why,
            "linked_from": self.gap and self.gap.linked_from,
        } | (of_spider if watch.kind == "spider" else {})


def watches(connection: Connection, tag: str | None, removed: bool, default_every: str) -> Iterator[Overview]:
    due = next_checks(connection)
    for stored, seed in watches_with_seeds(connection, removed=removed):
        watch = stored.watch
        if not has_tag(watch.tags, tag):
            continue
        if watch.kind == "spider":
            yield Overview(stored, seed, items=items.count_items(connection, watch.id))
        else:
            is_site = watch.kind == "site" or watch.documents
            rate = site_changes_a_day(connection, watch.id) if is_site else changes_a_day(seed)
            covered = coverage(connection, watch.id) if is_site else None
            yield Overview(stored, seed, watch.every or default_every, rate, due.get(watch.id), covered)


def pages(connection: Connection, stored: StoredWatch, default_every: str) -> Iterator[Overview]:
    found = pages_of(connection, stored.id)
    if stored.watch.kind == "spider":
        titles = items.titles(connection, [page.id for page in found])
        yield from (
            Overview(stored, page, title=titles.get(page.id)) for page in found if page.role == "item"
        )
        return
    own_every, missing = stored.watch.every, {gap.url: gap for gap in gaps(connection, stored.id)}
    for page in found:
        every = own_every or (default_every if page.role == "seed" else "auto")
        due_at = page.due_at if stored.state == "active" else None
        yield Overview(stored, page, every, changes_a_day(page), due_at, gap=missing.get(page.url))
