"""The feeds that a page points to: one download that may replace many pages."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from watcher.documents.html import structured as markup
from watcher.documents.html.addresses import base_of
from watcher.documents.text import normalise
from watcher.model.content import Version
from watcher.urls import join

_KINDS = {
    "application/rss+xml": "RSS feed",
    "application/atom+xml": "Atom feed",
    "application/feed+json": "JSON feed",
    "application/json": "JSON data",
    "application/xml": "XML data",
    "text/xml": "XML data",
    "text/csv": "CSV data",
}
_NO_FEED = re.compile(r"/wp-json/|oembed|/comments/feed")  # the page over again, or what visitors say


def advertised_feeds(version: Version) -> list[tuple[str, str]]:
    """The title and address of each alternate feed, and of each download of a schema.org Dataset."""
    if version.tree is None:
        return []
    base = base_of(version.tree, version.url)
    feeds: dict[str, str] = {}
    for title, href in (*_alternates(version.tree), *_downloads(version.tree)):
        if href.strip() and (address := join(base, href)):
            feeds.setdefault(address, normalise(title)[:200])
    return [(title, address) for address, title in feeds.items()]


def _alternates(root: Element) -> Iterator[tuple[str, str]]:
    for link in root.iter("link", "a"):
        kind = _KINDS.get(link.get("type", "").partition(";")[0].strip().lower())
        href = link.get("href", "")
        if kind and "alternate" in link.get("rel", "").lower().split() and not _NO_FEED.search(href):
            yield link.get("title") or kind, href


def _downloads(root: Element) -> Iterator[tuple[str, str]]:
    for node, _ in markup.walk(markup.nodes(root)):
        if markup.types(node) & {"dataset", "datafeed"}:
            for download in markup.values(node, "distribution"):
                if isinstance(download, dict) and (
                    href := markup.text(download, "contenturl", "downloadurl")
                ):
                    name = markup.text(download, "name") or markup.text(node, "name") or "Data set"
                    kind = markup.text(download, "encodingformat")
                    yield f"{name} ({kind})" if kind else name, href
