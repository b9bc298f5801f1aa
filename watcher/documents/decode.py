"""Bytes to text, as a browser does it."""

import codecs
import re
from collections import deque

from w3lib.encoding import html_encoding, html_to_unicode, read_bom, resolve_encoding

from watcher.errors import PageError

_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "utf-7", "charmap"}
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c]")
_SAMPLE = 4096  # characters
_PIECE = 16_384  # bytes


def decode(body: bytes, content_type: str | None, override: str | None = None) -> str:
    """The text of a body. `override` is the watch's `encoding`; only a byte-order mark outranks it."""
    if not override or read_bom(body)[0]:
        text = html_to_unicode(content_type, _padded(body))[1]
    elif codec := codec_name(override):
        text = body.decode(codec, "replace")
    else:
        raise PageError(f"`encoding` names no known encoding: {override}")
    _refuse_binary(text)
    return text


def as_utf8(body: bytes, content_type: str | None, override: str | None = None) -> bytes:
    """The text of a body in UTF-8. Most are in it already, and a string takes up to four times the room."""
    if override or read_bom(body)[0] or page_encoding(content_type, body) != "utf-8" or not _is_utf8(body):
        return decode(body, content_type, override).encode()
    _refuse_binary(body[: 4 * _SAMPLE].decode(errors="ignore"))
    return body


def _is_utf8(body: bytes) -> bool:
    pieces = (body[start : start + _PIECE] for start in range(0, len(body), _PIECE))
    try:
        deque(codecs.iterdecode(pieces, "utf-8"), maxlen=0)
    except UnicodeDecodeError:
        return False
    return True


def _refuse_binary(text: str) -> None:
    sample = text[:_SAMPLE].rstrip("\x00") or text[:_SAMPLE]
    unreadable = len(_CONTROLS.findall(sample))
    if unreadable > max(2, len(sample) * 0.03) or (sample and unreadable == len(sample)):
        raise PageError("the body is binary data, not text")


def page_encoding(content_type: str | None, body: bytes) -> str:
    """The encoding that a browser would choose."""
    return html_encoding(content_type, _padded(body))


def _padded(body: bytes) -> bytes:
    """The body, with a space after a closing `<meta`, at which w3lib 2.6 panics."""
    return body + b" " if body[-5:].lower() == b"<meta" else body


def codec_of(body: bytes, content_type: str | None, override: str | None = None) -> str:
    """The encoding in which a browser sends the forms and queries of this page."""
    codec = codec_name(override or page_encoding(content_type, body)) or "utf-8"
    return "utf-8" if codec.startswith("utf") else codec


def codec_name(label: str) -> str | None:
    """Python's codec for an encoding's name, as browsers or as Python know it."""
    try:
        name = codecs.lookup(resolve_encoding(label) or label).name
        b"text".decode(name, "replace")  # refuses codecs such as zlib and hex
    except (LookupError, ValueError):
        return None
    return None if name in _NOT_CHARSETS else name
