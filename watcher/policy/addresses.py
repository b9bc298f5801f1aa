"""Which network addresses are private."""

from __future__ import annotations

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")


def is_private(address: str, public_networks: Sequence[str] = ()) -> bool:
    """Whether an IP address is anything but one host of the public internet."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):  # an IPv4 address inside it is where the packets end up
        ip = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip)
    if any(ip in ip_network(network) for network in public_networks):
        return False
    return not ip.is_global or ip.is_multicast or ip.is_reserved or getattr(ip, "is_site_local", False)
