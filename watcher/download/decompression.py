"""Content-Encoding. Scrapy gives half a page for half a stream, which would read as a change."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable
from typing import Any

import brotli
from scrapy import Request
from scrapy.http import Response

from watcher.download.hop import Refusal
from watcher.model.watch import MEGABYTE

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_GZIP, _RAW = 16 + zlib.MAX_WBITS, -zlib.MAX_WBITS
_MOST_LAYERS = 3
_MOST_MEMBERS = 10_000  # each copies the rest of the body


class DecompressionMiddleware:
    def process_request(self, request: Request) -> None:
        request.headers["Accept-Encoding"] = "gzip, deflate, br, zstd"

    def process_response(self, request: Request, response: Response) -> Response:
        named = b",".join(response.headers.getlist("Content-Encoding")).lower().split(b",")
        # Servers also write "identity", "none" or a charset here, and then send the page as it is.
        decoders = [_DECODERS[name.strip()] for name in reversed(named) if name.strip() in _DECODERS]
        if not decoders or not 200 <= response.status < 300 or not response.body:
            return response
        body, most = response.body, request.meta["download_maxsize"]
        for decode in decoders[:_MOST_LAYERS]:
            try:
                body = decode(body, most + 1)
            except (EOFError, zlib.error, zstd.ZstdError, brotli.error) as error:
                reason = "the body is cut off, or not compressed as its Content-Encoding says"
                raise Refusal.failed(reason, response.status) from error
            if len(body) > most:
                raise Refusal.failed(f"the body is larger than {most / MEGABYTE:g} MB (max_body_mb)")
        del response.headers["Content-Encoding"]
        return response.replace(body=body)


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


def _gunzip(body: bytes, room: int) -> bytes:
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


_DECODERS = {b"gzip": _gunzip, b"x-gzip": _gunzip, b"deflate": _inflate, b"br": _unbrotli, b"zstd": _unzstd}
