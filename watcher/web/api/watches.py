"""Watches and their pages."""

from __future__ import annotations

import time

from fastapi import Request, Response
from pydantic import BaseModel, Field

from watcher.api.browse import Browse, Choice, Standing
from watcher.model.watch import Kind
from watcher.watches import untrusted
from watcher.web import lookup
from watcher.web.api.shapes import Limit, Listing, PageOut, WatchIn, WatchOut, api_router, listing
from watcher.web.lookup import Id, Offset, Words
from watcher.web.masking import unmasked
from watcher.web.state import Shared

router = api_router()


class Progress(BaseModel):
    waiting: int = Field(description="How many of its pages are due.")
    page: PageOut = Field(description="The last of those; with none, its seed.")


class TagOut(BaseModel):
    name: str
    watches: int = Field(description="How many have it, the removed ones apart.")


@router.get("/watches", tags=["watches"])
def list_watches(
    request: Request,
    server: Shared,
    q: Words = "",
    tag: Words = "",
    kind: Kind | None = None,
    state: Standing | None = None,
    after: Offset = 0,
    limit: Limit = 100,
) -> Listing[WatchOut]:
    """In the order in which they were added. `q` has words of the name or the address."""
    found = server.browse.chosen_watches(Choice(q, tag or None, kind, state), limit + 1, after=after)
    return listing(request, [(stored.id, WatchOut.of(stored, seed)) for stored, seed in found], limit)


@router.post("/watches", tags=["watches"], status_code=201, responses={200: {"model": WatchOut}})
def add_watch(server: Shared, response: Response, given: WatchIn, second: bool = True) -> WatchOut:
    """Only `url` is needed. If it is watched already, that watch comes back unchanged, with status 200.

    Under another `name` it is watched a second time, unless `second` is false.
    """
    admitted = untrusted.admit(given.options(), server.settings)
    ((stored, is_new),) = server.browse.add([admitted], second=second, paused=given.paused, muted=given.muted)
    response.status_code = 201 if is_new else 200
    return _described(server.browse, stored.id)


@router.get("/watches/{watch_id}", tags=["watches"])
def get_watch(server: Shared, watch_id: Id) -> WatchOut:
    return _described(server.browse, watch_id)


@router.patch("/watches/{watch_id}", tags=["watches"])
def change_watch(server: Shared, watch_id: Id, given: WatchIn) -> WatchOut:
    """What is not named stays. A watch from a file takes only `paused` and `muted`."""
    stored = lookup.watch(server.browse, watch_id)
    changes = unmasked(given.options(), stored.watch)
    server.browse.edit(watch_id, changes, paused=given.paused, muted=given.muted)
    return _described(server.browse, watch_id)


@router.delete("/watches/{watch_id}", tags=["watches"], status_code=204, response_class=Response)
def remove_watch(server: Shared, watch_id: Id) -> None:
    """Its history stays, and `paused: false` brings it back."""
    server.watcher.remove(lookup.watch(server.browse, watch_id))


@router.post("/watches/{watch_id}/check", tags=["watches"], status_code=202)
def check_watch(server: Shared, watch_id: Id) -> WatchOut:
    """Make it due now, with all its pages. `/progress` tells when they have been checked."""
    server.watcher.make_due(lookup.watch(server.browse, watch_id))
    return _described(server.browse, watch_id)


@router.get("/watches/{watch_id}/pages", tags=["watches"])
def list_pages(
    request: Request,
    server: Shared,
    watch_id: Id,
    failing: bool = False,
    after: Offset = 0,
    limit: Limit = 100,
) -> Listing[PageOut]:
    """A site's pages or a spider's items, in the order in which they were found."""
    lookup.watch(server.browse, watch_id)
    found = server.browse.pages(watch_id, limit + 1, state="failing" if failing else None, after=after)
    return listing(request, [(page.id, PageOut.of(page)) for page in found], limit)


@router.get("/watches/{watch_id}/progress", tags=["watches"])
def get_progress(server: Shared, watch_id: Id) -> Progress:
    lookup.watch(server.browse, watch_id)
    waiting, last = server.browse.waiting_pages(watch_id, time.time())
    return Progress(waiting=waiting, page=PageOut.of(last or server.browse.seed(watch_id)))


@router.post("/pages/{page_id}/check", tags=["watches"], status_code=202)
def check_page(server: Shared, page_id: Id) -> PageOut:
    """Make one page due now."""
    server.browse.make_page_due(lookup.page(server.browse, page_id)[1])
    return PageOut.of(lookup.page(server.browse, page_id)[1])


@router.get("/tags", tags=["watches"])
def list_tags(request: Request, server: Shared, offset: Offset = 0, limit: Limit = 100) -> Listing[TagOut]:
    """In alphabetical order. Their case makes no difference. `/actions` adds them and takes them off."""
    tags = [TagOut(name=name, watches=count) for name, count in server.browse.count_tags().items()]
    return listing(request, list(enumerate(tags, 1))[offset : offset + limit + 1], limit, "offset")


def _described(browse: Browse, watch_id: int) -> WatchOut:
    return WatchOut.of(lookup.watch(browse, watch_id), browse.seed(watch_id))
