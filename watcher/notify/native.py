"""Turns the webhook addresses that services give out into ones that Apprise reads."""

from __future__ import annotations

import re
from urllib.parse import parse_qs, quote, urlsplit

from watcher.config.channels import scheme_of
from watcher.errors import UsageError


def for_apprise(address: str) -> str:
    if scheme_of(address) in ("tgram", "telegram"):  # in Markdown, a page's lone * would fail the message
        return re.sub(r"(?<=[?&])format=\w+", "format=html", address)
    if scheme_of(address) not in ("http", "https"):
        return address
    parts = urlsplit(address)
    host, path, query = parts.hostname or "", parts.path.rstrip("/"), f"?{parts.query}" * bool(parts.query)
    if re.search(r"(^|\.)discord(app)?\.com$", host):
        path = re.sub(r"^/api/v\d+/|/(slack|github)$", lambda found: "" if found[1] else "/api/", path)
        return f"https://discord.com{path}{query}"
    if host == "open.feishu.cn" and (hook := re.fullmatch(r"/open-apis/bot/v2/hook/([\w-]+)", path)):
        return f"feishu://{hook[1]}{query}"
    if host == "oapi.dingtalk.com" and "access_token" in (given := parse_qs(parts.query)):
        secret = f"{quote(given['secret'][0], safe='')}@" if "secret" in given else ""
        return f"dingtalk://{secret}{given['access_token'][0]}"
    if host == "maker.ifttt.com" and (hook := re.fullmatch(r"/trigger/([^/]+)/with/key/([\w-]+)", path)):
        return f"ifttt://{hook[2]}@{hook[1]}{query}"
    if host.endswith(".cloud.mattermost.com") and (hook := re.fullmatch(r"/hooks/(\w+)", path)):
        return f"mmosts://{host}/{hook[1]}{query}"
    if host.endswith((".webhook.office.com", ".webhook.office365.us")):
        raise UsageError("Microsoft has retired these connectors; make a webhook with Teams' Workflows app")
    return address
