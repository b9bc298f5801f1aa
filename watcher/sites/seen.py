"""Looking into a site's seen set, and changing it. Changes go to the database, and the set follows."""

from __future__ import annotations

import io
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import Connection

from watcher.errors import UsageError
from watcher.frontier.seen.bloom import error_rate
from watcher.frontier.seen.exchange import read_filter
from watcher.model.pages import SOURCES, Link
from watcher.model.watch import Watch
from watcher.sites.filters import NO_SITE, Filters, new_stamp, seen_urls
from watcher.sites.holdings import Holding, filter_bytes, union
from watcher.sites.paging import is_later_page
from watcher.sites.priority import priority
from watcher.sites.scope import Scope
from watcher.sites.traps import LONGEST_URL
from watcher.store import origins, sites
from watcher.store.origins import UNSEEN, Arrival, Origin, Parked
from watcher.store.pages import seed_of
from watcher.store.sites import Site
from watcher.urls import canonical, parse_address
from watcher.workspace import Workspace


class SeenSet:
    def __init__(self, workspace: Workspace, watch: Watch) -> None:
        if watch.kind != "site":
            raise UsageError(f'{watch.label} has no seen set: only a watch with kind = "site" has one.')
        self.watch, self._workspace, self._filters = watch, workspace, Filters(workspace)

    def close(self) -> None:
        self._filters.close()

    def stats(self) -> dict[str, Any]:
        with self._filters.explained():
            stats = self._filters.current(self.watch).stats()
        imported = self._imported().bloom
        with self._workspace.database.read() as connection:
            fingerprints = len(set(sites.seen_fingerprints(connection, self.watch.id)))
        return {
            "id": self.watch.id,
            "watch": self.watch.label,
            **asdict(stats),
            "error_rate": stats.error_rate + (error_rate(imported) if imported else 0.0),
            "imported": len(imported or ()),
            "fingerprints": fingerprints,
        }

    def has(self, addresses: Sequence[str]) -> dict[str, bool]:
        """By canonical URL."""
        imported = self._imported()
        with self._workspace.database.read() as connection:
            urls = self._urls(connection, addresses)
            known = origins.known_at(connection, self.watch.id, urls)
        with self._filters.explained():
            unseen = set(self._filters.current(self.watch).unseen(urls))
        return {url: url not in unseen or (url in imported and url not in known) for url in urls}

    def forget(self, addresses: Sequence[str]) -> dict[str, bool]:
        """Have the next link to each of these followed anew. Says which were seen. Their history stays."""
        seen = self.has(addresses)
        if canonical(self.watch.url) in seen:
            raise UsageError("A site's seed cannot be forgotten. `watcher remove --purge` erases the watch.")
        urls = [url for url in seen if seen[url]]
        with self._workspace.database.write(only=f"watch {self.watch.id}") as connection:
            site = self._site(connection)
            known = origins.known_at(connection, self.watch.id, urls)
            counted = [
                page for page, origin in known.values() if origin.parked in (None, "language", "elsewhere")
            ]
            sources = sum(page.role in SOURCES for page in counted)
            waiting = sum(origin.parked == "limit" for _, origin in known.values())
            origins.park(connection, [page.id for page, _ in known.values()], "forgotten")
            self._add_rows(connection, [url for url in urls if url not in known], "forgotten")
            # A 304 carries no links, so the pages that led to them are read in full.
            referrers = {origin.referrer for _, origin in known.values() if origin.referrer}
            origins.read_again(connection, {*referrers, seed_of(connection, self.watch.id).id}, time.time())
            taken = site.taken - (len(counted) - sources)
            site = replace(site, taken=taken, waiting=site.waiting - waiting, sources=site.sources - sources)
            sites.save_site(connection, replace(site, stamp=new_stamp()))
        self._filters.current(self.watch)
        return seen

    def forget_imported(self) -> None:
        with self._workspace.database.read() as connection:
            known = origins.all_known(connection, self.watch.id)
            urls = [page.url for page, origin in known if origin.parked == "imported"]
        with self._workspace.database.write(only=f"watch {self.watch.id}") as connection:
            sites.drop_imported(connection, self.watch.id)
        self.forget(urls)

    def rebuild(self) -> None:
        self._filters.current(self.watch, rebuild=True)

    def holding(self) -> Holding:
        with self._workspace.database.read() as connection:
            return Holding(frozenset(seen_urls(connection, self.watch)), self._imported().bloom)

    def export(self, *, listed: bool) -> bytes:
        """A URL a line if `listed`, else a filter in pybloom-live's format."""
        if listed != (self.watch.seen == "set") or self._imported().bloom is not None:
            return self.holding().as_bytes(listed=listed)
        file = io.BytesIO()
        with self._filters.explained():
            self._filters.current(self.watch).export(file)
        return file.getvalue()

    def take_in(self, holding: Holding) -> int:
        """Mark URLs as seen, so that they are neither fetched nor announced. Returns how many were added."""
        with self._workspace.database.write(only=f"watch {self.watch.id}") as connection:
            site = self._site(connection)
            urls = set(self._urls(connection, sorted(holding.urls))) - {canonical(site.seed), site.home}
            known = origins.known_at(connection, self.watch.id, urls)
            unseen = [page.id for page, origin in known.values() if origin.parked in UNSEEN]
            origins.park(connection, unseen, "imported")
            # A list's later pages are the way to its new entries.
            new = [url for url in urls - known.keys() if not is_later_page(url) and len(url) <= LONGEST_URL]
            self._add_rows(connection, sorted(new), "imported")
            if holding.bloom is not None:
                sites.add_imported(connection, self.watch.id, filter_bytes(holding.bloom))
            sites.save_site(connection, replace(site, stamp=new_stamp()))
        self._filters.current(self.watch)
        return len(unseen) + len(new) + len(holding.bloom or ())

    def _imported(self) -> Holding:
        with self._workspace.database.read() as connection:
            digests = sites.imported_digests(connection, self.watch.id)
            files = [sites.get_imported(connection, self.watch.id, digest) or b"" for digest in digests]
        return union([Holding(bloom=read_filter(data)) for data in files])

    def _site(self, connection: Connection) -> Site:
        """Before the first crawl, one whose scope the seed's first check will set."""
        stored = sites.get_site(connection, self.watch.id, lock=True)
        return stored or Site(self.watch.id, self.watch.url, canonical(self.watch.url), "", NO_SITE)

    def _urls(self, connection: Connection, addresses: Sequence[str]) -> list[str]:
        site = self._site(connection)
        scope = Scope(self.watch, site.home, self._workspace.settings.limits, site.session_ids)
        return [scope.canonical(parse_address(address)) for address in addresses]

    def _add_rows(self, connection: Connection, urls: Sequence[str], why: Parked) -> None:
        now = time.time()
        origin = Origin(found_at=now, parked=why)
        arrivals = [Arrival(Link(url, url, "page", 1, priority("page", 1)), origin) for url in urls]
        origins.add_pages(connection, self.watch.id, arrivals, now)
