"""Connections that are kept for a host's next request. Twisted keeps one for every host, without a bound."""

from __future__ import annotations

import sys
from typing import Any

from twisted.web.client import HTTPConnectionPool

from watcher.download.heads import ClientFactory

_MOST_IDLE = 500


class BoundedPool(HTTPConnectionPool):
    cachedConnectionTimeout = 30

    def __init__(self, like: HTTPConnectionPool) -> None:
        super().__init__(like._reactor, like.persistent)  # type: ignore[no-untyped-call]
        self.maxPersistentPerHost, self._factory = like.maxPersistentPerHost, ClientFactory
        self._most = _most_idle()

    def _putConnection(self, key: Any, connection: Any) -> None:
        # Hosts take turns, so dropping the oldest would drop each just before its next use.
        if len(self._timeouts) < self._most:
            super()._putConnection(key, connection)  # type: ignore[no-untyped-call]
        else:
            connection.transport.loseConnection()


def _most_idle() -> int:
    """Half of the files that this process may open: macOS allows 256, and cron on Linux 1,024."""
    if sys.platform == "win32":
        return _MOST_IDLE
    import resource

    allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return _MOST_IDLE if allowed == resource.RLIM_INFINITY else min(_MOST_IDLE, allowed // 2)
