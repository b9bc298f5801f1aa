"""Looking into the seen set of a site or a spider, and changing it by way of the database."""

from __future__ import annotations

import io
from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, Self

from sqlalchemy import Connection

from watcher.frontier.seen.bloom import error_rate
from watcher.frontier.seen.exchange import read_filter
from watcher.model.watch import Watch
from watcher.sites.filters import NO_SITE, Filters, new_stamp, seen_urls
from watcher.sites.url_sets import UrlSet, filter_bytes, union
from watcher.store import sites
from watcher.store.sites import Site
from watcher.urls import canonical_url
from watcher.workspace import Workspace


class SeenSet(ABC):
    def __init__(self, workspace: Workspace, watch: Watch) -> None:
        self.watch, self._workspace, self._filters = watch, workspace, Filters(workspace)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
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
        """Whether each address is seen, by its canonical URL."""
        imported = self._imported()
        with self._workspace.database.read() as connection:
            urls = self._urls(connection, addresses)
            known = self._known(connection, urls)
        with self._filters.explained():
            unseen = set(self._filters.current(self.watch).unseen(urls))
        return {url: url not in unseen or (url in imported and url not in known) for url in urls}

    def forget(self, addresses: Sequence[str]) -> dict[str, bool]:
        """Have the next link to each of these followed anew. Says which were seen. Their history stays."""
        seen = self.has(addresses)
        with self._changing() as connection:
            self._forget(connection, [url for url in seen if seen[url]])
        return seen

    def forget_imported(self) -> None:
        with self._changing() as connection:
            sites.drop_imported(connection, self.watch.id)
            self._forget(connection, self._imported_urls(connection))

    def rebuild(self) -> None:
        self._filters.current(self.watch, rebuild=True)

    def contents(self) -> UrlSet:
        with self._workspace.database.read() as connection:
            return UrlSet(frozenset(seen_urls(connection, self.watch)), self._imported().bloom)

    def export(self, *, listed: bool) -> bytes:
        """A URL a line if `listed`, else a filter in pybloom-live's format."""
        if listed != (self.watch.seen == "set") or self._imported().bloom is not None:
            return self.contents().as_bytes(listed=listed)
        file = io.BytesIO()
        with self._filters.explained():
            self._filters.current(self.watch).export(file)
        return file.getvalue()

    def import_urls(self, url_set: UrlSet) -> int:
        """Mark URLs as seen, so that they are neither fetched nor announced. Returns how many were added."""
        with self._changing() as connection:
            if url_set.bloom is not None:
                sites.add_imported(connection, self.watch.id, filter_bytes(url_set.bloom))
            urls = set(self._urls(connection, sorted(url_set.urls)))
            return self._import(connection, urls) + len(url_set.bloom or ())

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        """A transaction that gives the set a new stamp, so that every copy of it is rebuilt."""
        with self._workspace.database.write(only=f"watch {self.watch.id}") as connection:
            sites.save_site(connection, replace(self._site(connection), stamp=new_stamp()))
            yield connection
        self._filters.current(self.watch)

    def _imported(self) -> UrlSet:
        with self._workspace.database.read() as connection:
            digests = sites.imported_digests(connection, self.watch.id)
            files = [sites.get_imported(connection, self.watch.id, digest) or b"" for digest in digests]
        return union([UrlSet(bloom=read_filter(data)) for data in files])

    def _site(self, connection: Connection) -> Site:
        """The site's row; before the first crawl, one whose scope the seed's first check will set."""
        stored = sites.get_site(connection, self.watch.id, lock=True)
        return stored or Site(self.watch.id, self.watch.url, canonical_url(self.watch.url), "", NO_SITE)

    @abstractmethod
    def _urls(self, connection: Connection, addresses: Sequence[str]) -> list[str]:
        """The addresses in their canonical form."""

    @abstractmethod
    def _known(self, connection: Connection, urls: Sequence[str]) -> Container[str]:
        """Those that have a row, which outranks an imported filter."""

    @abstractmethod
    def _imported_urls(self, connection: Connection) -> list[str]: ...

    @abstractmethod
    def _forget(self, connection: Connection, urls: Sequence[str]) -> None: ...

    @abstractmethod
    def _import(self, connection: Connection, urls: set[str]) -> int: ...
