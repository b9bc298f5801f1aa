"""The Redis client, made from scrapy-redis's own settings."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from watcher.errors import AwayError, StoreError, UsageError

if TYPE_CHECKING:
    from redis import Redis

# scrapy-redis waits for 30 s, which is longer than a lease.
_TIMEOUTS = {"socket_timeout": 5, "socket_connect_timeout": 5}
_NAMED = "url", "host", "port", "db", "encoding"


def connect(settings: Mapping[str, Any]) -> Redis:
    """As scrapy-redis does. Its own function loads Scrapy, which would add a quarter to `watcher status`."""
    from redis import Redis, ResponseError, TimeoutError

    more = settings.get("REDIS_PARAMS") or {}
    params: dict[str, Any] = {**_TIMEOUTS, "retry_on_error": [TimeoutError]}
    params |= json.loads(more) if isinstance(more, str) else more
    params["decode_responses"] = False
    params |= {name: value for name in _NAMED if (value := settings.get(f"REDIS_{name.upper()}"))}
    kind, url = params.pop("redis_cls", Redis), params.pop("url", None)
    kind = resolve_name(kind) if isinstance(kind, str) else kind
    try:
        client: Redis = kind.from_url(url, **params) if url else kind(**params)
    except ValueError as error:
        raise UsageError("WATCHER_REDIS_URL must look like redis://host:6379/0") from error
    with explained(client):
        client.ping()
    with explained(client), suppress(ResponseError):  # a user that may not ask
        version = str(client.info("server").get("redis_version", ""))
        if version and [int(part) for part in version.split(".")[:2]] < [6, 2]:
            raise StoreError(f"This Redis is version {version}, and watcher needs 6.2 or later.")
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
