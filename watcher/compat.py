"""Every private name of Scrapy and Twisted that watcher needs. Read it again when either is upgraded."""

import inspect
import re
import ssl
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, cast

import certifi
from OpenSSL import SSL, crypto
from scrapy import Spider
from scrapy.core.downloader.handlers.http11 import (
    HTTP11DownloadHandler,
    _LenientHTTP11ClientFactory,
    _LenientHTTP11ClientProtocol,
    _LenientHTTPClientParser,
)
from scrapy.crawler import Crawler
from twisted.internet._sslverify import ClientTLSOptions, IOpenSSLTrustRoot, _verifyCB
from twisted.internet.ssl import CertificateOptions
from twisted.python.failure import Failure
from twisted.web._newclient import STATUS, ParseError
from twisted.web.client import HTTPConnectionPool
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from watcher.errors import UsageError

NotHttpError = ParseError
MOST_HEAD_KB = 256
_NAME = re.compile(rb"[\w!#$%&'*+.^`|~-]+")
_MOST_IDLE = 500
# On Windows, select() takes 512 sockets.
_MOST_IDLE_ON_WINDOWS = 200
MOST_AT_WORK = 250 if sys.platform == "win32" else sys.maxsize
_LEGACY_SERVER_CONNECT = 0x4  # servers without secure renegotiation; pyOpenSSL has no name for it


def wake_engine(crawler: Crawler) -> None:
    """Have the engine ask its scheduler now. An idle one sleeps for 5 s."""
    if (slot := crawler.engine._slot) and slot.closing is None:
        slot.nextcall.schedule()


def allow_unparsed(crawler: Crawler, more_bytes: int) -> None:
    """Let so many bytes of replies wait for the spider beyond SCRAPER_SLOT_MAX_ACTIVE_SIZE."""
    if slot := crawler.engine.scraper.slot:
        slot.max_active_size = crawler.settings.getint("SCRAPER_SLOT_MAX_ACTIVE_SIZE") + more_bytes
        wake_engine(crawler)


def spider_arguments(crawler: Crawler) -> dict[str, Any]:
    """The `-a` arguments, while the crawler starts. Scrapy keeps them nowhere, and a spider need not."""
    frame = inspect.currentframe()
    while frame:
        if frame.f_code.co_name in ("crawl", "crawl_async") and frame.f_locals.get("self") is crawler:
            return dict(frame.f_locals["kwargs"])
        frame = frame.f_back
    return {}


def default_callback(spider: Spider) -> Any:
    """The callback of a request that names none. A CrawlSpider's applies its rules."""
    return spider._parse


def is_tool(crawler: Crawler) -> bool:
    """Whether this is `scrapy shell`, or a command such as `fetch` or `parse` that replaces `start`."""
    starter = getattr(crawler.spidercls.start, "__module__", "")
    return crawler.spider is None or starter.startswith("scrapy.commands")


def is_redis_spider(spider: object) -> bool:
    """Whether it is one of scrapy-redis's. Importing their class would cost every other spider 7 MB."""
    return hasattr(spider, "setup_redis")


def equip(handler: HTTP11DownloadHandler, ca_file: Path | None) -> None:
    """Give Scrapy's handler a bounded pool, forgiving headers, and watcher's trust in certificates."""
    handler._pool = _BoundedPool(handler._pool)
    # mypy does not see what zope's `implementer` declares.
    handler._contextFactory = cast(IPolicyForHTTPS, _Trust(ca_file))


class HeadTooLargeError(Exception):
    pass


class _Parser(_LenientHTTPClientParser):
    """Accepts long headers and spaces in their names, which Twisted refuses, and bounds their total size."""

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


class _ClientFactory(_LenientHTTP11ClientFactory):
    def buildProtocol(self, addr: object) -> _Protocol:
        return _Protocol(self._quiescentCallback)  # type: ignore[no-untyped-call]


class _BoundedPool(HTTPConnectionPool):
    """A pool with a limit on idle connections. Twisted's keeps one for every host."""

    cachedConnectionTimeout = 30

    def __init__(self, like: HTTPConnectionPool) -> None:
        super().__init__(like._reactor, like.persistent)  # type: ignore[no-untyped-call]
        self.maxPersistentPerHost, self._factory = like.maxPersistentPerHost, _ClientFactory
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
        return _MOST_IDLE_ON_WINDOWS
    import resource

    allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return _MOST_IDLE if allowed == resource.RLIM_INFINITY else min(_MOST_IDLE, allowed // 2)


class CertificateError(SSL.Error):
    """Its argument is OpenSSL's number for the fault."""


class _NamingFaults(ClientTLSOptions):
    """Fails a handshake with a CertificateError, which says what is wrong with the certificate."""

    def clientConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:
        connection = super().clientConnectionForTLS(tlsProtocol)
        verify_name = _verifyCB(tlsProtocol, self._hostnameIsDnsName, self._hostnameASCII)

        def verify(peer: SSL.Connection, certificate: Any, fault: int, depth: int, is_good: int) -> bool:
            if not is_good:
                tlsProtocol.failVerification(Failure(CertificateError(fault)))  # type: ignore[no-untyped-call]
            return bool(is_good) and verify_name(peer, certificate, fault, depth, True)

        connection.set_verify(SSL.VERIFY_PEER | SSL.VERIFY_FAIL_IF_NO_PEER_CERT, verify)
        return connection


@implementer(IPolicyForHTTPS, IOpenSSLTrustRoot)
class _Trust:
    """The system's authorities, Mozilla's (not every system has any for OpenSSL), and the operator's."""

    def __init__(self, ca_file: Path | None) -> None:
        self._ca_file = ca_file

    @cached_property
    def _options(self) -> CertificateOptions:
        # One context for all hosts: loading the authorities costs more than a whole check.
        options = CertificateOptions(trustRoot=cast(IOpenSSLTrustRoot, self), fixBrokenPeers=True)
        options.getContext().set_options(_LEGACY_SERVER_CONNECT)
        return options

    def creatorForNetloc(self, hostname: bytes, port: int) -> ClientTLSOptions:
        return _NamingFaults(self._options.clientConnectionForTLS, hostname.decode("ascii"))

    def _addCACertsToContext(self, context: SSL.Context) -> None:
        context.set_default_verify_paths()
        context.load_verify_locations(certifi.where())
        # cryptography's own OpenSSL does not know where this system keeps its authorities. Python's does.
        if folder := ssl.get_default_verify_paths().capath:
            context.load_verify_locations(None, folder)
        store = context.get_cert_store()
        for der in ssl.create_default_context().get_ca_certs(binary_form=True):
            with suppress(crypto.Error):
                store.add_cert(crypto.load_certificate(crypto.FILETYPE_ASN1, der))  # type: ignore[union-attr]
        if self._ca_file:
            try:
                context.load_verify_locations(self._ca_file)
            except SSL.Error as error:
                raise UsageError(f"ca_file: {self._ca_file} holds no PEM certificate.") from error
