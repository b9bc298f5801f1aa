"""A page's versions. What was fetched leaves here only as escaped text, a picture or a download."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter
from starlette.responses import Response

from watcher.actions.history import open_version
from watcher.store import catalogue, versions
from watcher.web import lookup
from watcher.web.lines import plain_lines
from watcher.web.lookup import Id, Offset
from watcher.web.screen import PER_SCREEN, Viewing, screenful
from watcher.web.wording import link

router = APIRouter()
_LINES_A_SCREEN = 2000


@router.get("/pages/{page_id}")
def list_versions(screen: Viewing, page_id: Id, offset: Offset = 0) -> Response:
    with screen.database.read() as connection:
        stored, page = lookup.page(connection, page_id)
        known = versions.list_versions(connection, page_id)
    rows, more = screenful(known[::-1][offset : offset + PER_SCREEN + 1])
    older = more and link(f"/pages/{page_id}", offset=offset + PER_SCREEN)
    return screen.show("versions.html", stored=stored, page=page, versions=known, rows=rows, older=older)


@router.get("/pages/{page_id}/versions/{number}")
def show_version(screen: Viewing, page_id: Id, number: Id, offset: Offset = 0) -> Response:
    with screen.database.read() as connection:
        stored, page = lookup.page(connection, page_id)
        info = lookup.version(versions.list_versions(connection, page_id), number)
        version = open_version(connection, stored.watch, page, info, screen.settings)
        has_shot = catalogue.has_screenshot(connection, page_id, number)
    end = offset + _LINES_A_SCREEN
    lines = [] if version.offers else plain_lines(version.blocks)
    later = end < len(lines or version.offers) and link(f"/pages/{page_id}/versions/{number}", offset=end)
    shown: dict[str, Any] = {"lines": lines[offset:end], "offers": version.offers[offset:end], "later": later}
    return screen.show("version.html", stored=stored, page=page, info=info, has_shot=has_shot, **shown)


@router.get("/pages/{page_id}/versions/{number}/raw")
def download_snapshot(screen: Viewing, page_id: Id, number: Id) -> Response:
    with screen.database.read() as connection:
        snapshot = lookup.found(versions.get_snapshot(connection, page_id, number), f"version {number}")
    headers = {
        "Content-Disposition": f'attachment; filename="page-{page_id}-version-{number}.bin"',
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return Response(snapshot.body, headers=headers, media_type="application/octet-stream")


@router.get("/pages/{page_id}/versions/{number}/screenshot")
def show_screenshot(screen: Viewing, page_id: Id, number: Id) -> Response:
    with screen.database.read() as connection:
        image = lookup.found(versions.get_screenshot(connection, page_id, number), "such screenshot")
    return Response(image, media_type="image/png" if image.startswith(b"\x89PNG") else "image/jpeg")
