"""Telling what the files given to `watcher import` are, and opening them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from watcher.config import textfile
from watcher.errors import UsageError
from watcher.importers import changedetection, opml, urlwatch
from watcher.importers.backup import Backup
from watcher.importers.job import DatedText, Source
from watcher.store.importing import ForeignHistory

_NO_DATABASE = "history: no database was found; name it too, as in `watcher import urls.yaml cache.db`"


def open_sources(paths: Sequence[Path], stack: ExitStack) -> list[Source]:
    """Parse every source before anything is stored, so that a bad one changes nothing."""
    databases = [path for path in paths if _starts_with(path, b"SQLite format 3\0")]
    sources = [path for path in paths if path not in databases] or [path.parent for path in databases]
    histories = [stack.enter_context(closing(ForeignHistory(path))) for path in databases]
    return [_open(source, histories, stack) for source in dict.fromkeys(sources)]


def _open(path: Path, histories: Sequence[ForeignHistory], stack: ExitStack) -> Source:
    if path.name in changedetection.SETTINGS_FILES and path.is_file():
        path = path.parent
    if _starts_with(path, b"PK") or any((path / name).is_file() for name in changedetection.SETTINGS_FILES):
        return changedetection.read_backup(stack.enter_context(closing(Backup(path))))
    if path.is_dir():
        path = _job_file_in(path)
    text = textfile.decode(textfile.read_bytes(path, "file"), str(path))
    if re.match(r"\s*<", text):
        return opml.read_outlines(text, str(path))
    beside = [history for history in histories if history.path.parent == path.parent]
    return _jobs(text, path, beside or histories or _histories_in(path.parent, stack))


def _jobs(text: str, path: Path, histories: Sequence[ForeignHistory]) -> Source:
    def history_of(keys: list[str], lost: list[str]) -> Iterable[DatedText]:
        # Two monitors render one page differently, so their histories are not mixed.
        return next((history.texts(keys, lost) for history in histories if history.holds(keys)), ())

    defaults: dict[object, object] = {}
    for config in (path.with_name(name) for name in ("urlwatch.yaml", "config.yaml")):
        if config.is_file() and config != path:
            defaults |= urlwatch.job_defaults(
                textfile.decode(textfile.read_bytes(config, "file"), str(config)), str(config)
            )
    source = urlwatch.read_jobs(text, str(path), history_of, defaults)
    if not histories:
        source.lost.append(_NO_DATABASE)
    return source


def _job_file_in(folder: Path) -> Path:
    for name in ("urls.yaml", "jobs.yaml"):
        if (folder / name).is_file():
            return folder / name
    raise UsageError(
        f"{folder} has no urls.yaml, jobs.yaml or changedetection.json. A database of urlwatch or webchanges "
        "holds no addresses, so name its job file too."
    )


def _histories_in(folder: Path, stack: ExitStack) -> list[ForeignHistory]:
    found = []
    for path in (folder / "snapshots.db", folder / "cache.db"):
        if path.is_file():
            found.append(stack.enter_context(closing(ForeignHistory(path))))
    return found


def _starts_with(path: Path, mark: bytes) -> bool:
    with suppress(OSError):  # whoever reads it next names the cause
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(mark)) == mark
    return False
