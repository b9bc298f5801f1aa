"""The Redis client, made from scrapy-redis's own settings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from watcher.errors import AwayError, StoreError, UsageError

if TYPE_CHECKING:
    from redis import Redis

# scrapy-redis waits for 30 s, which is longer than a lease.
_PARAMS = {"socket_timeout": 5, "socket_connect_timeout": 5, "retry_on_timeout": True}


def connect(settings: Mapping[str, Any]) -> Redis:
    from redis import Redis, ResponseError

    try:
        # scrapy-redis loads Scrapy, which is a quarter of the time that a command such as `status` takes.
        is_url = set(settings) == {"REDIS_URL"}
        client = Redis.from_url(settings["REDIS_URL"], **_PARAMS) if is_url else _by_scrapy_redis(settings)
    except ValueError as error:
        raise UsageError("WATCHER_REDIS_URL must look like redis://host:6379/0") from error
    with explained(client):
        client.ping()
    with explained(client), suppress(ResponseError):  # a user that may not ask
        version = str(client.info("server").get("redis_version", ""))
        if version and [int(part) for part in version.split(".")[:2]] < [6, 2]:
            raise StoreError(f"This Redis is version {version}, and watcher needs 6.2 or later.")
    return client


def _by_scrapy_redis(settings: Mapping[str, Any]) -> Redis:
    from scrapy.settings import BaseSettings
    from scrapy_redis.connection import get_redis_from_settings

    params = _PARAMS | BaseSettings(dict(settings)).getdict("REDIS_PARAMS") | {"decode_responses": False}
    chosen = BaseSettings({**settings, "REDIS_DECODE_RESPONSES": False, "REDIS_PARAMS": params})
    client: Redis = get_redis_from_settings(chosen)
    return client


def time_of(client: Redis) -> float:
    with explained(client):
        seconds, microseconds = client.time()
    return seconds + microseconds / 1e6


@contextmanager
def explained(client: Redis | None) -> Iterator[None]:
    """Turn Redis's errors into one that names the server, and not its password."""
    if client is None:
        yield
        return
    from redis import exceptions

    try:
        yield
    except exceptions.RedisError as error:
        place = client.connection_pool.connection_kwargs
        server = place.get("path") or f"{place.get('host')}:{place.get('port', 6379)}"
        # A replica is read-only for a moment while it takes over.
        away = exceptions.ConnectionError, exceptions.TimeoutError, exceptions.ReadOnlyError
        passing = isinstance(error, away) and not isinstance(error, exceptions.AuthenticationError)
        message = f"Redis at {server} cannot be used: {str(error).rstrip('.')}."
        raise (AwayError if passing else StoreError)(message) from error
