"""Resolves each host once, so that the address that is judged is the address that is connected to."""

from __future__ import annotations

import asyncio
import socket
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any

from scrapy.resolver import HostResolution
from twisted.internet import address as twisted_address
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer

from watcher.urls import is_private

_FRESH_SECONDS = 300.0


@dataclass(frozen=True, slots=True)
class _Answer:
    addresses: tuple[str, ...]
    private: bool
    time: float


@implementer(IHostnameResolver)
class PinningResolver:
    """Has Twisted connect to the addresses that `look_up` found, without asking DNS again."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._answers: dict[str, _Answer] = {}

    @classmethod
    def from_crawler(cls, crawler: object, reactor: Any) -> PinningResolver:
        return cls(reactor)

    def install_on_reactor(self) -> None:
        self._reactor.installNameResolver(self)

    async def look_up(self, host: str, timeout: float, public_networks: Sequence[str]) -> bool:
        """Resolve a host, and tell whether it is private. Raises OSError or TimeoutError."""
        known = self._answers.get(host)
        if known is None or time.monotonic() - known.time > _FRESH_SECONDS:
            addresses = await asyncio.wait_for(self.query(host), timeout)
            # A kept-alive connection may still lead to a private address that the name once had.
            private = self.is_private(host) or any(is_private(found, public_networks) for found in addresses)
            self._answers[host] = _Answer(tuple(addresses), private, time.monotonic())
        return self.is_private(host)

    def is_private(self, host: str) -> bool:
        return host in self._answers and self._answers[host].private

    async def query(self, host: str) -> list[str]:
        try:
            return [str(ip_address(host))]
        except ValueError:
            found = await asyncio.wrap_future(_ask_system(host))
            return list(dict.fromkeys(str(entry[4][0]) for entry in found))

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: Any = None,
        transportSemantics: str = "TCP",
    ) -> Any:
        resolution = HostResolution(hostName)
        resolutionReceiver.resolutionBegan(resolution)

        def answer(addresses: Sequence[str]) -> None:
            for found in addresses:
                kind = twisted_address.IPv6Address if ":" in found else twisted_address.IPv4Address
                if addressTypes is None or kind in addressTypes:
                    resolutionReceiver.addressResolved(kind("TCP", found, portNumber))
            resolutionReceiver.resolutionComplete()

        if hostName in self._answers:
            answer(self._answers[hostName].addresses)
        else:  # a proxy, or a host of a user's spider
            asked = Deferred.fromFuture(asyncio.ensure_future(self.query(hostName)))
            asked.addCallbacks(answer, lambda _: answer(()))
        return resolution


def _ask_system(host: str) -> Future[Any]:
    """Resolve a name in a new thread. A dead name server holds one for long, and would use up a pool."""
    answer = Future[Any]()
    answer.set_running_or_notify_cancel()

    def ask() -> None:
        try:
            answer.set_result(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, name="dns", daemon=True).start()
    return answer
