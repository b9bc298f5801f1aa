"""A body's format, by its first bytes and its Content-Type, and never by its address."""

from __future__ import annotations

import codecs
import csv
import re
from typing import Literal

Sniffed = Literal["html", "text", "json", "xml", "feed", "calendar", "csv", "pdf", "binary", "gzip", "zip"]

CONTAINERS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how office files begin
_HEAD_BYTES = 8192
_SIGNATURES: tuple[tuple[bytes | tuple[bytes, ...], Sniffed], ...] = (
    (b"\x1f\x8b\x08", "gzip"),
    (b"PK\x03\x04", "zip"),
    ((b"\x89PNG\r\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"), "binary"),  # pictures
    ((b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"PK\x05\x06"), "binary"),  # archives
    ((b"\xd0\xcf\x11\xe0", b"\x7fELF", b"OggS\0", b"\x1a\x45\xdf\xa3", b"SQLite format 3\0"), "binary"),
)
_MEDIA = re.compile(rb"RIFF....(?:WEBP|WAVE|AVI )|\0\0..ftyp|ID3[\x02-\x04]\0|BZh\d1AY", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_PROLOGUE = re.compile(r"\s+|<\?.*?>|<!--.*?-->|<!doctype[^\[>]*(?:\[.*?\]\s*)?>", re.DOTALL | re.IGNORECASE)
_ROOT = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)")
_HTML_ROOT = re.compile(
    r"html|head|body|meta|title|link|script|style|div|span|p|a|b|br|h[1-6]|table|ul|ol|main|section|article"
    r"|header|nav|form|pre|font|center|iframe|img"
)
_JSON_START = re.compile(
    r'[\[\s]*\{\s*["}]|\[[\[\s]*(?:\]\s*$|(?:"[^"]*"|-?[\d.]+|true|false|null)\s*(?:,|\]\s*$))'
)
_CSV_TYPES = ("csv", "comma-separated-values", "tab-separated-values", "tsv")


def claimed(content_type: str | None) -> Sniffed | None:
    """The format that a Content-Type names; None when it is missing or says nothing."""
    family, _, subtype = (content_type or "").partition(";")[0].strip().lower().partition("/")
    subtype = subtype.partition(",")[0].removeprefix("x-")  # a header sent twice arrives joined
    if subtype in ("html", "xhtml+xml"):
        return "html"
    if subtype.endswith(("json", "jsonl", "jsonlines")):
        return "json"
    if subtype == "xml" or subtype.endswith("+xml"):
        return "xml"
    if subtype in _CSV_TYPES:
        return "csv"
    if subtype == "pdf":
        return "pdf"
    return "text" if family == "text" else None


def sniff(body: bytes, content_type: str | None) -> Sniffed:
    """A body's format. What its first bytes show wins over a wrong or missing header."""
    claim = claimed(content_type)
    if signed := _signature(body, claim):
        return signed
    head = _head(body)
    if head.startswith("<") and (markup := _markup(head, claim)):
        return markup
    if head[:15].upper() == "BEGIN:VCALENDAR":
        return "calendar"
    if _JSON_START.match(head):
        return "json"
    if claim not in (None, "text"):
        return claim
    if claim is None and _CONTROL.search(head):
        return "binary"
    return "csv" if _is_table(head) else "text"


def is_document(body: bytes, content_type: str | None) -> bool:
    """Whether it is packed, so that its size says nothing of what reading it takes."""
    return body.startswith(CONTAINERS) or _signature(body, claimed(content_type)) in ("pdf", "gzip")


def _signature(body: bytes, claim: Sniffed | None) -> Sniffed | None:
    # PDF readers allow junk before the signature, but a text may just mention it.
    start = body[:1024]
    if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-") or (claim == "pdf" and b"%PDF-" in start):
        return "pdf"
    if _MEDIA.match(body):
        return "binary"
    return next((format for signatures, format in _SIGNATURES if body.startswith(signatures)), None)


def _head(body: bytes) -> str:
    """The first characters, decoded well enough to see their ASCII."""
    start = body[:_HEAD_BYTES]
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return start.decode("utf-16", "replace").lstrip()
    return start.removeprefix(codecs.BOM_UTF8).decode("latin-1").lstrip()


def _markup(head: str, claim: Sniffed | None) -> Sniffed | None:
    position = 0
    while skipped := _PROLOGUE.match(head, position):
        position = skipped.end()
    found = _ROOT.match(head, position)
    root = found[1].lower() if found else ""
    if root == "html" or "<!doctype html" in head[:position].lower():
        return "html"
    if root == "rss" or (root == "rdf" and "purl.org/rss/" in head):
        return "feed"
    if root == "feed" and re.search(r"w3\.org/2005/Atom|purl\.org/atom", head):
        return "feed"
    like_html = bool(_HTML_ROOT.fullmatch(root))
    if head.startswith("<?xml"):
        return "html" if claim == "html" and (like_html or not root) else "xml"
    if claim is None and root:
        return "html" if like_html else "xml"
    return None


def _is_table(head: str) -> bool:
    """Whether the first lines are short column names and rows of the same width."""
    lines = head.splitlines()[: -1 if len(head) > _HEAD_BYTES // 4 else None][:20]
    for delimiter in ",;\t":
        try:
            rows = [row for row in csv.reader(lines, delimiter=delimiter) if row]
        except csv.Error:
            return False
        if len(rows) < 2 or len(rows[0]) < 2 or len({len(row) for row in rows}) > 1:
            continue
        # Prose has a space after its commas.
        if all(len(name) <= 60 and not name.startswith(" ") for name in rows[0]) and all(rows[0][1:]):
            return True
    return False
