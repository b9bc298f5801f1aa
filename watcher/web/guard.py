"""What every request passes: the Host check, the cross-site check, the password, and the reply's headers.

It stands in front of the router, so a new route is closed until it is named in OPEN.
"""

from __future__ import annotations

import asyncio
import os
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import quote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from watcher.errors import StoreError
from watcher.web.access import Keys, same
from watcher.web.refusals import came_from, is_for_programs, refuse
from watcher.web.state import Server
from watcher.web.templating import inline_style_hash
from watcher.web.wording import link

OPEN = frozenset({"/bot", "/health", "/login"})
LOGIN_COOKIE = "watcher_login"
MOST_UPLOAD_MB = 5
_DRAIN_SECONDS = 5.0
_TOO_LARGE = f"That is more than {MOST_UPLOAD_MB} MB. Split it, or name the list in the configuration."
_HEADERS = {
    "Content-Security-Policy": f"default-src 'none'; style-src 'self' {inline_style_hash()}; "
    "script-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    # With "no-referrer", browsers would send our own forms with the origin "null".
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, server: Server) -> None:
        self._app, self._server = app, server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] != "http":
            return
        if scope["method"] == "HEAD":  # uvicorn leaves the body out
            scope = {**scope, "method": "GET"}
        refusal = await run_in_threadpool(self._refusal, Request(scope))
        if refusal and refusal.status_code == 413:
            await _drain(receive)
        await (refusal or self._app)(scope, _bounded(receive), send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        server, path = self._server, request.scope["path"]
        server.follow_settings()
        if not _is_our_name(server, _name_in(f"//{request.headers.get('host', '')}"), path):
            advice = "The operator can name it in web_url or WATCHER_WEB_HOSTS."
            return refuse(request, 400, f"watcher does not answer to this host name. {advice}")
        if "\0" in path or b"%00" in request.scope["query_string"]:  # PostgreSQL cannot hold one
            return refuse(request, 400, "The address holds a null character.")
        if _is_cross_site(server, request):
            return refuse(request, 403, "This request came from another site, so nothing was done.")
        if int(request.headers.get("content-length") or 0) > MOST_UPLOAD_MB << 20:
            return refuse(request, 413, _TOO_LARGE)
        if path in OPEN and path != "/login":
            return None
        try:
            admitted = self._admits(request)
        except StoreError:
            return refuse(request, 503, "watcher cannot use its database. `watcher status` says why.")
        if admitted or path == "/login":
            return None
        if not is_for_programs(request):
            return _to_login(request)
        refusal = refuse(request, 401, "Log in at /login, or send a token as Authorization: Bearer.")
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal

    def _admits(self, request: Request) -> bool:
        server, cookie = self._server, request.cookies.get(LOGIN_COOKIE)
        keys = request.state.keys = server.access.keys()
        request.state.admitted = (
            (keys.password is None and not server.exposed)
            or _has_token(request, keys)
            or (cookie and keys.is_logged_in(server.browse, cookie))
        )
        return bool(request.state.admitted)


def _to_login(request: Request) -> Response:
    """A redirect to the login, which leads on to the screen that was asked for or held the form."""
    if request.method != "GET":
        unsaved = None if request.scope["path"] == "/logout" else "true"
        return RedirectResponse(link("/login", next=came_from(request), unsaved=unsaved), 303)
    query = request.scope["query_string"].decode("latin-1")
    asked = quote(request.scope["path"]) + (f"?{query}" if query else "")
    return RedirectResponse(link("/login", next=None if asked == "/" else asked), 303)


async def _drain(receive: Receive) -> None:
    """Read past an upload. A proxy that is cut off while it sends one shows 502 in place of our reply."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while (await receive()).get("more_body"):
                pass


def _bounded(receive: Receive) -> Receive:
    """`receive`, limited to the largest upload: a chunked body states no length."""
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > MOST_UPLOAD_MB << 20:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counting


def _has_token(request: Request, keys: Keys) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and keys.takes_token(given.strip()):
        return True
    given = request.query_params.get("token", "") if request.scope["path"] == "/feed.atom" else ""
    return bool(given) and (same(keys.feed_token, given) or keys.takes_token(given))


def _is_our_name(server: Server, name: str, path: str) -> bool:
    """Whether the Host is one of ours. This stops DNS rebinding."""
    named = [server.host, *os.environ.get("WATCHER_WEB_HOSTS", "").replace(",", " ").split()]
    ours = {"localhost", *(_name_in(f"//{host}") for host in named), _name_in(server.settings.web_url)}
    if path == "/bot":
        ours.add(_name_in(server.settings.contact))
    try:
        return bool(name) and (name in ours or bool(ip_address(name)))
    except ValueError:
        return False


def _name_in(url: str | None) -> str:
    try:
        return (urlsplit(url or "").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_cross_site(server: Server, request: Request) -> bool:
    """Whether another site, or another port of this host, sent it other than by a link."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if request.method == "GET":
        return site in ("cross-site", "same-site") and request.headers.get("sec-fetch-mode") != "navigate"
    if site is not None:
        return site not in ("same-origin", "none")
    ours = request.headers["host"], urlsplit(server.settings.web_url or "").netloc
    return origin is not None and origin.partition("://")[2] not in filter(None, ours)
