"""The stored replies as a WARC file."""

from __future__ import annotations

import io
import logging
import re
from collections.abc import Iterator
from http.client import responses
from pathlib import Path
from typing import Any

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from watcher.errors import DamagedError
from watcher.history.drafts import drafting
from watcher.history.export import Selection
from watcher.history.past import is_run_log
from watcher.model.content import Snapshot
from watcher.model.events import iso_time
from watcher.model.pages import VersionInfo
from watcher.store.versions import IMPORTED, get_snapshot, list_versions

logger = logging.getLogger(__name__)
_TRANSFER_HEADERS = ("content-encoding", "transfer-encoding", "content-length")
_BREAKS = re.compile(r"[\r\n\0]")


def write_warc(chosen: Selection, target: Path) -> int:
    """Write a record for each version, and return how many."""
    count = 0
    with drafting(target) as draft, draft.open("wb") as file:
        writer = WARCWriter(file, gzip=target.suffix.lower() == ".gz", warc_version="1.1")
        about = {"software": "watcher", "format": "WARC File Format 1.1"}
        writer.write_record(writer.create_warcinfo_record(_BREAKS.sub(" ", target.name), about))
        for type, info, snapshot in _versions(chosen):
            writer.write_record(_record(writer, type, info, snapshot))
            count += 1
    return count


def _versions(chosen: Selection) -> Iterator[tuple[str, VersionInfo, Snapshot]]:
    """The versions, each with its record's type. Only one with its status and headers is a response."""
    for watch, page in chosen.pages():
        if is_run_log(watch, page):
            continue
        for info in list_versions(chosen.connection, page.id):
            try:
                snapshot = info.time >= chosen.since and get_snapshot(chosen.connection, page.id, info.number)
            except DamagedError as error:
                logger.warning("Version %d of %s is skipped: %s", info.number, page.url, error)
                continue
            if snapshot and (info.result == IMPORTED or page.role == "item"):
                yield "conversion", info, snapshot
            elif snapshot:
                yield "response" if snapshot.status else "resource", info, snapshot


def _record(writer: Any, type: str, info: VersionInfo, snapshot: Snapshot) -> Any:
    media_type = _BREAKS.sub(" ", snapshot.content_type or "application/octet-stream")
    return writer.create_warc_record(
        re.sub(r"\s", "%20", snapshot.url),
        type,
        payload=io.BytesIO(snapshot.body),
        length=len(snapshot.body),
        warc_content_type="" if type == "response" else media_type,
        warc_headers_dict={"WARC-Date": iso_time(info.time)},
        http_headers=_head(snapshot) if type == "response" else None,
    )


def _head(snapshot: Snapshot) -> Any:
    """The status line and headers. Those of the transfer are renamed: the body is stored decompressed."""
    headers = [
        (f"X-Archive-Orig-{name}" if name.lower() in _TRANSFER_HEADERS else name, _BREAKS.sub(" ", value))
        for name, value in snapshot.headers
    ]
    status = f"{snapshot.status} {responses.get(snapshot.status or 0, '')}"
    return _Head(status, [*headers, ("Content-Length", str(len(snapshot.body)))], protocol="HTTP/1.1")


class _Head(StatusAndHeaders):  # type: ignore[misc]
    def to_ascii_bytes(self, filter_func: Any = None) -> Any:
        """The bytes as they came. warcio would escape the Latin-1 that they are stored in as UTF-8."""
        return self.to_bytes(filter_func, "latin-1")
