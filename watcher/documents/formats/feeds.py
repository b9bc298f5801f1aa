"""RSS and Atom: one block for each entry, and none for the dates that move with every build."""

from __future__ import annotations

import io
import re
from html import unescape
from typing import Any

from lxml import etree

from watcher.documents.formats.records import number_repeats, shorten
from watcher.documents.formats.sizes import check_count
from watcher.documents.formats.xmls import exclude, parse_xml
from watcher.documents.text import normalise
from watcher.errors import PageError
from watcher.model.content import Block
from watcher.model.watch import Limits, Watch
from watcher.urls import resolve

_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>|<(?:rss|feed)\b[^<>]*/>")
_DOCTYPE = re.compile(r"<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>", re.DOTALL)
_HIDDEN = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|code|sub|sup|abbr|mark)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def read_feed(text: str, url: str, watch: Watch, limits: Limits) -> tuple[str | None, list[Block]]:
    """The feed's title, and its entries in the order of their ids."""
    if not _END.search(text):
        raise PageError("the feed is truncated: its closing tag is missing")
    check_count(text.count("<"), "tags", limits)
    if watch.exclude:
        root = parse_xml(text, limits)
        exclude(root, watch.exclude)
        text = etree.tostring(root, encoding="unicode")
    feed = _parse(_DOCTYPE.sub("", text.lstrip(), count=1))
    entries = sorted((_entry(entry, url) for entry in feed.entries), key=lambda e: (e.row or "", e.text))
    for entry, row in zip(entries, list(number_repeats(e.row or "" for e in entries)), strict=True):
        entry.row = row
    return _words(feed.feed.get("title_detail")) or None, [entry for entry in entries if entry.text]


def _parse(text: str) -> Any:
    import feedparser

    try:
        # Given as a stream: feedparser would take a string for a file or an address to open.
        feed = feedparser.parse(
            io.BytesIO(text.encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # its lenient parser raises whatever a broken feed leads it into
        raise PageError(f"the feed is malformed ({type(error).__name__})") from None
    if feed.bozo and not feed.entries:
        raise PageError(f"the feed is malformed: {feed.bozo_exception}")
    return feed


def _entry(entry: Any, url: str) -> Block:
    title = _words(entry.get("title_detail"))
    parts = [title]
    for detail in (*entry.get("content", ()), entry.get("summary_detail")):
        words = _words(detail)
        if not any(words.rstrip(".…[] ") in part for part in parts[1:]) and words != title:
            parts.append(words)
    *first, last = [part for part in parts if part] or [""]
    text = " ".join([*(part if part[-1] in ".!?。！？…" else f"{part}." for part in first), last])
    link = _address(url, entry.get("link"))
    files = [address for file in entry.get("enclosures", ()) if (address := _address(url, file.get("href")))]
    return Block(
        text or link or "",
        "field",
        row=shorten(normalise(entry.get("id") or link or title or text)),
        link=link,
        documents=tuple(("enclosure", address.partition("?")[0]) for address in files),
    )


def _words(detail: Any) -> str:
    text = detail.get("value", "") if detail else ""
    if text and "html" in detail.get("type", ""):
        text = unescape(_TAG.sub(" ", _INLINE_TAG.sub("", _HIDDEN.sub(" ", text))))
    return normalise(text)


def _address(base: str, href: str | None) -> str | None:
    return resolve(base, href) if href and href.strip() else None
