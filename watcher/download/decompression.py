"""Content-Encoding."""

from scrapy import Request
from scrapy.http import Response

from watcher.documents.compression import DAMAGE, DECODERS
from watcher.download.hop import Refusal
from watcher.model.watch import MEGABYTE, Limits

_MOST_LAYERS = 3


class DecompressionMiddleware:
    def process_request(self, request: Request) -> None:
        request.headers["Accept-Encoding"] = "gzip, deflate, br, zstd"

    def process_response(self, request: Request, response: Response) -> Response:
        return decompressed(response, request.meta.get("download_maxsize") or Limits().body_bytes)


def compressions(response: Response) -> list[bytes]:
    """Those that Content-Encoding names. Servers also write "identity", "none" or a charset there."""
    named = b",".join(response.headers.getlist("Content-Encoding")).lower().split(b",")
    return [name for name in map(bytes.strip, named) if name in DECODERS]


def decompressed(response: Response, most: int) -> Response:
    """Raises a Refusal for a body that is damaged, or comes to more than `most` bytes."""
    decoders = [DECODERS[name] for name in reversed(compressions(response))]
    if not decoders or not 200 <= response.status < 300 or not response.body:
        return response
    body = response.body
    for decode in decoders[:_MOST_LAYERS]:
        try:
            body = decode(body, most + 1)
        except DAMAGE as error:
            reason = "the body is cut off, or not compressed as its Content-Encoding says"
            raise Refusal.failed(reason, "cut_off", response.status) from error
        if len(body) > most:
            raise Refusal.failed(f"the body is larger than {most / MEGABYTE:g} MB (max_body_mb)", "too_large")
    plain = response.replace(body=body)
    del plain.headers["Content-Encoding"]
    return plain
