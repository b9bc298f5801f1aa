"""A reply's status line and headers, read as forgivingly as a browser reads them, and within its bound."""

from __future__ import annotations

import re
from typing import Any, NoReturn, cast

from scrapy.core.downloader.handlers.http11 import (
    _LenientHTTP11ClientFactory,
    _LenientHTTP11ClientProtocol,
    _LenientHTTPClientParser,
)
from twisted.web._newclient import STATUS

MOST_HEAD_KB = 256
_NAME = re.compile(rb"[\w!#$%&'*+.^`|~-]+")


class HeadTooLargeError(Exception):
    pass


class _Parser(_LenientHTTPClientParser):
    """Twisted refuses a long security policy or a space in a name, yet keeps headers without end."""

    MAX_LENGTH = MOST_HEAD_KB << 10
    _head_bytes = 0

    def lineReceived(self, line: bytes) -> None:
        self._head_bytes += len(line) + 1
        if self._head_bytes > self.MAX_LENGTH:
            raise HeadTooLargeError
        if line.strip() or self.state != STATUS:
            super().lineReceived(line)

    def lineLengthExceeded(self, line: bytes) -> NoReturn:
        raise HeadTooLargeError

    def headerReceived(self, name: bytes, value: bytes) -> None:
        name = name.strip().lower()
        says_nothing = (name, value.lower()) in (
            (b"transfer-encoding", b"identity"),
            (b"content-length", b"-1"),
        )
        if _NAME.fullmatch(name) and not says_nothing:
            super().headerReceived(name, value)  # type: ignore[no-untyped-call]


class _Protocol(_LenientHTTP11ClientProtocol):
    def connectionMade(self) -> None:
        # Each read passes through a dozen calls, and Twisted's take 64 KB.
        cast(Any, self.transport).bufferSize = 512 * 1024

    def request(self, request: Any) -> Any:
        answer = super().request(request)
        self._parser.__class__ = _Parser  # as Scrapy does it: Twisted has no hook for this
        return answer


class ClientFactory(_LenientHTTP11ClientFactory):
    def buildProtocol(self, addr: object) -> _Protocol:
        return _Protocol(self._quiescentCallback)  # type: ignore[no-untyped-call]
