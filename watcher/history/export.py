"""The stored history as flat rows."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.errors import WatcherError
from watcher.history import prices
from watcher.history.past import is_run_log, open_version
from watcher.model.events import iso_time
from watcher.model.pages import Page
from watcher.model.watch import Watch
from watcher.store.events import event_of
from watcher.store.exports import event_rows
from watcher.store.pages import pages_of
from watcher.store.versions import list_versions
from watcher.store.watches import all_watches
from watcher.watches.scope import Scope

logger = logging.getLogger(__name__)
Rows = Iterator[Mapping[str, object]]
_EDIT = ("op", "section", "before", "after", "link")
_MOVE = ("old_price", "new_price", "currency", "percent")
_PRICE = re.compile(r"(-?\d+\.\d+)(?: ([A-Z]{3}))?")  # as Offer.price_text writes it
# The columns that hold watcher's own figures and times, as text
NUMBERS = frozenset({"price", "old_price", "new_price", "percent"})
TIMES = frozenset({"time", "checked", "changed", "due"})


@dataclass(frozen=True, slots=True)
class Selection:
    connection: Connection
    settings: Settings
    scope: Scope
    since: float = 0.0

    def watches(self) -> list[Watch]:
        return [stored.watch for stored in all_watches(self.connection) if self.scope.has_watch(stored.id)]

    def pages(self) -> Iterator[tuple[Watch, Page]]:
        for watch in self.watches():
            found = pages_of(self.connection, watch.id)
            yield from ((watch, page) for page in found if self.scope.has_page(watch.id, page.id))


@dataclass(frozen=True, slots=True)
class Export:
    columns: Sequence[str]
    rows: Callable[[Selection], Rows]


def _changes(chosen: Selection) -> Rows:
    """A row for each edit that alerted, and one for an event that has none."""
    for row in event_rows(chosen.connection, chosen.since):
        if chosen.scope.has_page(row.watch_id, row.page_id):
            event = event_of(row).as_json()
            edits = event.pop("edits") or [{}]
            for edit in edits:
                move = _move(edit.get("before"), edit.get("after")) if row.type == "price.changed" else {}
                yield event | {"event": event["id"], "version": row.version} | edit | move


def _move(before: str | None, after: str | None) -> dict[str, str | None]:
    """The figures of two prices. Across currencies there is only the new one."""
    (old, old_currency), (new, currency) = (
        found.groups() if (found := _PRICE.fullmatch(text or "")) else (None, None)
        for text in (before, after)
    )
    if old_currency and currency and old_currency != currency:
        old = None
    percent = (
        f"{(Decimal(new) - Decimal(old)) * 100 / abs(Decimal(old)):.2f}"
        if new and old and Decimal(old)
        else None
    )
    return dict(zip(_MOVE, (old, new, currency or old_currency, percent), strict=True))


def _versions(chosen: Selection) -> Rows:
    for watch, page in chosen.pages():
        if is_run_log(watch, page):
            continue
        for info in list_versions(chosen.connection, page.id):
            if info.time < chosen.since:
                continue
            try:
                text = open_version(chosen.connection, watch, page, info, chosen.settings).text
            except WatcherError as error:
                logger.warning(
                    "Version %d of %s is exported without its text: %s", info.number, page.url, error
                )
                text = None
            place = {
                "watch": watch.label,
                "url": page.url,
                "key": page.key,
                "version": info.number,
                "time": iso_time(info.time),
            }
            yield place | {"result": info.result, "title": info.title, "summary": info.summary, "text": text}


def _prices(chosen: Selection) -> Rows:
    since = iso_time(chosen.since)
    for series in prices.price_series(chosen.connection, chosen.watches(), None, history=True):
        last = None
        for line, seen in zip(series.lines(), series.observations, strict=True):
            price = None if seen.gone else seen.offer.price_text
            if str(line["time"]) >= since:
                yield _move(last, price) | line
            last = price or last


def _pages(chosen: Selection) -> Rows:
    for watch, page in chosen.pages():
        if (page.checked_at or 0.0) >= chosen.since:
            times = {"checked": page.checked_at, "changed": page.changed_at, "due": page.due_at}
            state = {
                name: getattr(page, name)
                for name in ("url", "role", "result", "http", "reason", "version", "key")
            }
            yield {"watch": watch.label} | state | {name: at and iso_time(at) for name, at in times.items()}


EXPORTS = {
    "changes": Export(
        ("time", "watch", "url", "type", "summary", *_EDIT, "version", "event", "more_edits", "key", *_MOVE),
        _changes,
    ),
    "versions": Export(
        ("time", "watch", "url", "version", "result", "title", "summary", "text", "key"), _versions
    ),
    "prices": Export((*prices.COLUMNS, "old_price", "new_price", "percent"), _prices),
    "pages": Export(
        ("watch", "url", "role", "result", "http", "reason", "version", "checked", "changed", "due", "key"),
        _pages,
    ),
}
