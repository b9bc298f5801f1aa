"""Opening and comparing stored versions."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.diff.items import as_edits, diff_fields, diff_items
from watcher.documents.items import item_of, read_items
from watcher.errors import PageError, UsageError
from watcher.model.content import Version
from watcher.model.events import Edit
from watcher.model.items import Item, ItemChange
from watcher.model.pages import Page, VersionInfo, rules_for
from watcher.model.watch import Watch
from watcher.noise.compare import compare
from watcher.noise.judge import Context
from watcher.noise.rules.apply import silence_fields
from watcher.prices.alerts import compare_offers
from watcher.reading import read
from watcher.store import items, versions
from watcher.store.versions import IMPORTED
from watcher.times import local, moment

When = str | int  # a version's number, a date, a time, or an age such as "7d"


class Diff(NamedTuple):
    old: VersionInfo
    new: VersionInfo
    edits: tuple[Edit, ...]


def all_versions(connection: Connection, page: Page) -> list[VersionInfo]:
    if found := versions.list_versions(connection, page.id):
        return found
    how = "A run of the spider" if page.url.startswith("spider:") else "`watcher check`"
    why = f"Its last check: {page.reason}" if page.reason else f"{how} fetches the first."
    raise UsageError(f"{page.url} has no version yet. {why}")


def version_at(connection: Connection, page: Page, when: When | None) -> VersionInfo:
    """The version that `when` names, or else the newest."""
    known = all_versions(connection, page)
    return known[-1] if when is None else pick(known, when, time.time())


def is_run_log(watch: Watch, page: Page) -> bool:
    """Whether the page is a spider's seed, whose versions stand for runs and hold no text of their own."""
    return watch.kind == "spider" and page.role == "seed"


def pick(history: Sequence[VersionInfo], when: When, now: float, *, or_first: bool = False) -> VersionInfo:
    """The version with this number, or the one in force at this date, time, or age ("7d").

    With `or_first`, a time before the history began gives its first version.
    """
    if re.fullmatch(r"v?\d{1,7}", text := str(when)):
        for info in history:
            if info.number == int(text.lstrip("v")):
                return info
        numbers = [info.number for info in history]
        raise UsageError(f"There is no version {text}; this page has {min(numbers)} to {max(numbers)}.")
    until = moment(text, now, day_ends=True)
    if earlier := [info for info in history if info.time <= until]:
        return earlier[-1]
    if or_first:
        return history[0]
    first = local(history[0].time)
    raise UsageError(f"No version is as old as {text}; the first is of {first:%Y-%m-%d %H:%M}.")


def pick_two(
    history: Sequence[VersionInfo], old: When | None, new: When | None, *, newest: bool
) -> tuple[VersionInfo, VersionInfo]:
    now = time.time()
    if new is not None:
        last = pick(history, new, now)
    else:
        last = last_change(history) if old is None and not newest else history[-1]
    return before(history, last) if old is None else pick(history, old, now, or_first=True), last


def last_change(history: Sequence[VersionInfo]) -> VersionInfo:
    """The newest version that was a change, or else the newest."""
    changes = [
        info for info in history if info.result == "changed" or (info.result == IMPORTED and info.summary)
    ]
    return (changes or history)[-1]


def before(history: Sequence[VersionInfo], info: VersionInfo) -> VersionInfo:
    if position := history.index(info):
        return history[position - 1]
    raise UsageError(f"Version {info.number} is this page's first, so there is nothing to compare it with.")


def narrowing_rules(watch: Watch) -> list[str]:
    """The names of the options by which it leaves text out."""
    has_text = watch.kind not in ("price", "spider")
    return [name for name in ("select", "exclude", "ignore") if has_text and getattr(watch, name)]


def unnarrowed(watch: Watch) -> Watch:
    """The watch without `select`, `exclude` and `ignore`."""
    return replace(watch, select=(), exclude=(), ignore=()) if narrowing_rules(watch) else watch


def open_version(
    connection: Connection, watch: Watch, page: Page, info: VersionInfo, settings: Settings
) -> Version:
    """Read a stored version under today's rules, or whole where those rules do not fit it."""
    snapshot = versions.get_snapshot(connection, page.id, info.number)
    if snapshot is None:
        raise UsageError(f"Version {info.number} of {page.url} is no longer stored.")
    if info.result == IMPORTED:  # another monitor's rendering, to which its own rules were applied
        return read(snapshot, Watch(watch.url), settings.limits)
    try:
        return read(snapshot, rules_for(watch, page), settings.limits)
    except PageError:
        return read(snapshot, Watch(watch.url, encoding=watch.encoding), settings.limits)


def open_whole(
    connection: Connection, watch: Watch, page: Page, info: VersionInfo, settings: Settings
) -> Version:
    """As `open_version`, but a spider's run, which stores no text of its own, has the items of its time."""
    if is_run_log(watch, page):
        return read_items(page.url, _items_at(connection, watch, info.time))
    return open_version(connection, watch, page, info, settings)


def edits_between(
    connection: Connection, watch: Watch, page: Page, old: VersionInfo, new: VersionInfo, settings: Settings
) -> tuple[Edit, ...]:
    """Every edit, judged under today's rules."""
    if is_run_log(watch, page):
        period = min(old.time, new.time), max(old.time, new.time)
        changes = diff_items(*(_items_at(connection, watch, v.time, period) for v in (old, new)))
        return tuple(edit for change in changes for edit in _titled_edits(change))
    earlier, later = (open_version(connection, watch, page, info, settings) for info in (old, new))
    if watch.kind == "spider":
        return silence_fields(
            diff_fields(*(next(iter(side.items), None) for side in (earlier, later))), watch
        )
    if earlier.offers and later.offers:
        return compare_offers(earlier.offers, later.offers, watch)[0]
    return compare(earlier, later, watch, Context(settings.model))


def stored_item(connection: Connection, page_id: int, number: int) -> Item | None:
    """A spider's item in one version. None if it was removed then, or that version is erased or damaged."""
    snapshot = versions.if_whole(versions.get_snapshot, connection, page_id, number)
    return item_of(snapshot) if snapshot else None


def _titled_edits(change: ItemChange) -> Iterator[Edit]:
    for edit in as_edits([change]):
        yield replace(edit, title=change.item.title, whole=change.op != "changed")


def _items_at(
    connection: Connection, watch: Watch, at: float, changed_in: tuple[float, float] | None = None
) -> list[Item]:
    numbers = items.versions_at(connection, watch.id, at, changed_in)
    return [item for version in numbers if (item := stored_item(connection, *version))]
