"""What a reply says: where it redirects, or what it brought."""

from __future__ import annotations

from http import HTTPStatus
from http.client import responses

from scrapy.http import Response

from watcher.download.hop import Hop
from watcher.errors import FailureCode
from watcher.model.content import Snapshot
from watcher.model.pages import GONE, Fetch

_REDIRECTS = (301, 302, 303, 307, 308)
_PAGES = (200, 203)


def header(response: Response, name: str) -> str | None:
    value = response.headers.get(name)
    return value.decode("latin-1").replace("\0", "") if value else None


def redirect_target(response: Response) -> str | None:
    """A redirect's Location, as the server wrote it."""
    if response.status in _REDIRECTS and (location := response.headers.get("Location")):
        # Bytes that are not ASCII go back as they came, whatever their encoding.
        return "".join(chr(byte) if byte < 128 else f"%{byte:02X}" for byte in location)
    return None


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
        else Snapshot(
            response.url, response.body, header(response, "Content-Type"), status, _headers(response)
        ),
        etag=header(response, "ETag"),
        last_modified=header(response, "Last-Modified"),
        private=hop.private,
        sitemaps=hop.sitemaps,
        robots_tag=b"\n".join(response.headers.getlist("X-Robots-Tag")).decode("latin-1") or None,
        screenshot=hop.screenshot,
        only_chance=hop.only_chance,
        moved=hop.redirects > 0 and hop.for_good,
        behind_stub=hop.behind_stub,
    )


def _headers(response: Response) -> tuple[tuple[str, str], ...]:
    pairs = (
        (name, value)
        for name, values in response.headers.items()
        if name != b"Set-Cookie"
        for value in values
    )
    return tuple((name.decode("latin-1"), value.decode("latin-1")) for name, value in pairs)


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
