"""Runs the HTTP server, with the checks beside it."""

from __future__ import annotations

import errno
import signal
import socket
from collections.abc import Callable
from contextlib import closing
from ipaddress import ip_address

import uvicorn

from watcher.api import Watcher
from watcher.errors import UsageError
from watcher.web import children
from watcher.web.access import Access
from watcher.web.app import create_app, warm_up
from watcher.web.state import Server

_LAST_REPLIES_SECONDS = 5


def serve(watcher: Watcher, host: str, port: int, *, check: bool, on_ready: Callable[[str], None]) -> None:
    """Serve until SIGINT or SIGTERM."""
    family, address = _resolve(host, port)
    exposed = not ip_address(address).is_loopback
    server = Server(watcher, Access(watcher.browse), host, exposed, checks=check)
    if server.exposed and server.access.keys().password is None:
        raise UsageError(
            f"Other machines could reach {host or address}, so it needs a password. "
            "Set one with `watcher password`, or in WATCHER_PASSWORD."
        )
    web = http_server(server)
    for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises them again when it has finished
        signal.signal(stop, lambda *_: setattr(web, "should_exit", True))
    with (
        _listen(family, address, port) as listener,
        children.background_tasks(watcher, check=check),
        closing(server),
    ):
        warm_up()
        shown = f"[{address}]" if ":" in address else address
        on_ready(f"http://{shown}:{listener.getsockname()[1]}/")
        web.run([listener])


def http_server(server: Server) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            create_app(server),
            log_config=None,
            access_log=False,  # a feed's address holds its token
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_LAST_REPLIES_SECONDS,
        )
    )


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, str]:
    """The family and IP address to bind. It is resolved once, so the loopback check sees the same."""
    try:
        found = socket.getaddrinfo(host.strip("[]") or "0.0.0.0", port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"--host {host} is not an address of this machine: {error}") from error
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, str(address[0])


def _listen(family: socket.AddressFamily, address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        why = (
            "the port is in use; choose another with --port"
            if error.errno == errno.EADDRINUSE
            else error.strerror
        )
        raise UsageError(f"Cannot listen on {address}, port {port}: {why}.") from error
    # Connections inherit it. Without it, each reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
