"""What `list` shows, in plain SQL that both databases take."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import NamedTuple

from watcher.config.sources import WatchFile
from watcher.model.pages import SOURCES, Page
from watcher.model.watch import StoredWatch
from watcher.store.plain import Plain, from_json

_PAGE_FIELDS = [field.name for field in fields(Page) if field.name != "flips"]
_NO_SOURCE = f"role NOT IN ({', '.join(map(repr, SOURCES))})"


class Tally(NamedTuple):
    fetched: bool
    result: str | None
    http: int | None
    parked: str | None
    dead_end: bool
    pages: int


def all_files(connection: Plain) -> dict[str, WatchFile]:
    rows = connection.exec_driver_sql("SELECT path, role, digest, problems FROM files")
    return {path: WatchFile(path, role, digest, tuple(from_json(said))) for path, role, digest, said in rows}


def watches_with_seeds(connection: Plain, *, removed: bool = False) -> Iterator[tuple[StoredWatch, Page]]:
    rows = connection.exec_driver_sql(
        f"SELECT address, options, additions, origin, state, muted, p.{', p.'.join(_PAGE_FIELDS)} "
        "FROM pages p JOIN watches w ON w.id = p.watch_id WHERE role = 'seed' ORDER BY w.id"
    )
    for address, options, additions, origin, state, muted, *values in rows:
        if removed or state != "removed":
            seed = Page(**dict(zip(_PAGE_FIELDS, values, strict=True)))
            rules = from_json(options), from_json(additions)
            yield StoredWatch(seed.watch_id, address, *rules, origin, state, bool(muted)), seed


def next_checks(connection: Plain) -> dict[int, float | None]:
    """When the first page of each active watch is due."""
    rows = connection.exec_driver_sql(
        "SELECT watch_id, min(due_at) FROM pages p JOIN watches w ON w.id = p.watch_id "
        "WHERE state = 'active' GROUP BY watch_id"
    )
    return {row[0]: row[1] for row in rows}


def change_records(connection: Plain, watch_id: int) -> Iterable[tuple[float, float, float]]:
    """What the checks of each page have shown. Sitemaps and feeds only repeat the others' news."""
    return connection.exec_driver_sql(
        "SELECT changes, quiet_seconds, changed_seconds FROM pages "
        f"WHERE watch_id = {watch_id:d} AND {_NO_SOURCE}"
    )


def tally(connection: Plain, watch_id: int) -> Iterator[Tally]:
    """A site's pages, counted by all that says how far each has come."""
    rows = connection.exec_driver_sql(
        "SELECT version IS NOT NULL, result, http, parked, dead_end, count(*) "
        "FROM pages p LEFT JOIN origins o ON o.page_id = p.id "
        f"WHERE p.watch_id = {watch_id:d} AND {_NO_SOURCE} GROUP BY 1, 2, 3, 4, 5"
    )
    return map(Tally._make, rows)
