"""Watches and their pages."""

from __future__ import annotations

from fastapi import Request, Response
from sqlalchemy import Connection

from watcher.model.watch import Kind
from watcher.store import catalogue, pages
from watcher.store.catalogue import Choice, Standing
from watcher.store.watches import set_muted
from watcher.watches import manage, untrusted
from watcher.web import lookup
from watcher.web.api.shapes import Limit, Listing, PageOut, WatchIn, WatchOut, api_router, listing
from watcher.web.forms import unmasked
from watcher.web.lookup import Id, Offset, Words
from watcher.web.state import Shared

router = api_router()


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
    with server.workspace.database.read() as connection:
        found = catalogue.chosen_watches(
            connection, Choice(q, tag or None, kind, state), limit + 1, after=after
        )
    return listing(request, [(stored.id, WatchOut.of(stored, seed)) for stored, seed in found], limit)


@router.post("/watches", tags=["watches"], status_code=201, responses={200: {"model": WatchOut}})
def add_watch(server: Shared, response: Response, given: WatchIn) -> WatchOut:
    """Only `url` is needed. If it is watched already, that watch comes back unchanged, with status 200."""
    admitted = untrusted.admit(given.options(), server.settings)
    with server.workspace.database.write() as connection:
        stored, is_new = untrusted.add(connection, admitted, server.settings)
        if is_new:
            _switch(connection, stored.id, given)
        response.status_code = 201 if is_new else 200
        return _described(connection, stored.id)


@router.get("/watches/{watch_id}", tags=["watches"])
def get_watch(server: Shared, watch_id: Id) -> WatchOut:
    with server.workspace.database.read() as connection:
        return _described(connection, watch_id)


@router.patch("/watches/{watch_id}", tags=["watches"])
def change_watch(server: Shared, watch_id: Id, given: WatchIn) -> WatchOut:
    """What is not named stays. A watch from a file takes only `paused` and `muted`."""
    with server.workspace.database.write() as connection:
        stored = lookup.watch(connection, watch_id)
        if changes := unmasked(given.options(), stored.watch.notify):
            unset = [name for name, value in changes.items() if value is None]
            untrusted.edit(connection, stored, changes, unset, server.settings)
        _switch(connection, watch_id, given)
        return _described(connection, watch_id)


@router.delete("/watches/{watch_id}", tags=["watches"], status_code=204, response_class=Response)
def remove_watch(server: Shared, watch_id: Id) -> None:
    """Its history stays, and `paused: false` brings it back."""
    with server.workspace.database.write() as connection:
        manage.remove(connection, lookup.watch(connection, watch_id))


@router.post("/watches/{watch_id}/check", tags=["watches"], status_code=202)
def check_watch(server: Shared, watch_id: Id) -> WatchOut:
    """Make it due now. It has been checked when `page.checked_at` moves."""
    with server.workspace.database.write() as connection:
        untrusted.check_now(connection, lookup.watch(connection, watch_id))
        return _described(connection, watch_id)


@router.get("/watches/{watch_id}/pages", tags=["watches"])
def list_pages(
    request: Request,
    server: Shared,
    watch_id: Id,
    failing: bool = False,
    after: Offset = 0,
    limit: Limit = 100,
) -> Listing[PageOut]:
    """A site's pages, in the order in which they were found."""
    with server.workspace.database.read() as connection:
        lookup.watch(connection, watch_id)
        found = catalogue.site_pages(connection, watch_id, limit + 1, failing=failing, after=after)
    return listing(request, [(page.id, PageOut.of(page)) for page in found], limit)


def _switch(connection: Connection, watch_id: int, given: WatchIn) -> None:
    if given.paused is not None:
        (manage.pause if given.paused else manage.resume)(connection, lookup.watch(connection, watch_id))
    if given.muted is not None:
        set_muted(connection, watch_id, given.muted)


def _described(connection: Connection, watch_id: int) -> WatchOut:
    return WatchOut.of(lookup.watch(connection, watch_id), pages.seed_of(connection, watch_id))
