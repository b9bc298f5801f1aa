import gzip
import zlib

import brotli
import pytest
from scrapy import Request
from scrapy.http import Response

from watcher.download.decompression import DecompressionMiddleware
from watcher.download.hop import Refusal
from watcher.store.packing import pack

TEXT = " ".join(str(n * n) for n in range(400_000)).encode()
ENCODINGS = [
    ("gzip", lambda body: gzip.compress(body, 1)),
    ("GZIP", lambda body: gzip.compress(body[:9], 1) + gzip.compress(body[9:], 1) + b"\n"),
    ("deflate", lambda body: zlib.compress(body, 1)),
    ("deflate", lambda body: zlib.compress(body, 1, -15)),
    ("br", lambda body: brotli.compress(body, quality=1)),
    ("zstd", lambda body: pack(body[:9]) + pack(body[9:])),
    ("br, gzip", lambda body: gzip.compress(brotli.compress(body, quality=1), 1)),
]


def decoded(body, encoding, most=None):
    request = Request("https://example.com/", meta={"download_maxsize": most or len(TEXT)})
    response = Response(request.url, headers={"Content-Encoding": encoding}, body=body)
    return DecompressionMiddleware().process_response(request, response).body


@pytest.mark.parametrize(("encoding", "compress"), ENCODINGS)
def test_a_body_comes_whole_or_not_at_all(encoding, compress):
    body = compress(TEXT)
    assert decoded(body, encoding) == TEXT
    for length in (len(body) // 2, len(body) - 3):
        with pytest.raises(Refusal, match="cut off"):
            decoded(body[:length], encoding)
    with pytest.raises(Refusal, match="max_body_mb"):
        decoded(body, encoding, len(TEXT) - 1)


@pytest.mark.parametrize("encoding", ["identity", "UTF-8", ""])
def test_what_is_no_compression_is_left_alone(encoding):
    assert decoded(b"<p>Terms</p>", encoding) == b"<p>Terms</p>"
