"""A page's versions. What was fetched leaves here only as escaped text, a picture or a download."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter
from starlette.responses import Response

from watcher.documents.folding import fold
from watcher.documents.passages import marked
from watcher.documents.sniff import sniff
from watcher.model.content import Block
from watcher.web import lookup
from watcher.web.lines import Line, plain_lines
from watcher.web.lookup import Id, Number, Offset, Words
from watcher.web.screen import PER_SCREEN, Viewing, screenful
from watcher.web.wording import link

router = APIRouter()
_LINES_A_SCREEN = 2000
# A page is saved as text, so that opening the file runs none of its scripts.
_ENDINGS = {"pdf": "pdf", "csv": "csv", "json": "json", "zip": "zip", "gzip": "gz", "binary": "bin"}


@router.get("/pages/{page_id}")
def list_versions(screen: Viewing, page_id: Id, offset: Offset = 0) -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    known = screen.watcher.versions(page)
    rows, more = screenful(known[::-1][offset : offset + PER_SCREEN + 1])
    older = more and link(f"/pages/{page_id}", offset=offset + PER_SCREEN)
    return screen.show("versions.html", stored=stored, page=page, versions=known, rows=rows, older=older)


@router.get("/pages/{page_id}/versions/{number}")
def show_version(screen: Viewing, page_id: Id, number: Id, offset: Number = None, q: Words = "") -> Response:
    """With `q`, those words are marked, and it opens at the screenful that has them first."""
    stored, page = lookup.page(screen.browse, page_id)
    info = lookup.version(screen.watcher.versions(page), number)
    version = screen.watcher.version(page, info.number)
    has_shot = screen.browse.has_screenshot(page_id, number)
    lines: Sequence[Block | Line] = version.blocks if version.items else plain_lines(version.blocks)
    lines, needle = [] if version.offers else lines, fold(q).strip()
    holding = [k for k, line in enumerate(lines) if needle and needle in fold(line.text)]
    start = min(holding, default=0) // _LINES_A_SCREEN * _LINES_A_SCREEN if offset is None else offset
    end = start + _LINES_A_SCREEN
    shown: dict[str, Any] = {
        "lines": lines[start:end],
        "marks": {k - start: marked(lines[k].text, [needle]) for k in holding if start <= k < end},
        "offers": version.offers[start:end],
        "later": end < len(lines or version.offers)
        and link(f"/pages/{page_id}/versions/{number}", q=q, offset=end),
    }
    return screen.show("version.html", stored=stored, page=page, info=info, has_shot=has_shot, **shown)


@router.get("/pages/{page_id}/versions/{number}/raw")
def download_snapshot(screen: Viewing, page_id: Id, number: Id) -> Response:
    snapshot = lookup.found(screen.browse.snapshot(page_id, number), f"version {number}")
    ending = _ENDINGS.get(sniff(snapshot.body, snapshot.content_type), "txt")
    headers = {
        "Content-Disposition": f'attachment; filename="page-{page_id}-version-{number}.{ending}"',
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return Response(snapshot.body, headers=headers, media_type="application/octet-stream")


@router.get("/pages/{page_id}/versions/{number}/screenshot")
def show_screenshot(screen: Viewing, page_id: Id, number: Id) -> Response:
    image = lookup.found(screen.browse.screenshot(page_id, number), "such screenshot")
    return Response(image, media_type="image/png" if image.startswith(b"\x89PNG") else "image/jpeg")
