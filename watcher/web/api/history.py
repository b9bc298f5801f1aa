"""Events, versions and prices."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated

from fastapi import Query, Request

from watcher.api.browse import Price, Scope
from watcher.model.events import Edit, EventType, iso_time
from watcher.model.watch import Kind
from watcher.web import lookup
from watcher.web.api.shapes import (
    Comparison,
    EditOut,
    EventChange,
    EventOut,
    ItemOut,
    Limit,
    Listing,
    OfferOut,
    PriceOut,
    VersionOut,
    WholeVersion,
    api_router,
    listing,
    version_fields,
)
from watcher.web.lookup import Id, Number, Offset, Words
from watcher.web.state import Shared

router = api_router()


@router.get("/events", tags=["events"])
def list_events(
    request: Request,
    server: Shared,
    watch: Number = None,
    tag: Words = "",
    kind: Kind | None = None,
    type: Annotated[list[EventType] | None, Query()] = None,
    unread: bool | None = None,
    since: Annotated[datetime | None, Query(description="UTC, unless it has a zone.")] = None,
    before: Number = None,
    after: Number = None,
    limit: Limit = 100,
) -> Listing[EventOut]:
    """Newest first. With `after`, the events that followed that `number`, oldest first."""
    moment = since.replace(tzinfo=since.tzinfo or UTC).timestamp() if since else None
    scope = Scope(tag or None, kind, tuple(type or ()), watch_id=watch, since=moment)
    found = server.browse.entries(scope, limit + 1, unread=unread, before=before, after=after)
    rows = [(entry.number, EventOut.of(entry)) for entry in found]
    return listing(request, rows, limit, "before" if after is None else "after")


@router.get("/events/{event_id}", tags=["events"])
def get_event(server: Shared, event_id: str) -> EventOut:
    return EventOut.of(lookup.entry(server.browse, event_id))


@router.patch("/events/{event_id}", tags=["events"])
def mark_event(server: Shared, event_id: str, given: EventChange) -> EventOut:
    server.browse.set_unread(lookup.entry(server.browse, event_id).number, given.unread)
    return EventOut.of(lookup.entry(server.browse, event_id))


@router.get("/pages/{page_id}/versions", tags=["versions"])
def list_versions(
    request: Request, server: Shared, page_id: Id, after: Offset = 0, limit: Limit = 100
) -> Listing[VersionOut]:
    """By number. A watch's `page.id` and an event's `page_id` lead here."""
    _, page = lookup.page(server.browse, page_id)
    later = [info for info in server.watcher.versions(page) if info.number > after]
    chosen = sorted(later, key=lambda info: info.number)[: limit + 1]
    return listing(request, [(info.number, VersionOut(**version_fields(info))) for info in chosen], limit)


@router.get("/pages/{page_id}/versions/{number}", tags=["versions"])
def get_version(server: Shared, page_id: Id, number: Id) -> WholeVersion:
    """Its text is read under the watch's present rules."""
    _, page = lookup.page(server.browse, page_id)
    info = lookup.version(server.watcher.versions(page), number)
    version = server.watcher.version(page, info.number)
    edits = _edits(server.browse.edits(page_id, number))
    offers = [OfferOut(**offer.as_json()) for offer in version.offers]
    items = [ItemOut(**item.as_json()) for item in version.items]
    return WholeVersion(**version_fields(info), text=version.text, offers=offers, items=items, edits=edits)


@router.get("/pages/{page_id}/compare/{old}/{new}", tags=["versions"])
def compare_versions(server: Shared, page_id: Id, old: Id, new: Id) -> Comparison:
    """Every edit between any two versions, judged under the watch's present rules."""
    _, page = lookup.page(server.browse, page_id)
    known = server.watcher.versions(page)
    first, second = lookup.version(known, old), lookup.version(known, new)
    edits = server.watcher.full_diff(page, old, new).edits
    earlier, later = (VersionOut(**version_fields(info)) for info in (first, second))
    return Comparison(old=earlier, new=later, edits=_edits(edits))


@router.get("/prices", tags=["prices"])
def list_prices(
    request: Request,
    server: Shared,
    watch: Number = None,
    item: str | None = None,
    q: Words = "",
    history: bool = False,
    after: Offset = 0,
    limit: Limit = 100,
) -> Listing[PriceOut]:
    """What is on offer now, or with `history` every observation; oldest first."""
    found = server.browse.prices(limit + 1, watch_id=watch, item=item, words=q, history=history, after=after)
    return listing(request, [(price.id, _price(price)) for price in found], limit)


def _edits(edits: Iterable[Edit]) -> list[EditOut]:
    return [EditOut(**edit.as_json()) for edit in edits]


def _price(price: Price) -> PriceOut:
    seen, offer = price.observation, price.observation.offer
    place = {
        "watch_id": price.watch_id,
        "item": offer.item,
        "time": iso_time(seen.time),
        "gone": seen.gone,
        "page_id": seen.page_id,
    }
    return PriceOut.model_validate(
        offer.as_json() | place | {"source": offer.source, "licence": offer.licence}
    )
