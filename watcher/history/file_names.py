"""What a version is called when it is saved."""

import mimetypes
import re
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from watcher.documents.sniff import sniff
from watcher.model.content import Snapshot
from watcher.model.pages import Page, VersionInfo
from watcher.times import local

_ENDINGS = {"text": ".txt", "feed": ".xml", "calendar": ".ics", "gzip": ".gz", "binary": ".bin"}
# Only these endings are taken from the server, so that no page can be saved as a program.
_DOCUMENTS = frozenset({".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".doc", ".xls", ".ppt"})
_PICTURES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp"})
_LONGEST_BYTES = 120


def stem_of(page: Page, info: VersionInfo) -> str:
    """A file name without its ending, such as "example.com-terms-2027-01-05-v3"."""
    parts = urlsplit(page.url)
    path = re.sub(r"\.\w{1,5}$", "", unquote(parts.path))
    place = f"{(parts.hostname or '').removeprefix('www.')} {page.key or path}"
    name = "-".join(re.findall(r"\w+(?:\.\w+)*", place)).encode()[:_LONGEST_BYTES].decode(errors="ignore")
    return f"{name or 'page'}-{local(info.time):%Y-%m-%d}-v{info.number}"


def ending_of(snapshot: Snapshot) -> str:
    """The file name's ending for a snapshot's format, with its dot."""
    format = sniff(snapshot.body, snapshot.content_type)
    if format in ("zip", "binary"):
        by_type = mimetypes.guess_extension((snapshot.content_type or "").partition(";")[0].strip())
        for ending in (by_type, PurePosixPath(urlsplit(snapshot.url).path).suffix.lower()):
            if ending in _DOCUMENTS | _PICTURES:
                return ending
    return _ENDINGS.get(format, f".{format}")
