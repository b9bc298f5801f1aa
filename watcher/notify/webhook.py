"""The digest as JSON, signed as Standard Webhooks specifies."""

from __future__ import annotations

import base64
import hashlib
import hmac
import json
import time
import urllib.request
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from watcher.config.channels import expand, signing_key
from watcher.config.settings import Settings
from watcher.errors import DeliveryError
from watcher.model.events import Event, iso_time
from watcher.notify.tls import trusting
from watcher.urls import request_url


def post(address: str, events: Sequence[Event], settings: Settings, now: float, *, direct: bool) -> None:
    """`direct` leaves out the environment's proxy, which would hide the address connected to."""
    digest = {"type": "digest", "timestamp": iso_time(now), "data": {"events": [e.as_json() for e in events]}}
    body = json.dumps(digest, ensure_ascii=False).encode(errors="replace")
    headers = {"Content-Type": "application/json", "User-Agent": settings.user_agent}
    # The time of this very attempt: receivers refuse one that is five minutes old.
    headers |= _signed(digest_id(events), int(time.time()), body, key_of(settings))
    parts = urlsplit(address)
    if parts.username is not None:
        login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    url = request_url(address)

    # With no other handlers, nothing follows a redirect and no status raises.
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler({} if direct else None))
    opener.add_handler(urllib.request.HTTPHandler())
    if url.startswith("https:"):
        opener.add_handler(urllib.request.HTTPSHandler(context=trusting(settings.ca_file)))
    with opener.open(urllib.request.Request(url, body, headers), timeout=settings.timeout) as reply:
        if not 200 <= reply.status < 300:
            advice = "; redirects are not followed, so give the final address" if reply.status < 400 else ""
            raise DeliveryError(f"it answered with HTTP {reply.status}{advice}")


def digest_id(events: Sequence[Event]) -> str:
    """The same for the same events, so that a receiver can drop a repeat."""
    return "msg_" + hashlib.sha256("\n".join(sorted(event.id for event in events)).encode()).hexdigest()[:32]


def key_of(settings: Settings) -> bytes | None:
    return signing_key(expand(settings.webhook_secret)) if settings.webhook_secret else None


def _signed(message_id: str, timestamp: int, body: bytes, key: bytes | None) -> dict[str, str]:
    headers = {"webhook-id": message_id, "webhook-timestamp": str(timestamp)}
    if key:
        signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
        headers["webhook-signature"] = f"v1,{base64.b64encode(signature).decode()}"
    return headers
