"""File names for a mirror's pages, which are safe and distinct on Linux, macOS and Windows."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Collection, Iterable
from itertools import count
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

OTHER_HOSTS = "_hosts"
# Windows allows 260 characters for a whole path, and most file systems 255 bytes for a name.
_LONGEST_NAME, _LONGEST_PATH = 80, 160
_UNSAFE = re.compile(r'[<>:"/\\|?*]|~(?=\d)|^[. ]|[. ]$')  # GIT~1 is .git to Windows
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(?:\.|$)", re.IGNORECASE)
_WEB_PAGE = re.compile(r"(?<=.)\.(?:x?html?|md)$", re.IGNORECASE)


class Paths:
    """Gives out paths, with forward slashes. Of two pages that want one, the later gets a digest after it."""

    def __init__(self, given: Iterable[str], is_foreign: Callable[[str], bool]) -> None:
        self._is_foreign = is_foreign
        self._taken: set[str] = set()
        self._spellings: dict[str, str] = {}  # of folders, which macOS and Windows would merge
        for path in given:
            self._taken.add(_folded(path))
            self._folder(path.split("/")[:-1])

    def give(self, names: list[str], key: str) -> str:
        """A path after `names`, which are the folders and the file's stem."""
        *folders, stem = map(_safe, names)
        folders = [f"{name}_" if _folded(name).endswith(".md") else name for name in folders]
        while len("/".join([*folders, stem])) > _LONGEST_PATH:
            folders.pop()
        wanted = self._folder(folders) + stem
        alternatives = (f"{wanted}-{_digest(f'{key} {attempt}')}.md" for attempt in count())
        path = f"{wanted}.md"
        while _folded(path) in self._taken or self._is_foreign(path):
            path = next(alternatives)
        self._taken.add(_folded(path))
        return path

    def _folder(self, names: list[str]) -> str:
        folder = ""
        for name in names:
            folder = self._spellings.setdefault(_folded(f"{folder}{name}/"), f"{folder}{name}/")
        return folder


def names_of(url: str, own_hosts: Collection[str]) -> list[str]:
    parts = urlsplit(url)
    *folders, last = map(unquote, parts.path.split("/"))
    stem = _WEB_PAGE.sub("", last or "index") + (f"@{unquote(parts.query)}" if parts.query else "")
    host = [] if parts.netloc in own_hosts else [OTHER_HOSTS, parts.netloc]
    return [*host, *filter(None, folders), stem]


def is_safe(path: str) -> bool:
    """Whether `give` could have made it. A mirror's list of files can be edited like any file."""
    return path.endswith(".md") and all(name and not _UNSAFE.search(name) for name in path.split("/"))


def _safe(name: str) -> str:
    safe = "".join(each if each.isprintable() else "_" for each in normalize("NFC", name)) or "_"
    if len(safe.encode()) > _LONGEST_NAME:
        safe = f"{safe.encode()[: _LONGEST_NAME - 9].decode(errors='ignore')}-{_digest(safe)}"
    safe = _UNSAFE.sub("_", safe)
    return f"_{safe}" if _DEVICE.match(safe) else safe


def _folded(path: str) -> str:
    return normalize("NFKD", normalize("NFKD", path).upper().casefold())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
