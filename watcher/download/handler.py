"""Scrapy's HTTP handler, with watcher's trust in certificates, and a prompt end when the crawl stops."""

from __future__ import annotations

import asyncio
from functools import cached_property
from pathlib import Path
from typing import cast

from OpenSSL import SSL
from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet._sslverify import ClientTLSOptions, IOpenSSLTrustRoot
from twisted.internet.ssl import CertificateOptions
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from watcher.actions.run import run_of
from watcher.download.hop import Stopping
from watcher.download.pool import BoundedPool
from watcher.errors import UsageError

_LOOK_SECONDS = 1.0
_GRACE_SECONDS = 4.0  # Docker and most supervisors kill what has not stopped within 10 s


@implementer(IPolicyForHTTPS, IOpenSSLTrustRoot)
class _Trust:
    """The system's authorities, Mozilla's (not every system has any for OpenSSL), and the operator's."""

    def __init__(self, ca_file: Path | None) -> None:
        self._ca_file = ca_file

    @cached_property
    def _options(self) -> CertificateOptions:
        # One context for all hosts: loading the authorities costs more than a whole check.
        return CertificateOptions(trustRoot=cast(IOpenSSLTrustRoot, self), fixBrokenPeers=True)

    def creatorForNetloc(self, hostname: bytes, port: int) -> ClientTLSOptions:
        self._options.getContext()  # so that a bad ca_file is raised here, not inside the handshake
        return ClientTLSOptions(self._options.clientConnectionForTLS, hostname.decode("ascii"))

    def _addCACertsToContext(self, context: SSL.Context) -> None:
        import certifi

        context.set_default_verify_paths()
        context.load_verify_locations(certifi.where())
        if self._ca_file:
            try:
                context.load_verify_locations(self._ca_file)
            except SSL.Error as error:
                raise UsageError(f"ca_file: {self._ca_file} holds no PEM certificate.") from error


class Handler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool = BoundedPool(self._pool)
        # mypy does not see what zope's `implementer` declares.
        self._contextFactory = cast(IPolicyForHTTPS, _Trust(run_of(crawler).workspace.settings.ca_file))

    async def download_request(self, request: Request) -> Response:
        loop, limit = asyncio.get_running_loop(), asyncio.timeout(None)
        timer: asyncio.TimerHandle

        def look() -> None:  # Scrapy has no signal for the beginning of a stop
            nonlocal timer
            if self._crawler.engine.running:
                timer = loop.call_later(_LOOK_SECONDS, look)
            else:
                limit.reschedule(loop.time() + _GRACE_SECONDS)

        timer = loop.call_later(_LOOK_SECONDS, look)
        try:
            async with limit:
                return await super().download_request(request)
        except TimeoutError:
            if limit.expired():
                raise Stopping from None
            raise
        finally:
            timer.cancel()
