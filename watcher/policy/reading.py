"""Reading a fetched page no further than is needed: the cheapest proof of no change comes first."""

from __future__ import annotations

from dataclasses import dataclass

from xxhash import xxh3_128

from watcher.documents.read import read, reading_key
from watcher.errors import PageError
from watcher.model.content import Snapshot, Version
from watcher.model.pages import Page
from watcher.model.watch import Limits, Watch


@dataclass(frozen=True, slots=True)
class Reading:
    """With neither a version nor an error, the page is proved to be unchanged."""

    body_digest: str | None
    gist: str | None = None
    version: Version | None = None
    error: str | None = None


def is_current(watch: Watch, page: Page) -> bool:
    """Whether the page's validators and digests were taken under today's rules."""
    return page.version is not None and page.reading == reading_key(watch)


def sees_whole_page(watch: Watch) -> bool:
    return not (watch.select or watch.exclude or watch.ignore or watch.kind == "price")


def same_bytes(watch: Watch, page: Page, snapshot: Snapshot) -> Reading | None:
    if page.body_digest and is_current(watch, page) and body_digest(snapshot) == page.body_digest:
        return Reading(page.body_digest, page.gist)
    return None


def read_snapshot(watch: Watch, page: Page, snapshot: Snapshot, limits: Limits) -> Reading:
    digest = body_digest(snapshot)
    try:
        return Reading(digest, None, read(snapshot, watch, limits))
    except PageError as error:
        return Reading(digest, error=str(error))


def body_digest(snapshot: Snapshot) -> str:
    # The header and the address decide how the same bytes read, and where their links lead.
    digest = xxh3_128(f"{snapshot.url}\n{snapshot.content_type}\n".encode())
    digest.update(snapshot.body)
    return digest.hexdigest()
