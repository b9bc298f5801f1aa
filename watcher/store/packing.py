"""How bodies and edits are compressed."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from dataclasses import fields

from watcher.errors import DamagedError
from watcher.model.events import Edit

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_LARGEST_WINDOW_LOG = 30
_SHORTEST_BASE = 8  # zstd takes no shorter dictionary


def pack(body: bytes, base: bytes = b"") -> bytes:
    """Compress with zstd, as a delta against `base` when there is one."""
    option = zstd.CompressionParameter
    options: dict[int, int] = {option.checksum_flag: 1}
    if len(base) >= _SHORTEST_BASE:
        # Without these, matches further back than the default window or hash table are not found.
        options[option.window_log] = min(max(10, (len(base) + len(body)).bit_length()), _LARGEST_WINDOW_LOG)
        options[option.enable_long_distance_matching] = 1
        options[option.compression_level] = 2  # the default takes 1.7 times as long for 3% less
    else:
        options[option.compression_level] = 1  # the default takes twice the time for 8% less
    return zstd.compress(body, options=options, zstd_dict=_prefix(base))


def unpack(packed: bytes, base: bytes = b"") -> bytes:
    options: dict[int, int] = {zstd.DecompressionParameter.window_log_max: _LARGEST_WINDOW_LOG}
    try:
        return zstd.decompress(packed, zstd_dict=_prefix(base), options=options)
    except zstd.ZstdError as error:
        raise DamagedError(
            f"This version is damaged in the database ({error}). A backup may hold it."
        ) from error


def pack_edits(edits: Iterable[Edit]) -> bytes:
    names = [field.name for field in fields(Edit)]
    rows = [{name: value for name in names if (value := getattr(edit, name)) is not None} for edit in edits]
    return pack(json.dumps(rows).encode())


def unpack_edits(packed: bytes) -> tuple[Edit, ...]:
    """The stored edits. If they are damaged, one edit says so, and their event still goes out."""
    try:
        return tuple(Edit(**row) for row in json.loads(unpack(packed)))
    except DamagedError:
        return (Edit("changed", after="(These edits are damaged in the database.)"),)


def _prefix(base: bytes) -> tuple[zstd.ZstdDict, int] | None:
    return zstd.ZstdDict(base, is_raw=True).as_prefix if len(base) >= _SHORTEST_BASE else None
