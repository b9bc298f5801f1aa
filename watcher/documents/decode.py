"""Bytes to text. The bytes themselves are better evidence than what a server says of them."""

from __future__ import annotations

import codecs
import re

import webencodings

from watcher.documents.legacy_encodings import choose_legacy
from watcher.errors import PageError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Servers name the narrow standard and send the vendor's superset.
_SUPERSETS = {
    "gbk": "gb18030",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "big5hkscs",
    "iso8859-1": "cp1252",
    "ascii": "cp1252",
}
_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "utf-7", "charmap"}
_HEADER_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_META_CHARSET = re.compile(rb"""<meta\b[^<>]{0,200}?charset\s*=\s*["']?\s*([\w.:-]+)""", re.IGNORECASE)
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^<>]{0,100}?encoding\s*=\s*["']([\w.:-]+)""")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_FILE_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a")
_SAMPLE = 4096
_PIECE = 16_384


def decode(body: bytes, content_type: str | None, override: str | None, *, html: bool) -> str:
    """The text of a body. `override` is the watch's `encoding`; only a byte-order mark outranks it."""
    text = _decode(body, content_type, override, html)
    if isinstance(text, bytes):
        text = text.decode("utf-8")
    _refuse_binary(text)
    return text


def as_utf8(body: bytes, content_type: str | None, override: str | None) -> bytes:
    """The same for an HTML parser. Most pages are UTF-8 already, and are left as they are."""
    text = _decode(body, content_type, override, html=True)
    if isinstance(text, bytes):
        _refuse_binary(text[: 4 * _SAMPLE].decode("utf-8", "ignore"))
        return text
    _refuse_binary(text)
    return text.encode("utf-8", "replace")


def _refuse_binary(text: str) -> None:
    sample = text[:_SAMPLE].rstrip("\x00") or text[:_SAMPLE]
    unreadable = len(_CONTROLS.findall(sample))
    if unreadable > max(2, len(sample) * 0.03) or (sample and unreadable == len(sample)):
        raise PageError("the body is binary data, not text")


def codec_name(label: str) -> str | None:
    """Python's codec for an encoding's name, as browsers or as Python know it."""
    try:
        known = webencodings.lookup(label) if label.isascii() else None
        if known and known.name not in ("replacement", "x-user-defined"):
            label = known.codec_info.name
        name = codecs.lookup(label).name
        if name in _NOT_CHARSETS:
            return None
        b"text".decode(name, "replace")  # refuses codecs such as zlib and hex
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name, name)


def _decode(body: bytes, content_type: str | None, override: str | None, html: bool) -> str | bytes:
    """The text; as bytes where they are valid UTF-8."""
    for mark, name in _BYTE_ORDER_MARKS:
        if body.startswith(mark):
            body = body[len(mark) :]
            if name != "utf-8":
                return body.decode(name, "replace")
            override = None  # the rest is still tested: templates put this mark before legacy text
            break
    if body.startswith(_FILE_SIGNATURES):
        raise PageError("the body is a binary file, not text")
    if override:
        if not (codec := codec_name(override)):
            raise PageError(f"`encoding` names no known encoding: {override}")
        return body.decode(codec, "replace")
    if wide := _wide_encoding(body[:_SAMPLE], content_type):
        return body.decode(wide, "replace")
    if b"\x1b" in body and body.isascii() and (b"\x1b$B" in body or b"\x1b$@" in body):
        return body.decode("iso2022_jp_ext", "replace")
    return body if _is_utf8(body) else _decode_doubtful(body, _declared(body, content_type, html))


def _is_utf8(body: bytes) -> bool:
    """In pieces, since one wide character makes Python widen, and decode slowly, all that comes with it."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(body), _PIECE):
            decoder.decode(body[start : start + _PIECE])
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def _wide_encoding(sample: bytes, content_type: str | None) -> str | None:
    """UTF-16 or UTF-32 with no mark: its ASCII characters leave zeros at regular places."""
    if b"\x00" not in sample:
        return None
    zeros = [sample[place::4].count(0) for place in range(4)]
    quarter = len(sample) / 4
    if min(zeros[2:]) > 0.9 * quarter > 2 * zeros[0]:
        return "utf-32-le"
    if min(zeros[:2]) > 0.9 * quarter > 2 * zeros[3]:
        return "utf-32-be"
    even, odd = zeros[0] + zeros[2], zeros[1] + zeros[3]
    if sample[:2] in (b"<\x00", b"\x00<"):  # a page in Chinese may have few zeros, but it opens with a tag
        return "utf-16-le" if sample[0] else "utf-16-be"
    least = 1 if "utf-16" in (content_type or "").lower() else max(3, len(sample) / 25)
    if max(even, odd) >= max(least, 4 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _declared(body: bytes, content_type: str | None, html: bool) -> list[str]:
    """The codecs that the header and then the document name."""
    labels = _HEADER_CHARSET.findall(content_type or "")[:1]
    if inner := (html and _META_CHARSET.search(body, 0, 65536)) or _XML_ENCODING.match(body):
        labels.append(inner[1].decode("ascii"))
    return [name for label in labels if (name := codec_name(label))]


def _decode_doubtful(body: bytes, declared: list[str]) -> str:
    """Either UTF-8 with stray bytes, or a legacy encoding."""
    text = body.decode("utf-8", "surrogateescape")
    valid = len(text.encode("utf-8", "ignore").decode("utf-8"))
    stray, sequences = len(text) - valid, valid - len(text.encode("ascii", "ignore"))
    legacy = [name for name in declared if not name.startswith("utf")]
    # East Asian encodings form valid sequences by chance, so a declared one takes more to overrule.
    if sequences >= stray * (1 if set(legacy) <= {"cp1252"} else 3):
        return _STRAY_BYTE.sub(_as_western, text)
    return body.decode(choose_legacy(body, legacy), "replace")


def _as_western(stray: re.Match[str]) -> str:
    return bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace")
