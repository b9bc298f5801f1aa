"""Slows down guessing at the password."""

from __future__ import annotations

import threading
from ipaddress import IPv6Address, ip_address, ip_network

WINDOW_SECONDS = 300.0
FROM_ONE = 5
FROM_ALL = 50  # addresses are cheap, and a proxy's word for them can be false


class Attempts:
    def __init__(self) -> None:
        self._recent: list[tuple[float, str]] = []
        self._lock = threading.Lock()

    def begin(self, client: str, now: float) -> float:
        """Seconds to wait; or 0, and it counts as wrong from now, so that parallel guesses gain nothing."""
        client = _holder(client)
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
            self._recent = [attempt for attempt in self._recent if attempt[1] != _holder(client)]


def _holder(client: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    try:
        address = ip_address(client)
    except ValueError:
        return client
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return client
