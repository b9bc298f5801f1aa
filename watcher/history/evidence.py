"""One version as a self-contained HTML file."""

from __future__ import annotations

import hashlib
import logging
import time
from base64 import b64encode
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from importlib.resources import files
from typing import Any

import jinja2
from sqlalchemy import Connection

from watcher.config.settings import Settings
from watcher.documents.runs import code_of, placed, runs, table_rows
from watcher.errors import PageError, UsageError
from watcher.history.file_names import ending_of
from watcher.history.past import is_run_log, open_version
from watcher.model.content import Version, numbered
from watcher.model.pages import Page, VersionInfo
from watcher.model.watch import Watch
from watcher.reading import sees_whole_page
from watcher.store.days import checked_days
from watcher.store.versions import IMPORTED, get_screenshot, get_snapshot, list_versions

logger = logging.getLogger(__name__)


def evidence(connection: Connection, watch: Watch, page: Page, info: VersionInfo, settings: Settings) -> str:
    snapshot = get_snapshot(connection, page.id, info.number)
    if snapshot is None or is_run_log(watch, page):
        raise UsageError(f'A run of {watch.label} is no page. Name one of its items, as "{watch.label}#KEY".')
    # No `select` or `ignore`: the reader is to see all that the page said.
    whole = watch if watch.kind == "spider" else Watch(watch.url, encoding=watch.encoding)
    try:
        version = open_version(connection, whole, page, info, settings)
    except PageError as error:
        logger.warning("The file has the bytes of version %d, but not its text: %s", info.number, error)
        version = Version(snapshot.url, "binary", "")
    known = list_versions(connection, page.id)
    later = next(iter(known[known.index(info) + 1 :]), None)
    is_imported = info.result == IMPORTED
    # Retention may have erased the versions that came between.
    is_bounded = not is_imported and (later is None or later.number == info.number + 1)
    return _template().render(
        page=page,
        info=info,
        later=later if is_bounded else None,
        is_newest=later is None and page.version == info.number,
        is_imported=is_imported,
        is_narrowed=not sees_whole_page(watch),
        days=list(_days(checked_days(connection, page.id), info, later)) if is_bounded else [],
        snapshot=snapshot,
        sha256=hashlib.sha256(snapshot.body).hexdigest(),
        file_name=f"version-{info.number}{ending_of(snapshot)}",
        screenshot=get_screenshot(connection, page.id, info.number),
        title=version.title,
        parts=_parts(version),
        now=time.time(),
    )


def _days(
    checked: Sequence[tuple[date, date]], info: VersionInfo, later: VersionInfo | None
) -> Iterator[tuple[date, date]]:
    """The spans of days on which a check found this version.

    The day of the next version is left out, since all its checks may have found that one.
    """
    start = _utc(info.time).date()
    end = max(start, _utc(later.time).date() - timedelta(days=1)) if later else date.max
    return ((max(first, start), min(last, end)) for first, last in checked if first <= end and last >= start)


def _parts(version: Version) -> Iterator[tuple[str, Any]]:
    numbers = {id(block): number for number, block in numbered(version.blocks)}
    for shape, run in runs(version.blocks, version.format):
        if shape == "line":
            yield run[0].kind, numbers[id(run[0])] + placed(run[0], version.format)
        else:
            yield shape, code_of(run) if shape == "code" else table_rows(run)


def _utc(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {
        "utc": lambda seconds: f"{_utc(seconds):%Y-%m-%d %H:%M:%S} UTC",
        "base64": lambda data: b64encode(data).decode(),
    }
    return environment.from_string(files("watcher.history").joinpath("evidence.html").read_text("utf-8"))
