"""Scrapy's use of `http_proxy`, `https_proxy` and `no_proxy`, with the proxy's faults put down to it."""

from __future__ import annotations

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError

from watcher.config.proxies import is_exempt
from watcher.download.hop import Refusal

_FAULTS = {
    DownloadConnectionRefusedError: "refused the connection",
    CannotResolveHostError: "has a name that cannot be resolved",
    TunnelError: "would not open a tunnel to this host",
}


class ProxyMiddleware(HttpProxyMiddleware):
    def process_request(self, request: Request) -> None:  # type: ignore[override]
        if self.proxies and "proxy" not in request.meta and is_exempt(request.url):
            request.meta["proxy"] = None
        super().process_request(request)

    def process_exception(self, request: Request, exception: Exception) -> None:
        # Scrapy has taken the password out of this address.
        if (proxy := request.meta.get("proxy")) and (fault := _FAULTS.get(type(exception))):
            raise Refusal.failed(f"the proxy {proxy} {fault}", "proxy") from exception
