"""Strict decompression within a size. Scrapy's gives half a page for half a stream, which reads as a change.

Each decoder returns at most `room` bytes, and raises one of DAMAGE for a stream that is cut off or corrupt.
"""

import sys
import zlib
from collections.abc import Callable
from typing import Any

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DAMAGE = (EOFError, zlib.error, zstd.ZstdError, brotli.error)
_GZIP, _RAW = 16 + zlib.MAX_WBITS, -zlib.MAX_WBITS
_MOST_MEMBERS = 10_000  # each copies the rest of the body


def _members(new_stream: Callable[[], Any], body: bytes, room: int, magic: bytes | None = None) -> bytes:
    """One stream, and those that follow it and start with `magic`. Other trailing bytes are dropped."""
    decoded = bytearray()
    for _ in range(_MOST_MEMBERS):
        stream = new_stream()
        decoded += stream.decompress(body, room - len(decoded))
        if len(decoded) < room and not stream.eof:
            break
        body = stream.unused_data
        if len(decoded) >= room or not (magic and body.startswith(magic)):
            return bytes(decoded)
    raise EOFError


def gunzip(body: bytes, room: int) -> bytes:
    return _members(lambda: zlib.decompressobj(_GZIP), body, room, b"\x1f\x8b")


def _inflate(body: bytes, room: int) -> bytes:
    try:
        return _members(zlib.decompressobj, body, room)
    except zlib.error:  # some servers leave out zlib's header
        return _members(lambda: zlib.decompressobj(_RAW), body, room)


def _unzstd(body: bytes, room: int) -> bytes:
    return _members(zstd.ZstdDecompressor, body, room, b"\x28\xb5\x2f\xfd")


def _unbrotli(body: bytes, room: int) -> bytes:
    stream = brotli.Decompressor()
    decoded = bytearray(stream.process(body, output_buffer_limit=1 << 20))
    while not stream.is_finished() and len(decoded) < room:
        if not (more := stream.process(b"", output_buffer_limit=1 << 20)):
            raise EOFError
        decoded += more
    return bytes(decoded)


DECODERS = {b"gzip": gunzip, b"x-gzip": gunzip, b"deflate": _inflate, b"br": _unbrotli, b"zstd": _unzstd}
