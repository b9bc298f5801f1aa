"""Reading a fetched page no further than is needed: the cheapest proof of no change comes first."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from operator import attrgetter

from xxhash import xxh3_128

from watcher.documents.html.digest import markup_digest
from watcher.documents.items import read_item
from watcher.documents.read import read_document
from watcher.documents.sniff import sniff
from watcher.errors import PageError
from watcher.model.content import Snapshot, Version
from watcher.model.pages import Page
from watcher.model.watch import Limits, Watch

# Raise it whenever the same bytes may read differently: baselines are then read again, not compared.
READER_VERSION = 2
_reading_options = attrgetter(
    *("select", "exclude", "ignore", "encoding", "key", "render", "wait_for", "headers"),
    *("decimal", "currency", "source", "licence", "preset", "feed", "postcodes", "fuels"),
)
_as_json = json.JSONEncoder(sort_keys=True, default=dict).encode


@dataclass(frozen=True, slots=True)
class Reading:
    """What was read of a reply. With neither a version nor an error, the page is proved unchanged."""

    body_digest: str | None
    markup_digest: str | None = None
    version: Version | None = None
    error: PageError | None = None


def read(snapshot: Snapshot, watch: Watch, limits: Limits) -> Version:
    """Read a snapshot under a watch's rules. Raises PageError when it holds no usable page."""
    if watch.kind == "spider":
        return read_item(snapshot)
    if watch.kind != "price" and not watch.preset and watch.feed is None:
        return read_document(snapshot, watch, limits)
    from watcher.prices.read import read_offers

    return read_offers(snapshot, watch, limits)


def readable(snapshot: Snapshot | None, watch: Watch, limits: Limits) -> Version | None:
    """A stored version under today's rules; None if it is gone, or those rules cannot read it."""
    try:
        return read(snapshot, watch, limits) if snapshot else None
    except PageError:
        return None


def reading_key(watch: Watch) -> str:
    """A digest of the rules and the reader. A page's digests compare only under the same one."""
    text = _as_json([READER_VERSION, watch.kind == "price", _reading_options(watch)])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def is_current(watch: Watch, page: Page) -> bool:
    """Whether the page's validators and digests were taken under today's rules."""
    return page.version is not None and page.reading == reading_key(watch)


def sees_whole_page(watch: Watch) -> bool:
    return not (watch.select or watch.exclude or watch.ignore or watch.kind == "price")


def same_bytes(watch: Watch, page: Page, snapshot: Snapshot) -> Reading | None:
    if page.body_digest and is_current(watch, page) and body_digest(snapshot) == page.body_digest:
        return Reading(page.body_digest, page.markup_digest)
    return None


def same_markup(watch: Watch, page: Page, snapshot: Snapshot, limits: Limits) -> Reading | None:
    markup = page.markup_digest and is_current(watch, page) and _markup_digest(watch, snapshot, limits)
    return (
        Reading(body_digest(snapshot), page.markup_digest)
        if markup and markup == page.markup_digest
        else None
    )


def read_snapshot(watch: Watch, page: Page, snapshot: Snapshot, limits: Limits) -> Reading:
    digest, markup = body_digest(snapshot), _markup_digest(watch, snapshot, limits)
    if markup and markup == page.markup_digest and is_current(watch, page):
        return Reading(digest, markup)
    try:
        return Reading(digest, markup, read(snapshot, watch, limits))
    except PageError as error:
        return Reading(digest, error=error)


def _markup_digest(watch: Watch, snapshot: Snapshot, limits: Limits) -> str | None:
    """None where the watch may look at what the digest leaves out: scripts, meta tags and hidden fields."""
    looks_deeper = watch.select or watch.exclude or watch.form or watch.kind == "price"
    reads_otherwise = watch.encoding or watch.preset or watch.feed is not None
    too_large = len(snapshot.body) > min(limits.html_bytes, limits.body_bytes)
    if looks_deeper or reads_otherwise or too_large or sniff(snapshot.body, snapshot.content_type) != "html":
        return None
    return markup_digest(snapshot)


def body_digest(snapshot: Snapshot) -> str:
    # The header and the address decide how the same bytes read, and where their links lead.
    digest = xxh3_128(f"{snapshot.url}\n{snapshot.content_type}\n".encode())
    digest.update(snapshot.body)
    return digest.hexdigest()
