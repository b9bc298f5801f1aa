"""The environment's `no_proxy`."""

from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


def is_exempt(url: str) -> bool:
    """Whether `no_proxy` covers the URL. Scrapy would ignore its ports, and urllib its ranges."""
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
