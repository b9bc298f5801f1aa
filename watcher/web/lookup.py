"""From the numbers in an address to what they stand for, or a 404."""

from __future__ import annotations

from typing import Annotated, Literal, TypeVar

from fastapi import HTTPException, Path, Query

from watcher.api import Watcher
from watcher.api.browse import Browse, Entry
from watcher.api.channels import Destination
from watcher.model.pages import Page, VersionInfo
from watcher.model.watch import StoredWatch

T = TypeVar("T")
LARGEST = 2**31 - 1  # PostgreSQL refuses to compare its integers with more

Id = Annotated[int, Path(ge=1, le=LARGEST)]
Number = Annotated[int | None, Query(ge=0, le=LARGEST)]
Offset = Annotated[int, Query(ge=0, le=LARGEST)]
AnyKind = Literal["", "page", "site", "price", "spider"]
Words = Annotated[str, Query(max_length=300)]


def watch(browse: Browse, watch_id: int) -> StoredWatch:
    return found(browse.watch(watch_id), f"watch {watch_id}")


def page(browse: Browse, page_id: int) -> tuple[StoredWatch, Page]:
    stored = found(browse.page(page_id), f"page {page_id}")
    return watch(browse, stored.watch_id), stored


def entry(browse: Browse, event_id: str) -> Entry:
    return found(browse.entry(event_id), "such change")


def channel(watcher: Watcher, channel_id: str) -> Destination:
    return found(watcher.alerts.destination(channel_id), "such channel")


def version(history: list[VersionInfo], number: int) -> VersionInfo:
    return found(next((info for info in history if info.number == number), None), f"version {number}")


def found(value: T | None, what: str) -> T:
    if value is None:
        raise HTTPException(404, f"There is no {what}. It may have been pruned or removed.")
    return value
