"""Seen sets for one machine: in memory while they are open, and in a file between runs."""

from __future__ import annotations

import hashlib
import io
import logging
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable
from pathlib import Path
from typing import BinaryIO

from pybloom_live import ScalableBloomFilter

from watcher.frontier.seen.bloom import filter_stats, new_filter
from watcher.frontier.seen.protocol import SeenStats

logger = logging.getLogger(__name__)
# The stamp and a checksum follow the contents, where pybloom-live does not look.
TRAILER = b"\n# stamp "


class _FileSeen(ABC):
    _urls: Container[str]

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp, contents = _read(path)
        self._load(contents)
        self._unsaved = False

    @abstractmethod
    def _load(self, contents: bytes) -> None: ...

    @abstractmethod
    def _add(self, url: str) -> None: ...

    @abstractmethod
    def export(self, file: BinaryIO) -> None: ...

    def unseen(self, urls: Iterable[str]) -> list[str]:
        return [url for url in urls if url not in self._urls]

    def add(self, urls: Iterable[str]) -> None:
        for url in urls:
            self._add(url)
            self._unsaved = True

    def stamp(self) -> str | None:
        return self._stamp

    def restamp(self, old: str, new: str) -> None:
        if self._stamp == old:
            self._stamp, self._unsaved = new, True

    def rebuild(self, urls: Iterable[str], stamp: str) -> None:
        self._stamp = None
        self._load(b"")
        self.add(urls)
        self._stamp, self._unsaved = stamp, True

    def close(self) -> None:
        if self._unsaved:
            contents = io.BytesIO()
            self.export(contents)
            _write(self._path, contents.getvalue(), self._stamp)
            self._unsaved = False


class FileBloom(_FileSeen):
    _urls: ScalableBloomFilter

    def _load(self, contents: bytes) -> None:
        self._urls = ScalableBloomFilter.fromfile(io.BytesIO(contents)) if contents else new_filter()

    def _add(self, url: str) -> None:
        self._urls.add(url)

    def export(self, file: BinaryIO) -> None:
        self._urls.tofile(file)

    def stats(self) -> SeenStats:
        return filter_stats(self._urls, str(self._path))


class FileSet(_FileSeen):
    _urls: set[str]

    def _load(self, contents: bytes) -> None:
        self._urls = set(contents.decode().split("\n")) - {""}

    def _add(self, url: str) -> None:
        self._urls.add(url)

    def export(self, file: BinaryIO) -> None:
        file.writelines(f"{url}\n".encode() for url in sorted(self._urls))

    def stats(self) -> SeenStats:
        memory = sys.getsizeof(self._urls) + sum(map(sys.getsizeof, self._urls))
        return SeenStats("set", str(self._path), len(self._urls), memory)


def _checksum(contents: bytes) -> bytes:
    return hashlib.sha256(contents).hexdigest().encode()


def _read(path: Path) -> tuple[str | None, bytes]:
    """The stamp and the contents. A damaged file counts as a lost one: wrong bits would hide new pages."""
    try:
        stamped, _, checksum = path.read_bytes().removesuffix(b"\n").rpartition(b" ")
    except OSError:
        return None, b""
    if checksum != _checksum(stamped):
        return None, b""
    contents, _, stamp = stamped.rpartition(TRAILER)
    return stamp.decode() or None, contents


def _write(path: Path, contents: bytes, stamp: str | None) -> None:
    stamped = contents + TRAILER + (stamp or "").encode()
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(stamped + b" " + _checksum(stamped) + b"\n")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        logger.warning(
            "%s could not be saved (%s). It will be rebuilt from the database.", path, error.strerror
        )
