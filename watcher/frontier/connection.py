"""The Redis client, made from scrapy-redis's own settings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from redis import Redis, RedisError
from scrapy.settings import BaseSettings
from scrapy_redis.connection import get_redis_from_settings

from watcher.errors import StoreError, UsageError


def connect(settings: Mapping[str, Any]) -> Redis:
    try:
        client: Redis = get_redis_from_settings(BaseSettings({**settings, "REDIS_DECODE_RESPONSES": False}))
    except ValueError as error:
        raise UsageError("WATCHER_REDIS_URL must look like redis://host:6379/0") from error
    with explained(client):
        client.ping()
    return client


@contextmanager
def explained(client: Redis) -> Iterator[None]:
    """Turn Redis's errors into one that names the server, and not its password."""
    try:
        yield
    except RedisError as error:
        place = client.connection_pool.connection_kwargs
        server = place.get("path") or f"{place.get('host')}:{place.get('port', 6379)}"
        raise StoreError(f"Redis at {server} cannot be used: {error}") from error
