"""Slows down guessing at the password."""

from __future__ import annotations

import threading
from ipaddress import IPv6Address, ip_address, ip_network

WINDOW_SECONDS = 300.0
FROM_ONE = 5
FROM_ALL = 50  # a guesser can have many addresses, or forge X-Forwarded-For


class Attempts:
    def __init__(self) -> None:
        self._recent: list[tuple[float, str]] = []
        self._lock = threading.Lock()

    def begin(self, client: str, now: float) -> float:
        """Returns the seconds to wait, or 0. The attempt counts at once, against parallel guesses."""
        client = _subscriber(client)
        with self._lock:
            self._recent = [attempt for attempt in self._recent if attempt[0] > now - WINDOW_SECONDS]
            own = [attempt for attempt in self._recent if attempt[1] == client]
            for attempts, most in ((own, FROM_ONE), (self._recent, FROM_ALL)):
                if len(attempts) >= most:
                    return attempts[0][0] + WINDOW_SECONDS - now
            self._recent.append((now, client))
        return 0.0

    def succeed(self, client: str) -> None:
        with self._lock:
            self._recent = [attempt for attempt in self._recent if attempt[1] != _subscriber(client)]


def _subscriber(client: str) -> str:
    """The key under which a client's attempts count. One IPv6 subscriber has a whole /64."""
    try:
        address = ip_address(client)
    except ValueError:
        return client
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return client
