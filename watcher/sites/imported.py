"""Filters that were made elsewhere: what they hold is neither fetched nor announced."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass

from sqlalchemy import Connection

from watcher.frontier.seen.exchange import read_filter
from watcher.store import sites

_MOST_KEPT = 8


@dataclass(frozen=True, slots=True)
class _AnyOf:
    filters: list[Container[str]]

    def __contains__(self, url: object) -> bool:
        return any(url in each for each in self.filters)


class Imported:
    def __init__(self) -> None:
        self._opened: dict[str, Container[str]] = {}

    def of(self, connection: Connection, watch_id: int) -> Container[str]:
        digests = sites.imported_digests(connection, watch_id)
        if len(self._opened) > max(_MOST_KEPT, len(digests)):
            self._opened.clear()
        for digest in digests:
            if digest not in self._opened:
                self._opened[digest] = (
                    read_filter(sites.get_imported(connection, watch_id, digest) or b"") or ()
                )
        return _AnyOf([self._opened[digest] for digest in digests])
