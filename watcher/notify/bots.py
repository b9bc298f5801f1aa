"""Feishu, Lark, DingTalk and WeCom. They answer 200 to a message that they refuse, so the reply is read."""

from __future__ import annotations

import json
from typing import Any
from urllib.parse import unquote, urlencode

from watcher.config.settings import Settings
from watcher.errors import DeliveryError
from watcher.notify.chat import name_of
from watcher.notify.http import request

NAMES = ("Feishu", "Lark", "DingTalk", "WeComBot")


def post(service: Any, text: str, settings: Settings) -> None:
    name = name_of(service)
    body: dict[str, object] = {"msgtype": "text", "text": {"content": text}}
    if name == "WeComBot":
        url = service.api_url
    elif name == "DingTalk":
        url, body = (
            service.notify_url.format(token=service.token),
            body | {"at": {"atMobiles": service.targets}},
        )
        if service.secret:
            timestamp, signature = service.get_signature()
            url += "&" + urlencode({"timestamp": timestamp, "sign": unquote(signature)})
    else:
        url = service.webhook_url if name == "Lark" else service.notify_url.format(token=service.token)
        body = {"msg_type": "text", "content": {"text": text}}
    try:
        reply = json.loads(request(url, json.dumps(body, ensure_ascii=False).encode(), settings, read=10_000))
        code = int(next(reply[key] for key in ("errcode", "code", "StatusCode") if key in reply))
    except (json.JSONDecodeError, TypeError, StopIteration):
        raise DeliveryError("its answer does not say that it took the digest") from None
    if code:
        raise DeliveryError(
            f"it refused the digest with its code {code}; check the bot's token, keywords and secret"
        )
