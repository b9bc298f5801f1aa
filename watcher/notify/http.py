"""One HTTP request to a receiver, a bot, a model or a dead man's switch."""

from __future__ import annotations

import base64
import time
import urllib.request
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from urllib.error import URLError
from urllib.parse import unquote, urlsplit

from watcher.config.proxies import is_exempt
from watcher.config.settings import Settings
from watcher.notify.errors import StatusError, TooLargeError
from watcher.notify.tls import trusting
from watcher.urls import request_url

_LARGE = 32_000  # a smaller body fits a socket's buffer, so sending it cannot break the pipe


def request(
    address: str,
    body: bytes | None,
    settings: Settings,
    headers: Mapping[str, str] | None = None,
    *,
    direct: bool = False,
    read: int = 0,
) -> bytes:
    """POSTs JSON, or GETs without a body. Returns at most `read` bytes of a 2xx reply, and raises for others.

    `direct` leaves out the environment's proxy, which would hide the address connected to.
    """
    sent = {"User-Agent": settings.user_agent} | (
        {} if body is None else {"Content-Type": "application/json"}
    )
    parts = urlsplit(address)
    if parts.username is not None:
        login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        sent["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    url, size = request_url(address), len(body or b"")

    # With no other handlers, nothing follows a redirect and no status raises.
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler({} if direct or is_exempt(url) else None))
    opener.add_handler(urllib.request.HTTPHandler())
    if url.startswith("https:"):
        opener.add_handler(urllib.request.HTTPSHandler(context=trusting(settings.ca_file)))
    try:
        reply = opener.open(
            urllib.request.Request(url, body, sent | dict(headers or {})), timeout=settings.timeout
        )
    except URLError as error:
        # Many servers say 413 and hang up without reading on.
        if size > _LARGE and isinstance(error.reason, BrokenPipeError | ConnectionResetError):
            raise TooLargeError("it hung up while the digest was being sent", size) from None
        raise
    with reply:
        if reply.status == 413:
            raise TooLargeError("it answered with HTTP 413", size)
        if not 200 <= reply.status < 300:
            advice = "; redirects are not followed, so give the final address" if reply.status < 400 else ""
            raise StatusError(reply.status, advice, _seconds(reply.headers.get("Retry-After", "")))
        return bytes(reply.read(read)) if read else b""


def _seconds(retry_after: str) -> float | None:
    try:
        if retry_after.strip().isdecimal():
            return float(retry_after)
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
