"""Reading a fetched page no further than is needed: the cheapest proof of no change comes first."""

from __future__ import annotations

from dataclasses import dataclass

from xxhash import xxh3_128

from watcher.documents.html.gist import gist
from watcher.documents.read import read, reading_key
from watcher.documents.sniff import sniff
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
    digest, its_gist = body_digest(snapshot), _gist(watch, snapshot, limits)
    if its_gist and its_gist == page.gist and is_current(watch, page):
        return Reading(digest, its_gist)
    try:
        return Reading(digest, its_gist, read(snapshot, watch, limits))
    except PageError as error:
        return Reading(digest, error=str(error))


def _gist(watch: Watch, snapshot: Snapshot, limits: Limits) -> str | None:
    """None where the watch may look at what a gist leaves out: scripts, meta tags and hidden fields."""
    looks_deeper = watch.select or watch.exclude or watch.form or watch.kind == "price"
    reads_otherwise = watch.encoding or watch.preset or watch.feed is not None
    too_large = len(snapshot.body) > min(limits.html_bytes, limits.body_bytes)
    if looks_deeper or reads_otherwise or too_large or sniff(snapshot.body, snapshot.content_type) != "html":
        return None
    return gist(snapshot)


def body_digest(snapshot: Snapshot) -> str:
    # The header and the address decide how the same bytes read, and where their links lead.
    digest = xxh3_128(f"{snapshot.url}\n{snapshot.content_type}\n".encode())
    digest.update(snapshot.body)
    return digest.hexdigest()
