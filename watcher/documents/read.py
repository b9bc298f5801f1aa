"""From a snapshot to a version, whatever its format. Each format's library is imported when it is needed."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from watcher.documents.decode import decode
from watcher.documents.formats.archives import gunzip, unzip_single
from watcher.documents.formats.feeds import read_feed, read_json_feed
from watcher.documents.formats.jsons import NotJsonError, json_blocks
from watcher.documents.formats.plain import binary_blocks, text_blocks
from watcher.documents.formats.sizes import check_size
from watcher.documents.formats.tables import table_blocks
from watcher.documents.formats.xmls import read_xml
from watcher.documents.html.read import read_html
from watcher.documents.sniff import CONTAINERS, Sniffed, claimed, sniff
from watcher.documents.text import make_version, normalise
from watcher.errors import PageError
from watcher.model.content import Block, Format, Snapshot, Version
from watcher.model.watch import Limits, Watch

_OPENS = re.compile(rb"<(?:html|body)\b", re.IGNORECASE)
_CLOSES = re.compile(rb"</(?:html|body)\b", re.IGNORECASE)
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:(?:\\?/){2}jsonfeed\.org')
_TAIL_BYTES = 20_000  # caches and trackers write after the end


def read_document(snapshot: Snapshot, watch: Watch, limits: Limits) -> Version:
    """Read a snapshot's text under a watch's rules. Raises PageError when it holds no usable page."""
    check_body(snapshot.body, limits)
    if snapshot.body.startswith(CONTAINERS):
        from watcher.documents.formats.office import office_blocks, office_kind

        if kind := office_kind(snapshot.body, limits):
            blocks = office_blocks(kind, snapshot, watch, limits)
            return make_version(snapshot.url, "office", blocks, watch, limits)
    version = _read_as(*_unwrapped(snapshot, limits), watch, limits)
    is_data = version.format in ("json", "feed", "csv")  # XML has its own way, which knows its lists
    return replace(version, without=partial(_without, snapshot, watch, limits)) if is_data else version


def _without(snapshot: Snapshot, watch: Watch, limits: Limits, selectors: Sequence[str]) -> Version:
    return read_document(snapshot, replace(watch, exclude=(*watch.exclude, *selectors)), limits)


def check_body(body: bytes, limits: Limits) -> None:
    if not body or body.isspace():
        raise PageError("the body is empty", "empty")
    check_size(len(body), "the body", limits)


def _unwrapped(snapshot: Snapshot, limits: Limits) -> tuple[Snapshot, Sniffed]:
    """A gzip file, or a zip of one file, is read as the file inside."""
    format = sniff(snapshot.body, snapshot.content_type)
    if format not in ("gzip", "zip"):
        return snapshot, format
    inner = gunzip(snapshot.body, limits) if format == "gzip" else unzip_single(snapshot.body, limits)
    if inner is None:
        return snapshot, "binary"
    check_body(inner, limits)
    return replace(snapshot, body=inner), sniff(inner, snapshot.content_type)


def _read_as(snapshot: Snapshot, format: Sniffed, watch: Watch, limits: Limits) -> Version:
    if format == "html":
        version = read_html(snapshot, watch, limits)
        unclosed = _OPENS.search(snapshot.body) and not _CLOSES.search(snapshot.body[-_TAIL_BYTES:])
        return replace(version, unclosed=True) if unclosed else version
    if format == "pdf":
        return _read_pdf(snapshot, watch, limits)
    if format in ("binary", "gzip", "zip"):
        _refuse_selectors(watch, "a binary file")
        return make_version(snapshot.url, "binary", binary_blocks(snapshot.body), watch, limits)
    text = decode(snapshot.body, snapshot.content_type, watch.encoding)
    if not text or text.isspace():
        raise PageError("the body is empty", "empty")
    if format == "feed" and not watch.select:
        title, entries = read_feed(text, snapshot.url, watch, limits)
        return make_version(snapshot.url, "feed", entries, watch, limits, title=title)
    if format == "json" and _JSON_FEED.search(text) and not (watch.select or watch.exclude or watch.key):
        title, entries = read_json_feed(text, snapshot.url, limits)
        return make_version(snapshot.url, "feed", entries, watch, limits, title=title)
    if format == "calendar":
        from watcher.documents.formats.calendars import read_calendar

        _refuse_selectors(watch, "a calendar")
        title, entries = read_calendar(text, snapshot.url, limits)
        return make_version(snapshot.url, format, entries, watch, limits, title=title)
    if format in ("xml", "feed"):
        version = read_xml(snapshot.url, text, watch, limits)
    else:
        version = make_version(snapshot.url, *_blocks(text, format, snapshot, watch, limits), watch, limits)
    # In data, a value that moves to another list is a change.
    places = ("\x1f".join(block.section) for block in version.blocks)
    return replace(version, fingerprint=_digest([version.fingerprint, *places]))


def _blocks(
    text: str, format: Sniffed, snapshot: Snapshot, watch: Watch, limits: Limits
) -> tuple[Format, list[Block]]:
    if format == "json":
        try:
            return "json", json_blocks(text, watch, limits)
        except NotJsonError:  # JSON with comments, say, which is fine as the plain text that it claims to be
            if claimed(snapshot.content_type) not in (None, "text") or watch.select:
                raise
    elif format == "csv" or watch.key:
        return "csv", table_blocks(text, watch, limits)
    _refuse_selectors(watch, "plain text")
    return "text", text_blocks(text, limits)


def _read_pdf(snapshot: Snapshot, watch: Watch, limits: Limits) -> Version:
    from watcher.documents.formats.pdfs import pdf_pages
    from watcher.documents.formats.reflow import paragraphs, without_layout

    _refuse_selectors(watch, "a PDF")
    title, pages, bookmarks = pdf_pages(snapshot.body, limits)
    blocks = paragraphs(pages, bookmarks)
    version = make_version(snapshot.url, "pdf", blocks, watch, limits, title=normalise(title or "") or None)
    return replace(version, fingerprint=_digest([without_layout(version.text)]))


def _refuse_selectors(watch: Watch, what: str) -> None:
    if watch.select:
        raise PageError(
            f"the selector {', '.join(watch.select)} matches nothing: the reply is {what}", "no_match"
        )


def _digest(lines: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode(errors="surrogatepass")).hexdigest()
