"""Which watches and pages a command's arguments name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from watcher.errors import UsageError
from watcher.model.watch import has_tag
from watcher.store.watches import all_watches
from watcher.watches.manage import PageRef, find_page


@dataclass(frozen=True, slots=True)
class Scope:
    watch_ids: frozenset[int] | None = None  # None: every watch, the removed ones too
    in_part: frozenset[int] = frozenset()  # those among them of which only some pages were named
    page_ids: frozenset[int] = frozenset()  # those pages

    def has_watch(self, watch_id: int) -> bool:
        return self.watch_ids is None or watch_id in self.watch_ids

    def has_page(self, watch_id: int, page_id: int) -> bool:
        return page_id in self.page_ids if watch_id in self.in_part else self.has_watch(watch_id)


EVERYTHING = Scope()


def choose(connection: Connection, names: Sequence[PageRef], tag: str | None) -> Scope:
    """These watches, or pages of sites, as far as they have the tag."""
    named = [find_page(connection, name)[1] for name in names]
    watch_ids = frozenset(page.watch_id for page in named) if names else None
    if tag:
        tagged = frozenset(one.id for one in all_watches(connection) if has_tag(one.watch.tags, tag))
        watch_ids = tagged if watch_ids is None else watch_ids & tagged
        if not watch_ids:
            raise UsageError(f"No {'such ' if names else ''}watch has the tag {tag!r}.")
    whole = {page.watch_id for page in named if page.role == "seed"}
    return Scope(
        watch_ids,
        (watch_ids or frozenset()) - whole if names else frozenset(),
        frozenset(p.id for p in named),
    )
