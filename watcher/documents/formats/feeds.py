"""RSS, Atom and JSON Feed: one block for each entry, and none for the dates that move with every build."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable
from html import unescape
from typing import Any

from lxml import etree

from watcher.documents.formats.jsons import parse_json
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
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.DOTALL)
_HIDDEN = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|code|sub|sup|abbr|mark)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def read_feed(text: str, url: str, watch: Watch, limits: Limits) -> tuple[str | None, list[Block]]:
    """The feed's title, and its entries in the order of their ids."""
    if not _END.search(text):
        raise PageError("the feed is truncated: its closing tag is missing")
    check_count(text.count("<"), "tags", limits)
    text = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text)  # or `&lang=en` reads as an entity
    if watch.exclude:
        root = parse_xml(text, limits)
        exclude(root, watch.exclude)
        text = etree.tostring(root, encoding="unicode")
    feed = _parse(_DOCTYPE.sub("", text.lstrip(), count=1))
    return _words(feed.feed.get("title_detail")) or None, _in_order(_xml_entry(e, url) for e in feed.entries)


def read_json_feed(text: str, url: str, limits: Limits) -> tuple[str | None, list[Block]]:
    feed = parse_json(text, limits)
    try:
        return normalise(feed.get("title") or "") or None, _in_order(
            _json_entry(e, url) for e in feed["items"]
        )
    except (AttributeError, KeyError, TypeError):
        raise PageError("the feed is malformed: its items are not those of a JSON Feed") from None


def _in_order(found: Iterable[Block]) -> list[Block]:
    entries = sorted(found, key=lambda entry: (entry.row or "", entry.text))
    for entry, row in zip(entries, list(number_repeats(e.row or "" for e in entries)), strict=True):
        entry.row = row
    return [entry for entry in entries if entry.text]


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


def _xml_entry(entry: Any, url: str) -> Block:
    texts = map(_words, (entry.get("title_detail"), *entry.get("content", ()), entry.get("summary_detail")))
    files = [file.get("href") for file in entry.get("enclosures", ())]
    # feedparser takes any guid for the link of an entry that has none.
    is_made_up = entry.get("guidislink") and "/" not in entry.get("link", "")
    return _entry(url, entry.get("id"), None if is_made_up else entry.get("link"), list(texts), files)


def _json_entry(entry: Any, url: str) -> Block:
    content = entry.get("content_text") or _without_tags(entry.get("content_html") or "")
    texts = [normalise(text or "") for text in (entry.get("title"), content, entry.get("summary"))]
    files = [file.get("url") for file in entry.get("attachments") or ()]
    return _entry(
        url, str(entry.get("id") or ""), entry.get("url") or entry.get("external_url"), texts, files
    )


def _entry(url: str, id: str | None, href: str | None, texts: list[str], hrefs: list[str | None]) -> Block:
    """`texts` begin with the title. One that another repeats is left out."""
    parts = [title := texts[0]]
    for words in texts[1:]:
        if not any(words.rstrip(".…[] ") in part for part in parts[1:]) and words != title:
            parts.append(words)
    *first, last = [part for part in parts if part] or [""]
    text = " ".join([*(part if part[-1] in ".!?。！？…" else f"{part}." for part in first), last])
    files = [address for each in hrefs if (address := _address(url, each))]
    link = _address(url, href) or next(iter(files), None)
    return Block(
        text or link or "",
        "field",
        (title,) if title else (),
        shorten(normalise(id or link or title or text)),
        link=link,
        documents=tuple(
            ("enclosure", "https://" + address.partition("?")[0].partition("//")[2]) for address in files
        ),
    )


def _words(detail: Any) -> str:
    text = detail.get("value", "") if detail else ""
    return normalise(_without_tags(text) if text and "html" in detail.get("type", "") else text)


def _without_tags(html: str) -> str:
    return unescape(_TAG.sub(" ", _INLINE_TAG.sub("", _HIDDEN.sub(" ", html))))


def _address(base: str, href: str | None) -> str | None:
    return resolve(base, href) if href and href.strip() else None
