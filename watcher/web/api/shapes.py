"""What the API takes and gives, and how its lists are paged."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Annotated, Any, Generic, TypeVar

from fastapi import APIRouter, Depends, Query, Request, Security
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from watcher.api.browse import Entry
from watcher.config.options import OPTIONS
from watcher.errors import UsageError
from watcher.model.events import EventType, Op, iso_time
from watcher.model.pages import Page, Result, Role, VersionInfo
from watcher.model.watch import Kind, StoredWatch, WatchState
from watcher.web.masking import masked

T = TypeVar("T")
Limit = Annotated[int, Query(ge=1, le=500)]
Time = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
_PROBLEMS = {
    400: "Bad input",
    401: "No valid token",
    403: "Sent by another site",
    404: "Not found",
    413: "Too large",
    503: "The database or Redis cannot be used",
}


class Problem(BaseModel):
    detail: str


class Listing(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="The address of the next page; null on the last.")


class PageOut(BaseModel):
    id: int
    url: str
    key: str | None = Field(description="An item's.")
    role: Role
    result: Result | None
    http: int | None
    reason: str | None
    checked_at: Time | None
    changed_at: Time | None
    due_at: Time | None
    version: int | None

    @classmethod
    def of(cls, page: Page) -> PageOut:
        values = {name: getattr(page, name) for name in cls.model_fields}
        times = {name: iso_time(at) for name, at in values.items() if name.endswith("_at") and at is not None}
        return cls.model_validate(values | times)


class WatchOut(BaseModel):
    id: int
    url: str
    name: str | None
    kind: Kind
    tags: list[str]
    state: WatchState = Field(description="`left` is paused for having left its file.")
    muted: bool
    file: str | None = Field(description="The file that owns it. Its options are changed there.")
    options: dict[str, Any] = Field(description="As in the configuration; channels lack their secrets.")
    page: PageOut = Field(description="Its page, or a site's seed.")

    @classmethod
    def of(cls, stored: StoredWatch, seed: Page) -> WatchOut:
        watch = stored.watch
        named = {name: getattr(watch, name) for name in ("id", "url", "name", "kind", "tags")}
        options = {name: value for name, value in masked(stored.options).items() if name in OPTIONS}
        standing = {"state": stored.state, "muted": stored.muted, "file": stored.origin}
        return cls.model_validate(named | standing | {"options": options, "page": PageOut.of(seed)})


class EditOut(BaseModel):
    op: Op
    section: str | None
    link: str | None
    before: str | None
    after: str | None
    ignored: str | None = Field(None, description="Why it does not count.")


class EventOut(BaseModel):
    """As a webhook gets it, and its place in the store."""

    id: str
    type: EventType
    time: Time
    watch: str
    url: str
    summary: str
    edits: list[EditOut]
    more_edits: int
    key: str | None = Field(None, description="An item's.")
    item: dict[str, Any] | None = Field(None, description="Its fields.")
    title: str | None = Field(None, description="A new page's.")
    text: str | None = Field(None, description="How a new page begins.")
    moved_from: str | None = Field(None, alias="from", description="A moved page's old address.")
    number: int = Field(description="Grows with each event: poll with `after` set to the last one seen.")
    watch_id: int
    page_id: int
    version: int | None
    since_version: int | None
    unread: bool

    @classmethod
    def of(cls, entry: Entry) -> EventOut:
        place = {name: getattr(entry, name) for name in ("number", "page_id", "version", "unread")}
        return cls(**entry.event.as_json(), **place, watch_id=entry.watch.id, since_version=entry.since)


class EventChange(BaseModel):
    unread: bool


class VersionOut(BaseModel):
    number: int
    time: Time
    result: str = Field(description="new, minor, changed or imported")
    title: str | None
    summary: str | None


class OfferOut(BaseModel):
    name: str | None
    price: str | None = Field(description="A decimal with a point.")
    currency: str | None
    availability: str | None
    sku: str | None
    seller: str | None
    location: str | None
    gtin: str | None
    brand: str | None
    link: str | None = Field(description="The product's own page.")
    doubt: str | None = Field(description="Where the page's evidence conflicts, and what settles it.")


class ItemOut(BaseModel):
    key: str
    title: str
    link: str | None
    fields: dict[str, Any]


class WholeVersion(VersionOut):
    text: str
    items: list[ItemOut] = Field(description="A spider's item; or, for its watch's page, all of that time.")
    offers: list[OfferOut]
    edits: list[EditOut] = Field(description="As judged when it was stored, the ignored ones included.")


class Comparison(BaseModel):
    old: VersionOut
    new: VersionOut
    edits: list[EditOut]


class PriceOut(OfferOut):
    watch_id: int
    page_id: int
    item: str = Field(description="Stays the same for one product, between observations of a page.")
    time: Time
    gone: bool
    source: str | None
    licence: str | None


def _with_options(schema: dict[str, Any]) -> None:
    schema["properties"] |= {name: {"description": said} for name, said in OPTIONS.items()}


class WatchIn(BaseModel):
    """An option is written as in the configuration, and null unsets it."""

    # The configuration's own reader validates the options, and words their faults.
    model_config = ConfigDict(extra="allow", json_schema_extra=_with_options)

    paused: bool | None = None
    muted: bool | None = None

    def options(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


async def _refuse_unstorable(request: Request) -> None:
    """Raises UsageError for a NUL or a lone surrogate in the body: JSON can spell what no database holds."""
    try:
        body = json.dumps(await request.json(), ensure_ascii=False)
    except (ValueError, RecursionError):  # the route has no body, or reports its faults itself
        return
    if re.search(r"(?<!\\)(?:\\\\)*\\u0000|[\ud800-\udfff]", body):
        raise UsageError("The request holds a null character, or half of a Unicode character.")


def problems(*statuses: int) -> dict[int | str, Any]:
    """These error replies, as FastAPI's `responses` documents them."""
    return {status: {"model": Problem, "description": _PROBLEMS[status]} for status in statuses}


def api_router() -> APIRouter:
    # The guard checks the token. This only declares it.
    token = Security(HTTPBearer(scheme_name="token", auto_error=False))
    dependencies = [token, Depends(_refuse_unstorable)]
    return APIRouter(prefix="/api/v1", dependencies=dependencies, responses=problems(401, 404))


def version_fields(info: VersionInfo) -> dict[str, Any]:
    return {name: getattr(info, name) for name in VersionOut.model_fields} | {"time": iso_time(info.time)}


def listing(request: Request, rows: Sequence[tuple[int, T]], limit: int, cursor: str = "after") -> Listing[T]:
    """A page of a list. `rows` has up to `limit` + 1 items, each with its value for the cursor."""
    onward = request.url.include_query_params(**{cursor: rows[limit - 1][0]}) if len(rows) > limit else None
    return Listing(
        items=[item for _, item in rows[:limit]], next=f"{onward.path}?{onward.query}" if onward else None
    )
