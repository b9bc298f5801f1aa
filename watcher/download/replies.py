"""What a reply says: where it redirects, or what it brought."""

from __future__ import annotations

import re
from http import HTTPStatus
from http.client import responses

from scrapy.http import Response
from w3lib.html import get_meta_refresh

from watcher.download.decompression import decompressed
from watcher.download.hop import Hop, Refusal
from watcher.errors import FailureCode
from watcher.model.content import Snapshot
from watcher.model.pages import GONE, Fetch

_REDIRECTS = (301, 302, 303, 307, 308)
_PAGES = (200, 203)
# A larger or slower page that refreshes has something of its own to say.
_STUB_BYTES, _STUB_SECONDS = 2048, 5


def header(response: Response, name: str) -> str | None:
    value = response.headers.get(name)
    return value.decode("latin-1").replace("\0", "") if value else None


def redirect_target(response: Response) -> str | None:
    """As the server wrote it."""
    if response.status in _REDIRECTS and (location := response.headers.get("Location")):
        # Bytes that are not ASCII go back as they came, whatever their encoding.
        return "".join(chr(byte) if byte < 128 else f"%{byte:02X}" for byte in location)
    return None


def refresh_target(response: Response) -> str | None:
    """Where a page that is nothing but a `<meta>` refresh leads."""
    if response.status != 200 or len(response.body) > _STUB_BYTES:
        return None
    try:
        body = decompressed(response, _STUB_BYTES).body
    except Refusal:
        return None
    if b"refresh" not in body.lower():
        return None
    if "html" not in (header(response, "Content-Type") or "html").lower():
        return None
    try:
        seconds, url = get_meta_refresh(body.decode("utf-8", "replace"), response.url)
    except ValueError:
        return None
    if seconds is None or url is None or seconds > _STUB_SECONDS:
        return None
    # A status board reloads itself, often with a time stamp in its query.
    here, there = (re.split("[?#]" if seconds else "#", address)[0] for address in (response.url, url))
    return None if here == there else url


def fetch_of(response: Response, hop: Hop) -> Fetch:
    status = response.status
    not_modified = status == HTTPStatus.NOT_MODIFIED and hop.conditional
    if not not_modified and (reason := _fault(response)):
        return Fetch(
            status,
            refusal="failed",
            reason=reason,
            code=status_code(status),
            private=hop.private,
            sitemaps=hop.sitemaps,
        )
    return Fetch(
        status,
        snapshot=None
        if not_modified
        else Snapshot(response.url, response.body, header(response, "Content-Type")),
        not_modified=not_modified,
        etag=header(response, "ETag"),
        last_modified=header(response, "Last-Modified"),
        private=hop.private,
        sitemaps=hop.sitemaps,
        robots_tag=b"\n".join(response.headers.getlist("X-Robots-Tag")).decode("latin-1") or None,
        screenshot=hop.screenshot,
        only_chance=hop.only_chance,
    )


def _fault(response: Response) -> str | None:
    if response.status == HTTPStatus.NOT_MODIFIED:
        return "HTTP 304, though watcher had not asked whether the page was modified"
    if response.status not in _PAGES:
        return status_words(response.status)
    return None


def status_words(status: int) -> str:
    return f"HTTP {status} {responses.get(status, '')}".strip()


def status_code(status: int) -> FailureCode | None:
    if status in GONE:
        return "gone"
    return "denied" if status in (401, 403) else "server" if status >= 500 else None
