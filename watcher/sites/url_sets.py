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
class UrlSet:
    """Listed URLs and a Bloom filter, which cannot be listed. It holds a URL if either part does."""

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


def read_url_set(path: Path) -> UrlSet:
    """A file that pybloom-live wrote, or a list of URLs in any form that a watch list may have."""
    data = read_bytes(path, "file")
    if (bloom := exchange.read_filter(data)) is not None:
        return UrlSet(bloom=bloom)
    try:
        found = parse_list(data, str(path))
    except UsageError as error:
        raise UsageError(f"{error}. Nor is it a whole pybloom-live filter.") from None
    return UrlSet(frozenset(canonical(options["url"]) for options in found.watches), None, found.problems)


def union(url_sets: Sequence[UrlSet]) -> UrlSet:
    filters = [url_set.bloom for url_set in url_sets if url_set.bloom is not None]
    urls = frozenset(url for url_set in url_sets for url in url_set.urls)
    return UrlSet(urls, exchange.union(filters) if filters else None)


def intersection(url_sets: Sequence[UrlSet]) -> UrlSet:
    """What all of them hold. Listed URLs are looked up in the others, so that none is lost."""
    urls = frozenset(url for url in union(url_sets).urls if all(url in url_set for url_set in url_sets))
    filters = [url_set.bloom for url_set in url_sets if url_set.bloom is not None]
    return UrlSet(urls, exchange.intersection(filters) if len(filters) == len(url_sets) else None)
