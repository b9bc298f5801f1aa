"""The digest as JSON, signed as Standard Webhooks specifies."""

from __future__ import annotations

import base64
import hmac
import json
import time
from bisect import bisect_left
from typing import Any

from watcher.config.channels import FORCED, expand, signing_key
from watcher.config.settings import Settings
from watcher.model.events import Event, iso_time
from watcher.notify.http import request
from watcher.notify.payload import Payload

MOST_BYTES = 1_000_000  # of a part's events; nginx takes 1 MiB unless it is told otherwise


def post(address: str, payload: Payload, *, direct: bool) -> None:
    events = [event.as_json() for event in payload.events]
    body = _body(payload, events)
    if (room := payload.room) and len(events) == 1:
        (event,) = events
        counts = range(1, len(event["edits"]))
        kept = bisect_left(counts, True, key=lambda count: len(_body(payload, [_cut(event, count)])) > room)
        if len(body := _body(payload, [event := _cut(event, kept)])) > room:
            bulky = {name: None for name in ("item", "text") if name in event}
            body = _body(payload, [event | bulky | {"summary": event["summary"][:200]}])
    # The time of this very attempt: receivers refuse one that is five minutes old.
    headers = _signed(payload.id, int(time.time()), body, key_of(payload.settings))
    request(FORCED.sub("", address), body, payload.settings, headers, direct=direct)


def size_of(event: Event) -> int:
    return len(_encoded(event.as_json())) + len(", ")


def _cut(event: dict[str, Any], kept: int) -> dict[str, Any]:
    more = event["more_edits"] + len(event["edits"]) - kept
    return event | {"edits": event["edits"][:kept], "more_edits": more, "truncated": True}


def _body(payload: Payload, events: list[dict[str, Any]]) -> bytes:
    data = {"events": events, **({"heartbeat": payload.heartbeat.as_json()} if payload.heartbeat else {})}
    return _encoded({"type": "digest", "timestamp": iso_time(payload.now), "data": data})


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def key_of(settings: Settings) -> bytes | None:
    return signing_key(expand(settings.webhook_secret)) if settings.webhook_secret else None


def _signed(message_id: str, timestamp: int, body: bytes, key: bytes | None) -> dict[str, str]:
    headers = {"webhook-id": message_id, "webhook-timestamp": str(timestamp)}
    if key:
        signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
        headers["webhook-signature"] = f"v1,{base64.b64encode(signature).decode()}"
    return headers
