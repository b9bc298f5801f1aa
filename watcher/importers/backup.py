"""The files of a backup, zipped or not. They are read by name, within limits, and never written to disk."""

from __future__ import annotations

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import brotli

from watcher.errors import UsageError

MOST_FILE_MB = 64
MOST_TOTAL_MB = 4096


class Backup:
    def __init__(self, path: Path) -> None:
        self.path, self._left = path, MOST_TOTAL_MB << 20
        self._archive = None
        if path.is_dir():
            found = (*path.glob("*"), *path.glob("*/*"))
            self.names = {f.relative_to(path).as_posix() for f in found if f.is_file() and not f.is_symlink()}
            return
        try:
            self._archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
            raise UsageError(f"{path} is a damaged or incomplete zip archive.") from None
        self.names = set(self._archive.namelist())

    def close(self) -> None:
        if self._archive:
            self._archive.close()

    def read(self, name: str) -> bytes:
        most = MOST_FILE_MB << 20
        if name not in self.names:
            raise UsageError(f"{name} is missing")
        if self._left < 0:
            raise UsageError(f"the backup is larger than {MOST_TOTAL_MB} MB when unzipped")
        try:
            data = self._raw(name, most + 1)
            if name.endswith(".br") and len(data) <= most:
                decompressor = brotli.Decompressor()
                data = decompressor.process(data, output_buffer_limit=most + 1)
                if len(data) <= most and not decompressor.is_finished():
                    raise EOFError
        except (zipfile.BadZipFile, zlib.error, brotli.error, OSError, EOFError, RuntimeError, ValueError):
            raise UsageError(f"{name} is damaged or encrypted") from None
        self._left -= len(data)
        if len(data) > most:
            raise UsageError(f"{name} is larger than {MOST_FILE_MB} MB")
        return data

    def _raw(self, name: str, most: int) -> bytes:
        # zipfile bounds its output for these two methods only.
        usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if self._archive and self._archive.getinfo(name).compress_type not in usual:
            raise UsageError(f"{name} is packed by an unusual method")
        with self._archive.open(name) if self._archive else (self.path / name).open("rb") as file:
            return file.read(most)

    def table(self, name: str) -> dict[str, Any]:
        try:
            found = json.loads(self.read(name))
        except json.JSONDecodeError as error:
            raise UsageError(f"{name} is not valid JSON at line {error.lineno}: {error.msg}") from None
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise UsageError(f"{name} is not a JSON object")
        return found
