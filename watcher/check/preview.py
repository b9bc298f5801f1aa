"""What watcher would keep of a page, and what it would leave out."""

from __future__ import annotations

from dataclasses import dataclass

from watcher.config.settings import Settings
from watcher.documents.advertised import advertised_feeds
from watcher.documents.html.read import left_out
from watcher.errors import PageError
from watcher.model.content import Block, Version
from watcher.model.items import Item
from watcher.model.pages import Fetch
from watcher.model.watch import Watch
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


def preview(watch: Watch, fetch: Fetch, settings: Settings) -> Preview:
    """Raises a PageError where a check would fail."""
    if fetch.snapshot is None:
        raise PageError(fetch.reason or "there was no page", fetch.code)
    version = read(fetch.snapshot, watch, settings.limits)
    if watch.kind != "price" and (error := error_page(version, None, watch)):
        raise error
    dropped = left_out(fetch.snapshot, watch, settings.limits) if version.format == "html" else []
    reasons = quiet_reasons(version, watch, model_path=settings.model)
    blocks = list(zip(version.blocks, reasons, strict=True))
    items = () if version.offers else own_items(version, watch, model_path=settings.model)
    return Preview(version, blocks, dropped, advertised_feeds(version), items)
