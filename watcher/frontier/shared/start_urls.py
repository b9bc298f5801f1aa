"""The list, set or sorted set to which scrapy-redis's users push addresses."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from watcher.frontier.connection import explained

if TYPE_CHECKING:
    from redis import Redis

KEY = "watcher:start_urls"
REFUSED = f"{KEY}:refused"
_SPIDERS_KEY = "%(name)s:start_urls"  # scrapy-redis's default
_BATCH, _MOST_REFUSED = 500, 1000


@dataclass(frozen=True, slots=True)
class Pushed:
    key: str
    kind: bytes
    value: bytes


def peek(redis: Redis, settings: Mapping[str, Any]) -> list[Pushed]:
    """The oldest entries. They stay where they are until `remove`, so that a crash loses none."""
    keys = dict.fromkeys([KEY, (settings.get("REDIS_START_URLS_KEY") or _SPIDERS_KEY) % {"name": "watch"}])
    found: list[Pushed] = []
    client: Any = redis
    with explained(redis):
        for key in keys if client.exists(*keys) else ():
            kind, values = client.type(key), []
            if kind == b"list":
                values = client.lrange(key, -_BATCH, -1)[::-1]
            elif kind == b"set":
                values = client.srandmember(key, _BATCH)
            elif kind == b"zset":
                values = client.zrevrange(key, 0, _BATCH - 1)
            found += [Pushed(key, kind, value) for value in values]
    return found


def remove(redis: Redis, entries: list[Pushed], refused: Mapping[Pushed, str]) -> None:
    pipeline = redis.pipeline()
    for entry in entries:
        command = {
            b"list": ("LREM", entry.key, -1),
            b"set": ("SREM", entry.key),
            b"zset": ("ZREM", entry.key),
        }
        pipeline.execute_command(*command[entry.kind], entry.value)  # type: ignore[no-untyped-call]
    for entry, reason in refused.items():
        pipeline.lpush(REFUSED, json.dumps({"entry": entry.value.decode(errors="replace"), "reason": reason}))
    pipeline.ltrim(REFUSED, 0, _MOST_REFUSED - 1)
    with explained(redis):
        pipeline.execute()
