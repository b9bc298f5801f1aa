"""Scrapy's decompression, made strict: half a page would read as a change."""

from __future__ import annotations

import zlib

from scrapy import Request
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from watcher.download.hop import Refusal

_GZIP = 16 + zlib.MAX_WBITS


class StrictDecompression(HttpCompressionMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if not 200 <= response.status < 300 or not response.body:
            return response
        try:
            decoded: Request | Response = super().process_response(request, response)
        except IgnoreRequest:
            raise
        except Exception as error:  # each codec has errors of its own
            reason = "the body is cut off, or not compressed as its Content-Encoding says"
            raise Refusal.failed(reason, response.status) from error
        return decoded

    @staticmethod
    def _decode(body: bytes, encoding: bytes, max_size: int) -> bytes:
        decoded = HttpCompressionMiddleware._decode(body, encoding, max_size)
        # Scrapy returns what it got so far. A whole gzip stream ends with the length of its last member.
        if encoding.endswith(b"gzip") and int.from_bytes(body[-4:], "little") != len(decoded):
            stream = zlib.decompressobj(_GZIP)
            stream.decompress(body, max_size)
            if not stream.eof:
                raise EOFError
        return decoded
