"""A mirror's folder: its files, and the manifest that tells them from other files."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from watcher.errors import UsageError
from watcher.history.drafts import drafting
from watcher.history.paths import is_safe

logger = logging.getLogger(__name__)
LIST = ".watcher-mirror.json"


class Entry(NamedTuple):
    path: str
    source: str = ""  # the version and the rules that the file was made from
    digest: str = ""  # of what was written


class MirrorFiles:
    def __init__(self, folder: Path, url: str) -> None:
        self.folder, self._url = folder.resolve(), url
        self.entries = self._load()  # by the page's address, or the item's key
        self._saved = dict(self.entries)

    def exists(self, path: str) -> bool:
        return os.path.lexists(f"{self.folder}/{path}")

    def put(self, key: str, source: str, text: str) -> bool:
        """Write a page's file. Returns False if it has that text already, apart from its time."""
        path, _, before = self.entries[key]
        digest = _digest(text)
        is_new = digest != before or not self.exists(path)
        if is_new:
            target = self._inside(path)
            target.parent.mkdir(parents=True, exist_ok=True)
            # Not `drafting`, which would wait for the disk at each of thousands of files.
            draft = target.with_name(f".watcher-{os.getpid()}")
            try:
                with draft.open("x", encoding="utf-8", errors="replace", newline="\n") as file:
                    file.write(text)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
        self.entries[key] = Entry(path, source, digest)
        return is_new

    def drop(self, key: str) -> bool:
        """Delete a page's file, and the folders that this empties. False if it is not as it was written."""
        entry = self.entries[key]
        target = self._inside(entry.path)
        is_own = target.is_file() and _digest(target.read_text("utf-8", "replace")) == entry.digest
        if is_own:
            target.unlink()
            with suppress(OSError):
                for parent in target.parents[: entry.path.count("/")]:
                    parent.rmdir()
        elif self.exists(entry.path):
            logger.warning("%s is gone, but %s stays: it is not as watcher wrote it.", key, target)
        del self.entries[key]
        return is_own

    def save(self) -> None:
        """Write the manifest, with a line for each file so that version control shows small changes."""
        if self.entries == self._saved:
            return
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(e)}" for key, e in sorted(self.entries.items()))
        with drafting(self._inside(LIST)) as draft:
            draft.write_text(
                f'{{"watch": {json.dumps(self._url)}, "files": {{\n{lines}\n}}}}\n', newline="\n"
            )
        self._saved = dict(self.entries)

    def _load(self) -> dict[str, Entry]:
        file = self.folder / LIST
        try:
            listed = json.loads(file.read_bytes())
            url, entries = listed["watch"], {key: Entry(*entry) for key, entry in listed["files"].items()}
            if not all(is_safe(entry.path) for entry in entries.values()):
                raise ValueError
        except FileNotFoundError:
            return {}
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UsageError(f"{file} is damaged. Restore it, or mirror into an empty folder.") from None
        if url != self._url:
            raise UsageError(f"{self.folder} holds the mirror of {url}. Give each watch a folder of its own.")
        return entries

    def _inside(self, path: str) -> Path:
        target = self.folder / path
        if not target.resolve().is_relative_to(self.folder):
            raise UsageError(f"{target} leads out of the mirror by a symbolic link.")
        return target


def _digest(text: str) -> str:
    timeless = re.sub(r"(?m)^time: .*", "", text, count=1)
    return hashlib.sha256(timeless.encode(errors="replace")).hexdigest()[:16]
