"""What passes between a page's scripts and the servers that they ask."""

from __future__ import annotations

import re
from collections.abc import Mapping

from scrapy.http import Response

from watcher.documents.decode import page_encoding
from watcher.documents.sniff import sniff
from watcher.download.replies import header

# Playwright's names for what is fetched, each with whether it is exempt from the pause.
FETCHED = {"script": True, "stylesheet": True, "xhr": False, "fetch": False, "document": False}

_UNSENT = re.compile(
    r"cookie|user-agent|host|connection|accept-encoding|content-.*|range|if-.*|sec-.*|proxy-.*|upgrade.*"
    r"|x-(?:http-)?method.*|x-forwarded-.*|:.*"
)
_UNPASSED = re.compile(r"set-cookie2?|content-(?:encoding|length)|transfer-encoding|connection")
_CACHE_BUSTER = re.compile(r"(?<=[?=&])(?:(\d{10})(?:\d{3})?|0\.\d{8,})(?=&|$)")
_DAY = 86400


def sent_headers(asked: Mapping[str, str]) -> dict[str, str]:
    """The headers of a script's request that are sent on, since its API may need them."""
    return {name: value for name, value in asked.items() if not _UNSENT.fullmatch(name.lower())}


def passed_headers(response: Response) -> dict[str, str]:
    names = (name.decode("latin-1") for name in response.headers)
    return {name: header(response, name) or "" for name in names if not _UNPASSED.fullmatch(name.lower())}


def is_page(response: Response) -> bool:
    return response.status in (200, 203) and sniff(response.body, header(response, "Content-Type")) == "html"


def document_type(response: Response, encoding: str | None) -> str:
    """The Content-Type that has Chromium read the page as watcher does: it never guesses UTF-8."""
    return f"text/html; charset={encoding or page_encoding(header(response, 'Content-Type'), response.body)}"


def without_cache_busters(url: str, now: float) -> str:
    """The address without the time or random number that a polling page puts into it."""
    return _CACHE_BUSTER.sub(lambda found: "" if abs(int(found[1] or now) - now) < _DAY else found[0], url)


def is_own(host: str, page_host: str) -> bool:
    site = page_host.removeprefix("www.")
    return host == site or host.endswith(f".{site}")
