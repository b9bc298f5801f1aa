"""Error replies: JSON for programs, and a page for people."""

from __future__ import annotations

import re
from collections.abc import Mapping
from urllib.parse import urlsplit, urlunsplit

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from watcher.web.templating import templates

_FOR_PROGRAMS = ("/api/", "/openapi.json", "/feed", "/metrics", "/health")
_TITLES = {403: "Not done", 404: "Not found", 405: "Not found", 413: "Too large", 503: "Not working"}


def is_for_programs(request: Request) -> bool:
    return bool(request.scope["path"].startswith(_FOR_PROGRAMS))


def refuse(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    if is_for_programs(request):
        return JSONResponse({"detail": message}, status, headers)
    title, back = _TITLES.get(status, "That did not work"), came_from(request)
    page = templates.get_template("error.html").render(title=title, message=message, back=back)
    return HTMLResponse(page.encode(errors="replace"), status)


def came_from(request: Request) -> str | None:
    """The path of our screen that held the link or the form, or None."""
    try:
        url = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return None
    # A proxy may pass on another Host than the browser's.
    is_ours = request.headers.get("sec-fetch-site") == "same-origin" or url.netloc == request.headers.get(
        "host"
    )
    path = own_path(urlunsplit(("", "", url.path, url.query, "")), "")
    return path if path and is_ours else None


def own_path(path: str, otherwise: str = "/") -> str:
    """The path if it stays on this server, or else `otherwise`."""
    return path if re.fullmatch(r"/(?!/)[^\\\x00-\x20]*", path) else otherwise
