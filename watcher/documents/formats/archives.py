"""Take a document out of its gzip or zip wrapping, within the size limit."""

from __future__ import annotations

import io
import zipfile
import zlib
from fnmatch import fnmatch
from pathlib import PurePosixPath

from watcher.documents import compression
from watcher.documents.formats.sizes import check_size
from watcher.errors import PageError
from watcher.model.watch import Limits

_DAMAGE = (OSError, EOFError, ValueError, OverflowError, NotImplementedError, zlib.error, zipfile.BadZipFile)
_DATA_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xml")
# zipfile cannot bound what the other methods expand to.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def gunzip(body: bytes, limits: Limits) -> bytes:
    try:
        inner = compression.gunzip(body, limits.body_bytes + 1)
    except compression.DAMAGE:
        raise PageError("the gzip file is truncated or malformed") from None
    check_size(len(inner), "the decompressed file", limits)
    return inner


def unzip_single(body: bytes, limits: Limits) -> bytes | None:
    """The one file that a zip wraps; None for an archive of several, such as an office file."""
    archive, members = _open(body)
    if len(members) != 1 or members[0].compress_type not in _BOUNDED_METHODS:
        return None
    return _extract(archive, members[0], limits)


def unzip_data(body: bytes, pattern: str | None, limits: Limits) -> bytes:
    """The file that `pattern` names, or else the zip's only data file."""
    archive, members = _open(body)
    if pattern:
        chosen = [m for m in members if fnmatch(m.filename, pattern) or fnmatch(m.filename, f"*/{pattern}")]
    else:
        chosen = [m for m in members if PurePosixPath(m.filename).suffix.lower() in _DATA_SUFFIXES] or members
    if len(chosen) != 1:
        names = ", ".join(repr(member.filename) for member in members[:10]) or "nothing"
        raise PageError(f"the zip holds {names}: name one file with the feed's `file`")
    if chosen[0].compress_type not in _BOUNDED_METHODS:
        raise PageError("the zip is compressed with a method other than deflate, which is not supported")
    return _extract(archive, chosen[0], limits)


def _open(body: bytes) -> tuple[zipfile.ZipFile, list[zipfile.ZipInfo]]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(body))
    except _DAMAGE:
        raise PageError("the zip file is truncated or malformed") from None
    files = [member for member in archive.infolist() if not member.filename.endswith("/")]
    return archive, [member for member in files if not member.filename.startswith("__MACOSX/")]


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limits: Limits) -> bytes:
    if member.flag_bits & 1:
        raise PageError("the zip file is encrypted")
    check_size(member.file_size, "the unzipped file", limits)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)  # a size that lies then fails its checksum
    except _DAMAGE as error:
        raise PageError(f"the zip file is truncated or malformed: {error}") from None
