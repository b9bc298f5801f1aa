"""Reading the fleet's state from Redis, without joining it."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from watcher.frontier.connection import explained

if TYPE_CHECKING:
    from redis import Redis


@dataclass(frozen=True, slots=True)
class LiveWorker:
    id: str
    machine: str
    weight: float
    share: float  # of all hosts, by its weight
    hosts: int  # that it owns and that have pages queued or under way
    busy: int  # pages under way
    checked: int  # since it started
    forever: bool
    leads: bool


@dataclass(frozen=True, slots=True)
class Fleet:
    workers: list[LiveWorker]
    lapsed: list[str]  # workers that went silent, with none alive to drop them
    queued: int
    database: str | None


def look_at_fleet(redis: Redis) -> Fleet:
    with explained(redis):
        pipeline = redis.pipeline()
        pipeline.time()
        pipeline.hgetall("watcher:workers")
        pipeline.zrange("watcher:alive", 0, -1, withscores=True)
        pipeline.hvals("watcher:leases")
        pipeline.hmget("watcher:fleet", ["leader", "queued", "database"])
        (seconds, micros), listed, ends, holders, (leader, queued, database) = pipeline.execute()
        live = sorted(name for name, end in ends if end > seconds + micros / 1e6 and name in listed)
        for name in live:
            pipeline.zcard(b"watcher:ready:" + name)
        waiting = dict(zip(live, pipeline.execute(), strict=True))
    entries: dict[bytes, Any] = {name: json.loads(listed[name]) for name in live}
    total, busy = sum(entry["weight"] for entry in entries.values()) or 1, Counter(holders)
    workers = [
        LiveWorker(
            name.decode(),
            entry["machine"],
            entry["weight"],
            entry["weight"] / total,
            waiting[name] + busy[name],
            busy[name],
            entry["checked"],
            entry["forever"],
            name == leader,
        )
        for name, entry in entries.items()
    ]
    lapsed = sorted(name.decode() for name in listed if name not in entries)
    return Fleet(workers, lapsed, max(0, int(queued or 0)), database and database.decode())
