"""What watcher would keep of a page, and what it would leave out."""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass

from watcher.check.reader_process import ReaderProcess
from watcher.config.settings import Settings
from watcher.documents.advertised import advertised_feeds
from watcher.documents.formats.office import office_kind
from watcher.documents.frames import frames_of
from watcher.documents.html.read import left_out
from watcher.documents.sniff import sniff
from watcher.errors import PageError
from watcher.model.content import Block, Snapshot, Version
from watcher.model.items import Item
from watcher.model.pages import Fetch
from watcher.model.watch import Limits, Watch
from watcher.noise.error_pages.detect import error_page
from watcher.noise.quiet import own_items, quiet_reasons
from watcher.reading import read


@dataclass(frozen=True, slots=True)
class Preview:
    version: Version
    blocks: list[tuple[Block, str | None]]  # each with the reason why an edit there would not alert
    left_out: list[tuple[str, str]]  # text that the rules drop, and the rule
    feeds: list[tuple[str, str]]  # title and address of those that the page advertises
    items: tuple[Item, ...] = ()
    frames: tuple[str, ...] = ()  # the addresses of other pages that it shows, which are not watched with it


def preview(watch: Watch, fetch: Fetch, settings: Settings) -> Preview:
    """Raises a PageError where a check would fail."""
    if fetch.snapshot is None:
        raise PageError(fetch.reason or "there was no page", fetch.code)
    version = _read_within_limits(fetch.snapshot, watch, settings.limits)
    if watch.kind != "price" and (error := error_page(version, None, watch)):
        raise error
    dropped = left_out(fetch.snapshot, watch, settings.limits) if version.format == "html" else []
    reasons = quiet_reasons(version, watch, model_path=settings.model)
    blocks = list(zip(version.blocks, reasons, strict=True))
    items = () if version.offers else own_items(version, watch, model_path=settings.model)
    return Preview(version, blocks, dropped, advertised_feeds(version), items, frames_of(version))


def _read_within_limits(snapshot: Snapshot, watch: Watch, limits: Limits) -> Version:
    if sniff(snapshot.body, snapshot.content_type) != "pdf" and not office_kind(snapshot.body, limits):
        return read(snapshot, watch, limits)
    with closing(ReaderProcess()) as process:
        version: Version = process.call(limits, "version", snapshot, watch, limits)
    return version
