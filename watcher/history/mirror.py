"""A watch's pages as a folder of Markdown files."""

from __future__ import annotations

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, Row

from watcher.config.settings import Settings
from watcher.errors import DamagedError, PageError, UsageError, WatcherError
from watcher.history.mirror_files import Entry, MirrorFiles
from watcher.history.past import open_version
from watcher.history.paths import Paths, names_of
from watcher.model.events import iso_time
from watcher.model.pages import VersionInfo
from watcher.model.watch import Watch
from watcher.reading import reading_key
from watcher.store.exports import content_pages
from watcher.store.pages import get_page, seed_of
from watcher.store.versions import get_snapshot

logger = logging.getLogger(__name__)
_WRITER_VERSION = 1  # raise it when the same version gives other Markdown


@dataclass(slots=True)
class Mirrored:
    """Counts of files."""

    written: int = 0
    unchanged: int = 0
    deleted: int = 0
    skipped: int = 0  # their version cannot be read


def mirror(connection: Connection, watch: Watch, folder: Path, settings: Settings) -> Mirrored:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder.")
    try:
        files = MirrorFiles(folder, watch.url)
        pages = {row.key or row.url: row for row in content_pages(connection, watch)}
        if not pages and not files.entries:
            raise UsageError(f"{watch.label} has no stored page yet. `watcher check` fetches them.")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            return _update(connection, watch, pages, files, settings)
        finally:
            files.save()
    except OSError as error:
        raise WatcherError(f"{error.filename or folder} cannot be written: {error.strerror}.") from error


def _update(
    connection: Connection, watch: Watch, pages: dict[str, Row[Any]], files: MirrorFiles, settings: Settings
) -> Mirrored:
    done = Mirrored(deleted=sum(map(files.drop, sorted(files.entries.keys() - pages.keys()))))
    _name_new_pages(connection, watch, pages, files)
    rules = f"{_WRITER_VERSION} {reading_key(watch)} {settings.model.name if settings.model else ''}".strip()
    for key, row in pages.items():
        entry, source = files.entries[key], f"{row.number} {row.time:.0f} {rules}"
        try:
            is_current = entry.source == source and files.exists(entry.path)
            if not is_current and files.put(key, source, _file_text(connection, watch, row, settings)):
                done.written += 1
            else:
                done.unchanged += 1
        except (DamagedError, PageError) as error:
            logger.warning("Version %d of %s is skipped: %s", row.number, key, error)
            done.skipped += 1
            if not files.exists(entry.path):
                del files.entries[key]
    return done


def _name_new_pages(
    connection: Connection, watch: Watch, pages: dict[str, Row[Any]], files: MirrorFiles
) -> None:
    if not (new := [key for key in pages if key not in files.entries]):
        return
    seed = seed_of(connection, watch.id)
    own_hosts = {urlsplit(url).netloc for url in (seed.url, seed.request_url, seed.final_url) if url}
    paths = Paths((entry.path for entry in files.entries.values()), files.exists)
    for key in new:
        is_address = pages[key].key is None or key == pages[key].url
        files.entries[key] = Entry(paths.give(names_of(key, own_hosts) if is_address else [key], key))
    files.save()  # first, so that the run after a killed one knows these files for its own


def _file_text(connection: Connection, watch: Watch, row: Row[Any], settings: Settings) -> str:
    from watcher.history.content import main_markdown  # NumPy would slow every other command

    page = get_page(connection, row.id)
    assert page is not None
    version = open_version(connection, watch, page, VersionInfo(row.number, row.time, row.result), settings)
    title, text = main_markdown(version, get_snapshot(connection, row.id, row.number), watch, settings)
    facts = {"url": row.url, "key": row.key, "title": title, "time": iso_time(row.time)}
    # A JSON string is one of YAML too.
    front = "".join(f"{name}: {json.dumps(v, ensure_ascii=False)}\n" for name, v in facts.items() if v)
    return f"---\n{front}---\n\n{text}\n"
