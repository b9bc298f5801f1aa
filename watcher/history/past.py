"""Opening and comparing stored versions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.errors import PageError, UsageError
from watcher.model.content import Version
from watcher.model.events import Edit
from watcher.model.pages import Page
from watcher.model.watch import Watch
from watcher.noise.compare import compare
from watcher.prices.alerts import compare_offers
from watcher.reading import read
from watcher.store import versions
from watcher.store.versions import IMPORTED, VersionInfo
from watcher.times import moment


def all_versions(connection: Connection, page: Page) -> list[VersionInfo]:
    if found := versions.list_versions(connection, page.id):
        return found
    why = f"Its last check: {page.reason}" if page.reason else "`watcher check` fetches the first."
    raise UsageError(f"{page.url} has no version yet. {why}")


def pick(history: Sequence[VersionInfo], text: str, now: float, *, or_first: bool = False) -> VersionInfo:
    """The version with this number, or the one in force at this date, time, or age ("7d").

    With `or_first`, a time before the history began gives its first version.
    """
    if re.fullmatch(r"v?\d{1,7}", text):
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
    first = datetime.fromtimestamp(history[0].time).astimezone()
    raise UsageError(f"No version is as old as {text}; the first is of {first:%Y-%m-%d %H:%M}.")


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
        return read(snapshot, watch, settings.limits)
    except PageError:
        return read(snapshot, Watch(watch.url, encoding=watch.encoding), settings.limits)


def edits_between(
    connection: Connection, watch: Watch, page: Page, old: VersionInfo, new: VersionInfo, settings: Settings
) -> tuple[Edit, ...]:
    """Every edit, judged under today's rules."""
    earlier, later = (open_version(connection, watch, page, info, settings) for info in (old, new))
    if earlier.offers and later.offers:
        return compare_offers(earlier.offers, later.offers, watch)[0]
    return compare(earlier, later, watch, model_path=settings.model)
