"""Items: a spider's, and those that a page, a feed or a data file lists."""

from __future__ import annotations

from typing import Annotated, Any

from fastapi import Query, Request
from pydantic import Field

from watcher.api import Watcher
from watcher.errors import UsageError
from watcher.model.events import iso_time
from watcher.model.pages import Page
from watcher.web import lookup
from watcher.web.api.shapes import (
    EditOut,
    ItemOut,
    Limit,
    Listing,
    Time,
    VersionOut,
    api_router,
    listing,
    version_fields,
)
from watcher.web.lookup import Id, Number, Offset
from watcher.web.state import Shared

router = api_router()


class ListedItem(ItemOut):
    id: int | None = Field(
        None, description="A spider's item has one, for `/items/{id}`. It is its `page_id`."
    )
    version: int = Field(description="That of a spider's item, or else of the page that lists it.")
    removed: bool = Field(False, description="Its fields are then the last that it had.")
    changed_at: Time | None = Field(None, description="When a spider's item came, last changed or went.")


class ItemVersion(VersionOut):
    fields: dict[str, Any] | None = Field(description="Null for the version in which it was removed.")
    edits: list[EditOut] = Field(description="Since the version before. `section` is the field.")


@router.get("/watches/{watch_id}/items", tags=["items"])
def list_items(
    request: Request,
    server: Shared,
    watch_id: Id,
    removed: Annotated[bool, Query(description="A spider's removed items, in place of the others.")] = False,
    after: Offset = 0,
    limit: Limit = 100,
) -> Listing[ListedItem]:
    """A spider's items, in the order in which they were found; or those that the watch's page lists now."""
    if lookup.watch(server.browse, watch_id).watch.kind == "spider":
        pages = server.browse.item_pages(watch_id, limit + 1, removed=removed, after=after)
        return listing(request, [(page.id, _stored(server.watcher, page)) for page in pages], limit)
    if removed:
        raise UsageError("Only a spider keeps its removed items. A page's are in its events.")
    return list_page_items(request, server, server.browse.seed(watch_id).id, None, after, limit)


@router.get("/pages/{page_id}/items", tags=["items"])
def list_page_items(
    request: Request,
    server: Shared,
    page_id: Id,
    version: Number = None,
    after: Offset = 0,
    limit: Limit = 100,
) -> Listing[ListedItem]:
    """The cards, entries, rows or records of a version. By default those of the newest."""
    _, page = lookup.page(server.browse, page_id)
    known = server.watcher.versions(page)
    if not known and version is None:
        return Listing(items=[], next=None)
    info = known[-1] if version is None else lookup.version(known, version)
    chosen = server.browse.listed_items(page, info)[after : after + limit + 1]
    rows = [
        (n, ListedItem(**item.as_json(), version=info.number)) for n, item in enumerate(chosen, after + 1)
    ]
    found = listing(request, rows, limit)
    # A check between two requests must not shift the list.
    if found.next and version is None:
        found.next = (
            f"/api/v1/pages/{page_id}/items?version={info.number}&after={after + limit}&limit={limit}"
        )
    return found


@router.get("/items/{item_id}", tags=["items"])
def get_item(server: Shared, item_id: Id) -> ListedItem:
    """One of a spider's items. Its events have this id as their `page_id`."""
    return _stored(server.watcher, _item_page(server.watcher, item_id))


@router.get("/items/{item_id}/versions", tags=["items"])
def list_item_versions(
    request: Request, server: Shared, item_id: Id, after: Offset = 0, limit: Limit = 100
) -> Listing[ItemVersion]:
    """Its fields in each version, oldest first."""
    page, rows = _item_page(server.watcher, item_id), []
    for info in [info for info in server.watcher.versions(page) if info.number > after][: limit + 1]:
        item = server.browse.item(page.id, info.number)
        edits = [EditOut(**edit.as_json()) for edit in server.browse.edits(page.id, info.number)]
        fields = dict(item.fields) if item else None
        rows.append((info.number, ItemVersion(**version_fields(info), fields=fields, edits=edits)))
    return listing(request, rows, limit)


def _item_page(watcher: Watcher, item_id: int) -> Page:
    page = watcher.browse.page(item_id)
    return lookup.found(page if page and page.role == "item" else None, f"item {item_id}")


def _stored(watcher: Watcher, page: Page) -> ListedItem:
    number, is_removed = page.version or 1, page.result == "removed"
    item = watcher.browse.item(page.id, number - is_removed)
    # Retention may have erased what a removed item held.
    described = item.as_json() if item else {"key": page.key, "title": page.key, "link": None, "fields": {}}
    changed_at = iso_time(page.changed_at) if page.changed_at else None
    return ListedItem(**described, id=page.id, version=number, removed=is_removed, changed_at=changed_at)
