"""Routes that are neither screens nor the API: health, the page for site owners, and assets."""

from __future__ import annotations

from fastapi import APIRouter
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response

from watcher.check.metrics import CONTENT_TYPE, metrics
from watcher.errors import StoreError
from watcher.web import bot, lookup
from watcher.web.api.shapes import problems
from watcher.web.state import Shared
from watcher.web.templating import ASSETS, asset

router = APIRouter(tags=["service"])


@router.get("/health", responses={503: {"model": dict[str, str], "description": "No usable database"}})
def health(server: Shared) -> Response:
    """Whether the server can read its database. It needs no token, and tells nothing else."""
    try:
        server.browse.count_unread(1)
    except StoreError:
        return JSONResponse({"status": "unavailable"}, 503)
    return JSONResponse({"status": "ok"})


@router.get("/metrics", response_class=PlainTextResponse, responses=problems(401))
def prometheus_metrics(server: Shared) -> Response:
    """What `watcher status` shows, for Prometheus."""
    return Response(metrics(server.workspace), media_type=CONTENT_TYPE)


@router.get("/bot", include_in_schema=False)
def for_site_owners(server: Shared) -> Response:
    return HTMLResponse(bot.page(server.settings, server.watcher.browse.sends_credentials()))


@router.get("/static/{name}", include_in_schema=False)
def static(name: str) -> Response:
    media_type = lookup.found(ASSETS.get(name), "such file")
    return Response(
        asset(name), headers={"Cache-Control": "private, max-age=31536000"}, media_type=media_type
    )
