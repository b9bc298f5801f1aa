"""Collections of seen URLs on their way in or out: read from files, joined, and written."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pybloom_live import ScalableBloomFilter

from watcher.config.lists import parse_list
from watcher.config.textfile import read_bytes
from watcher.errors import UsageError
from watcher.frontier.seen import exchange
from watcher.frontier.seen.bloom import new_filter
from watcher.urls import canonical


@dataclass(frozen=True, slots=True)
class Holding:
    """It holds a URL if either part does. A filter can be asked, but not listed."""

    urls: frozenset[str] = frozenset()
    bloom: ScalableBloomFilter | None = None
    problems: list[str] = field(default_factory=list)  # lines of its file that were passed over

    def __contains__(self, url: str) -> bool:
        return url in self.urls or (self.bloom is not None and url in self.bloom)

    def __len__(self) -> int:
        return len(self.urls) + len(self.bloom or ())

    def as_filter(self) -> ScalableBloomFilter:
        if self.bloom is None:
            return new_filter(sorted(self.urls))
        return exchange.union([new_filter(sorted(self.urls)), self.bloom]) if self.urls else self.bloom

    def as_bytes(self, *, listed: bool) -> bytes:
        if not listed:
            return filter_bytes(self.as_filter())
        if self.bloom is not None:
            raise UsageError("A Bloom filter cannot be listed. Write it to a file that does not end in .txt.")
        return "".join(f"{url}\n" for url in sorted(self.urls)).encode()


def filter_bytes(bloom: ScalableBloomFilter) -> bytes:
    file = io.BytesIO()
    bloom.tofile(file)
    return file.getvalue()


def read_holding(path: Path) -> Holding:
    """A file that pybloom-live wrote, or a list of URLs in any form that a watch list may have."""
    data = read_bytes(path, "file")
    if (bloom := exchange.read_filter(data)) is not None:
        return Holding(bloom=bloom)
    try:
        found = parse_list(data, str(path))
    except UsageError as error:
        raise UsageError(f"{error}. Nor is it a whole pybloom-live filter.") from None
    return Holding(frozenset(canonical(options["url"]) for options in found.watches), None, found.problems)


def union(holdings: Sequence[Holding]) -> Holding:
    filters = [holding.bloom for holding in holdings if holding.bloom is not None]
    urls = frozenset(url for holding in holdings for url in holding.urls)
    return Holding(urls, exchange.union(filters) if filters else None)


def intersection(holdings: Sequence[Holding]) -> Holding:
    """URLs that can be listed are asked of all the others, which loses none."""
    urls = frozenset(url for url in union(holdings).urls if all(url in holding for holding in holdings))
    filters = [holding.bloom for holding in holdings if holding.bloom is not None]
    return Holding(urls, exchange.intersection(filters) if len(filters) == len(holdings) else None)
