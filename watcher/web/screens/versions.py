"""A page's versions. What was fetched leaves here only as escaped text, a picture or a download."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter
from starlette.responses import Response

from watcher.diff.align import differences
from watcher.documents.folding import fold
from watcher.documents.passages import marked
from watcher.errors import PageError
from watcher.history.file_names import ending_of, stem_of
from watcher.history.past import narrowing_rules
from watcher.history.search import needles_of
from watcher.model.content import Block, Version
from watcher.model.pages import rules_for
from watcher.web import lookup
from watcher.web.lines import Line, plain_lines
from watcher.web.lookup import Id, Number, Offset, Words
from watcher.web.screen import PER_SCREEN, Viewing, screenful
from watcher.web.wording import link

router = APIRouter()
_LINES_A_SCREEN = 2000


@router.get("/pages/{page_id}")
def list_versions(screen: Viewing, page_id: Id, offset: Offset = 0) -> Response:
    stored, page = lookup.page(screen.browse, page_id)
    known = screen.watcher.versions(page)
    rows, more = screenful(known[::-1][offset : offset + PER_SCREEN + 1])
    older = more and link(f"/pages/{page_id}", offset=offset + PER_SCREEN)
    return screen.show("versions.html", stored=stored, page=page, versions=known, rows=rows, older=older)


@router.get("/pages/{page_id}/versions/{number}")
def show_version(
    screen: Viewing, page_id: Id, number: Id, offset: Number = None, q: Words = "", whole: bool = False
) -> Response:
    """With `q`, those words are marked, and it opens at the screenful that has them first.

    With `whole`, it has the lines too that the watch's rules leave out.
    """
    stored, page = lookup.page(screen.browse, page_id)
    info = lookup.version(screen.watcher.versions(page), number)
    narrowing = narrowing_rules(rules_for(stored.watch, page))
    watched = everything = screen.watcher.version(page, info.number)
    if narrowing:
        with nullcontext() if whole else suppress(PageError):  # the whole page may be beyond the limits
            everything = screen.watcher.version(page, info.number, whole=True)
    version = everything if whole else watched
    has_shot = screen.browse.has_screenshot(page_id, number)
    lines: Sequence[Block | Line] = version.blocks if version.items else plain_lines(version.blocks)
    lines, needles = [] if version.offers else lines, needles_of(q) if fold(q) else []
    holding = [k for k, line in enumerate(lines) if needles and all(map(fold(line.text).count, needles))]
    left_out = _left_out(everything, watched) if narrowing else set()
    start = min(holding, default=0) // _LINES_A_SCREEN * _LINES_A_SCREEN if offset is None else offset
    end = start + _LINES_A_SCREEN
    shown: dict[str, Any] = {
        "lines": lines[start:end],
        "marks": {k - start: marked(lines[k].text, needles) for k in holding if start <= k < end},
        "left_out": {k - start for k in left_out if whole},
        "left_out_count": len(left_out),
        "narrowing": narrowing,
        "whole": whole,
        "q": q,
        "offers": version.offers[start:end],
        "later": end < len(lines or version.offers)
        and link(f"/pages/{page_id}/versions/{number}", q=q, whole=whole or None, offset=end),
    }
    return screen.show("version.html", stored=stored, page=page, info=info, has_shot=has_shot, **shown)


@router.get("/pages/{page_id}/versions/{number}/raw")
def download_snapshot(screen: Viewing, page_id: Id, number: Id) -> Response:
    snapshot = lookup.found(screen.browse.snapshot(page_id, number), f"version {number}")
    _, page = lookup.page(screen.browse, page_id)
    info = lookup.version(screen.watcher.versions(page), number)
    return _download(snapshot.body, stem_of(page, info) + ending_of(snapshot))


@router.get("/pages/{page_id}/versions/{number}/evidence")
def download_evidence(screen: Viewing, page_id: Id, number: Id) -> Response:
    _, page = lookup.page(screen.browse, page_id)
    info = lookup.version(screen.watcher.versions(page), number)
    document = screen.watcher.evidence(page, number).encode(errors="replace")
    return _download(document, f"{stem_of(page, info)}-evidence.html")


@router.get("/pages/{page_id}/versions/{number}/screenshot")
def show_screenshot(screen: Viewing, page_id: Id, number: Id) -> Response:
    image = lookup.found(screen.browse.screenshot(page_id, number), "such screenshot")
    return Response(image, media_type="image/png" if image.startswith(b"\x89PNG") else "image/jpeg")


def _left_out(whole: Version, watched: Version) -> set[int]:
    """The places of the whole page's lines that the watch does not read in full."""
    texts = [block.text for block in whole.blocks]
    hunks = differences(texts, [block.text for block in watched.blocks])
    missing = {id(whole.blocks[k]) for gone, _ in hunks for k in gone}
    lines = plain_lines(whole.blocks)
    return {k for k, line in enumerate(lines) if not missing.isdisjoint(map(id, line.blocks))}


def _download(body: bytes, name: str) -> Response:
    plain = name.encode("ascii", "replace").decode().replace("?", "_")
    headers = {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return Response(body, headers=headers, media_type="application/octet-stream")
