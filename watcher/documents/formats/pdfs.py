"""The lines of a PDF's pages."""

from __future__ import annotations

import hashlib
import re
import threading
import zlib
from contextlib import closing, suppress
from itertools import islice
from typing import Any

import pypdfium2 as pdfium

from watcher.documents.formats.reflow import Bookmarks
from watcher.documents.formats.sizes import check_count, check_size
from watcher.errors import PageError
from watcher.model.watch import Limits

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_DEFLATED_STREAM = re.compile(rb"(?<!end)stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_SOFT_BREAK = re.compile("[\x02\ufffe\xad](?:\r\n)?")  # how PDFium marks a hyphen at a line's end
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
_STEP = 8192
_MOST_BOOKMARKS = 10_000


def pdf_pages(body: bytes, limits: Limits) -> tuple[str | None, list[list[str]], Bookmarks]:
    """The title, each page's lines, and the titles that the outline gives each page."""
    # PDFium repairs a cut file in silence, and its lost pages would look like removals.
    if body.rfind(b"%%EOF") <= body.rfind(b"endobj"):
        raise PageError("the PDF is truncated or malformed: its end marker is missing")
    _check_streams(body, limits)
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(body)) as document:
            return _title(document), _pages(document, limits), _bookmarks(document)
    except pdfium.PdfiumError as error:
        if getattr(error, "err_code", None) in _LOCKED or "password" in str(error):
            raise PageError("the PDF is encrypted, and cannot be read without its password") from None
        raise PageError("the PDF is malformed, and cannot be opened") from None


def _title(document: Any) -> str | None:
    try:
        return str(document.get_metadata_value("Title")).strip() or None
    except UnicodeError:
        return None


def _bookmarks(document: Any) -> Bookmarks:
    found: Bookmarks = {}
    for bookmark in islice(document.get_toc(), _MOST_BOOKMARKS):
        with suppress(UnicodeError):
            if (place := bookmark.get_dest()) and (index := place.get_index()) is not None:
                found.setdefault(index + 1, []).append(bookmark.get_title())
    return found


def _pages(document: Any, limits: Limits) -> list[list[str]]:
    pages, size, count, has_text = [], 0, 0, False
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as layer:
            text = _SOFT_BREAK.sub("-\n", layer.get_text_range(errors="replace"))
            lines = [line for line in text.splitlines() if line.strip()]
            has_text = has_text or any(character.isalpha() for character in text)
            pages.append(lines or _pictures(page))
        check_size(size := size + len(text), "the PDF's text", limits)
        check_count(count := count + len(lines) + 1, "lines", limits)
    if not has_text:
        raise PageError("the PDF has no text: it is scanned, or holds only pictures")
    return pages


def _pictures(page: Any) -> list[str]:
    """A line with the digest of a page's pictures, for a scanned page among typed ones."""
    images = page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE])
    data = b"".join(hashlib.sha256(image.get_data()).digest() for image in images)
    digest = hashlib.sha256(data).hexdigest()[:16]
    return [f"• A page without text, whose pictures have the digest {digest}."] if data else []


def _check_streams(body: bytes, limits: Limits) -> None:
    """Refuse streams that inflate beyond the limits, since PDFium sets none. It never inflates pictures."""
    size = 0
    view = memoryview(body)
    for stream in _DEFLATED_STREAM.finditer(body):
        heading = body[max(0, stream.start() - 1000) : stream.start()].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image", heading):
            continue
        inflater, position, texts = zlib.decompressobj(), stream.end(), 0
        with suppress(zlib.error):
            while not inflater.eof and position < len(body) and size <= limits.body_bytes:
                piece = inflater.decompress(view[position : position + _STEP], limits.body_bytes + 1)
                size += len(piece)
                texts += piece.count(b"Tj") + piece.count(b"TJ")  # PDFium keeps 500 bytes for each
                position += _STEP
        check_size(size, "the decompressed PDF", limits)
        check_count(texts, "pieces of text on a page", limits)
