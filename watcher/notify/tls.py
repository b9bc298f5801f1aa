"""The certificate authorities that channels trust."""

from __future__ import annotations

import ssl
from pathlib import Path

import certifi

from watcher.errors import UsageError


def trusting(ca_file: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Python finds no system store on some machines
    if ca_file:
        try:
            context.load_verify_locations(ca_file)
        except OSError:
            raise UsageError(f"ca_file: {ca_file} is not a file of PEM certificates") from None
    return context
