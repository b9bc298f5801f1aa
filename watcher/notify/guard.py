"""Keeps a channel that someone other than the operator entered away from this machine and its network."""

from __future__ import annotations

import ipaddress
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from urllib.parse import unquote

from watcher.config.channels import host_of, scheme_of
from watcher.config.settings import Settings
from watcher.errors import DeliveryError, UsageError
from watcher.urls import is_private

# They act on this machine, read its files, or connect in ways that the hook below cannot follow.
_LOCAL = (
    "amqp amqps aprs blink1 cups cupss dbus deltachat deltachats fcm gio glib gnome growl ipp ipps irc ircs "
    "kde macosx mqtt mqtts qt rsyslog smpp smpps syslog vapid windows xmpp xmpps"
)
_FILE_PARAMETER = r"[?&;+\s](template|\w*file|pgp\w*|wkd|attach\w*|\w*cert\w*)\s*="
_ONLY_OPERATOR = "only the operator may allow that, with web_allow_private"
_OWN_NETWORK = (
    "for a server in your own network, put web_allow_private = true in the configuration file, "
    "or name the channel in that file"
)

_sending = threading.local()


def refuse_local(channel: str, settings: Settings) -> None:
    """Raises UsageError if the address itself shows that the channel is local or private."""
    if "${" in channel:
        raise UsageError(f"this channel reads an environment variable; {_ONLY_OPERATOR}")
    if scheme_of(channel) in _LOCAL.split():
        raise UsageError(f"this channel is a local service; {_ONLY_OPERATOR}")
    if re.search(_FILE_PARAMETER, unquote(unquote(channel)), re.IGNORECASE):
        raise UsageError(f"this channel reads a file; {_ONLY_OPERATOR}")
    host = re.sub(r":[0-9]+$", "", host_of(channel) or "").strip("[]")
    if host == "localhost" or (_is_address(host) and is_private(host, settings.public_networks)):
        raise UsageError(f"this channel is a private address; {_OWN_NETWORK}")


@contextmanager
def public_connections(settings: Settings) -> Iterator[None]:
    """Within this, the present thread can connect to public addresses only.

    Apprise's services each open their own connections and follow redirects. The interpreter's audit
    hook is the one place that sees them all, after the name has been resolved.
    """
    _install_hook()
    _sending.settings, _sending.refused = settings, False
    try:
        yield
    except Exception:
        if _sending.refused:
            raise DeliveryError(f"it leads to a private address; {_OWN_NETWORK}") from None
        raise
    finally:
        _sending.settings = None


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.sendto") and (settings := getattr(_sending, "settings", None)):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else ""
        if not _is_address(host) or is_private(host, settings.public_networks):
            _sending.refused = True
            raise PermissionError("a private address")


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
