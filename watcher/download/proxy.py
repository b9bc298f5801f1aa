"""Scrapy's use of `http_proxy`, `https_proxy` and `no_proxy`, with the proxy's faults put down to it."""

from __future__ import annotations

from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError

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


def is_exempt(url: str) -> bool:
    """Scrapy matches `no_proxy` against the host's name alone, not a port or a range."""
    if not (listed := getproxies().get("no")):
        return False
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    host = f"[{parts.hostname}]" if ":" in (parts.hostname or "") else parts.hostname
    for entry in listed.split(","):
        with suppress(ValueError):
            if ip_address(parts.hostname or "") in ip_network(entry.strip(), strict=False):
                return True
    return bool(proxy_bypass(f"{host}:{port}"))
