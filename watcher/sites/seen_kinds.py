"""Where a site and a spider each keep the URLs that they have seen."""

import time
from collections.abc import Container, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from watcher.errors import UsageError
from watcher.model.pages import SOURCES, Link
from watcher.model.watch import Watch
from watcher.sites.paging import is_later_page
from watcher.sites.priority import priority
from watcher.sites.scope import Scope
from watcher.sites.seen import SeenSet
from watcher.sites.traps import LONGEST_URL
from watcher.store import origins, requests, sites
from watcher.store.origins import UNSEEN, Arrival, Origin, Parked
from watcher.store.pages import seed_of
from watcher.store.requests import KnownRequest, request_key
from watcher.urls import canonical, parse_address
from watcher.workspace import Workspace


def seen_set(workspace: Workspace, watch: Watch) -> SeenSet:
    if watch.kind not in ("site", "spider"):
        raise UsageError(
            f'{watch.label} has no seen set: only a spider or a watch with kind = "site" has one.'
        )
    return (_OfSite if watch.kind == "site" else _OfSpider)(workspace, watch)


class _OfSite(SeenSet):
    def _urls(self, connection: Connection, addresses: Sequence[str]) -> list[str]:
        site = self._site(connection)
        scope = Scope(self.watch, site.home, self._workspace.settings.limits, site.session_ids)
        return [scope.canonical(parse_address(address)) for address in addresses]

    def _known(self, connection: Connection, urls: Sequence[str]) -> Container[str]:
        return origins.known_at(connection, self.watch.id, urls)

    def _imported_urls(self, connection: Connection) -> list[str]:
        return [
            page.url
            for page, origin in origins.all_known(connection, self.watch.id)
            if origin.parked == "imported"
        ]

    def _forget(self, connection: Connection, urls: Sequence[str]) -> None:
        if canonical(self.watch.url) in urls:
            raise UsageError("A site's seed cannot be forgotten. `watcher remove --purge` erases the watch.")
        site, known = self._site(connection), origins.known_at(connection, self.watch.id, urls)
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
        sites.save_site(
            connection,
            replace(site, taken=taken, waiting=site.waiting - waiting, sources=site.sources - sources),
        )

    def _import(self, connection: Connection, urls: set[str]) -> int:
        site = self._site(connection)
        urls = urls - {canonical(site.seed), site.home}
        known = origins.known_at(connection, self.watch.id, urls)
        unseen = [page.id for page, origin in known.values() if origin.parked in UNSEEN]
        origins.park(connection, unseen, "imported")
        # A list's later pages are the way to its new entries.
        new = [url for url in urls - known.keys() if not is_later_page(url) and len(url) <= LONGEST_URL]
        self._add_rows(connection, sorted(new), "imported")
        return len(unseen) + len(new)

    def _add_rows(self, connection: Connection, urls: Sequence[str], why: Parked) -> None:
        now = time.time()
        origin = Origin(found_at=now, parked=why)
        arrivals = [Arrival(Link(url, url, "page", 1, priority("page", 1)), origin) for url in urls]
        origins.add_pages(connection, self.watch.id, arrivals, now)


class _OfSpider(SeenSet):
    def _urls(self, connection: Connection, addresses: Sequence[str]) -> list[str]:
        return [canonical(parse_address(address)) for address in addresses]

    def _known(self, connection: Connection, urls: Sequence[str]) -> Container[str]:
        return {known.url for known in requests.requests_at(connection, self.watch.id, urls)}

    def _imported_urls(self, connection: Connection) -> list[str]:
        return requests.imported_urls(connection, self.watch.id)

    def _forget(self, connection: Connection, urls: Sequence[str]) -> None:
        for known in self._rows(connection, urls):
            requests.save_request(connection, replace(known, parked="forgotten", checked_at=None))

    def _import(self, connection: Connection, urls: set[str]) -> int:
        rows = self._rows(connection, [url for url in urls if len(url) <= LONGEST_URL])
        unseen = [
            known for known in rows if known.parked == "forgotten" or not (known.parked or known.read_run)
        ]
        for known in unseen:
            requests.save_request(connection, replace(known, parked="imported"))
        return len(unseen)

    def _rows(self, connection: Connection, urls: Sequence[str]) -> list[KnownRequest]:
        """The stored requests for these URLs, and a plain GET for each that has none."""
        found = requests.requests_at(connection, self.watch.id, urls)
        missing = set(urls) - {known.url for known in found}
        return found + [KnownRequest(self.watch.id, request_key(url), url) for url in missing]
