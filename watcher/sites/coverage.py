"""How much of a site is fetched, and why the rest is not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection

from watcher.model.pages import GONE
from watcher.store import origins
from watcher.store.overview import tally
from watcher.store.pages import pages_of

_PARKED = {
    "limit": "beyond max_pages",
    "language": "in another language",
    "elsewhere": "redirected out of the site",
    "other host": "documents on other hosts",
    "imported": "imported as seen",
    "forgotten": "forgotten",
}
_REFUSED = {None: "waiting", "blocked": "blocked", "deferred": "deferred", "failed": "failed"}


@dataclass(frozen=True, slots=True)
class Coverage:
    """Counts a site's pages, but not sitemaps, feeds, removed pages and those that its rules leave out."""

    fetched: int
    missing: dict[str, int]
    dead_ends: int  # pages whose links were cut short as a trap

    @property
    def known(self) -> int:
        return self.fetched + sum(self.missing.values())

    @property
    def share(self) -> float:
        return self.fetched / self.known if self.known else 0.0

    @property
    def limit_reached(self) -> bool:
        return _PARKED["limit"] in self.missing

    def as_json(self) -> dict[str, Any]:
        names = ("fetched", "known", "share", "missing", "dead_ends", "limit_reached")
        return {name: getattr(self, name) for name in names}

    def __str__(self) -> str:
        reasons = ", ".join(f"{count:,} {why}" for why, count in self.missing.items())
        return f"{self.fetched:,} of {self.known:,} pages" + (f" ({reasons})" if reasons else "")


class Gap(NamedTuple):
    url: str
    why: str
    reason: str | None  # of its last check
    linked_from: str | None


def coverage(connection: Connection, watch_id: int) -> Coverage:
    fetched, dead_ends, missing = 0, 0, Counter[str]()
    for row in tally(connection, watch_id):
        if row.parked == "scope" or row.result == "removed":
            continue
        dead_ends += row.pages if row.dead_end else 0
        if why := _why_not(row.parked, row.fetched, row.result, row.http):
            missing[why] += row.pages
        else:
            fetched += row.pages
    missing += Counter({_PARKED["limit"]: origins.count_left_out(connection, watch_id)})
    return Coverage(fetched, dict(missing.most_common()), dead_ends)


def gaps(connection: Connection, watch_id: int) -> Iterator[Gap]:
    """The known pages that are not fetched, and the sitemaps and feeds that cannot be."""
    urls = {page.id: page.url for page in pages_of(connection, watch_id)}
    for page, origin in origins.all_known(connection, watch_id):
        why = (
            origin.parked != "scope"
            and page.result != "removed"
            and _why_not(origin.parked, page.version is not None, page.result, page.http)
        )
        if why:
            yield Gap(page.url, why, page.reason, urls.get(origin.referrer or 0))


def _why_not(parked: str | None, fetched: bool, result: str | None, http: int | None) -> str | None:
    if parked:
        return _PARKED[parked]
    if result == "failed" and http in GONE:
        return "broken"
    return None if fetched and result not in ("failed", "blocked") else _REFUSED.get(result)
