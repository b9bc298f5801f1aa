"""Word, PowerPoint and OpenDocument files as HTML, and workbooks as tables."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from typing import Any

from lxml import etree

from watcher.documents.formats.sizes import check_count, check_size
from watcher.documents.formats.tables import row_blocks, with_header
from watcher.documents.html.read import read_html
from watcher.documents.text import normalise
from watcher.errors import PageError
from watcher.model.content import Block, Snapshot
from watcher.model.watch import Limits, Watch

_OPENDOCUMENT = b"application/vnd.oasis.opendocument."
_MAIN_FOLDERS = {"word/": "word", "ppt/": "slides", "xl/": "workbook"}
_OLD_WORKBOOK = "Workbook\0".encode("utf-16-le")  # the name of an XLS file's main stream
_RUNNING = re.compile(r"word/(?:header|footer)\d*\.xml")
_UNSHOWN = ("text:tracked-changes", "office:annotation", "office:forms")


def office_kind(body: bytes, limits: Limits) -> str | None:
    """The kind of an office file, or None. A damaged archive is left to the reader of archives."""
    if body.startswith(b"\xd0\xcf\x11\xe0"):
        return (
            "workbook" if _OLD_WORKBOOK in body and "WordDocument".encode("utf-16-le") not in body else None
        )
    try:
        archive = zipfile.ZipFile(io.BytesIO(body))
        names = archive.namelist()
        media_type = archive.open("mimetype").read(100) if "mimetype" in names else b""
    except Exception:
        return None
    if media_type.startswith(_OPENDOCUMENT):
        kind: str | None = "workbook" if b"spreadsheet" in media_type else "opendocument"
    else:
        parts = names if "[Content_Types].xml" in names else ()
        kind = next(
            (kind for top, kind in _MAIN_FOLDERS.items() for name in parts if name.startswith(top)), None
        )
    if kind:
        markup = (member.file_size for member in archive.infolist() if member.filename.endswith(".xml"))
        check_size(sum(markup), "the unzipped document", limits)
    return kind


def office_blocks(kind: str, snapshot: Snapshot, watch: Watch, limits: Limits) -> list[Block]:
    file = io.BytesIO(snapshot.body)
    try:
        if kind == "workbook":
            return list(_sheets(file, watch, limits))
        html = {"word": _word, "slides": _slides, "opendocument": _opendocument}[kind](file)
    except (PageError, MemoryError):
        raise
    except Exception as error:  # a damaged file raises whatever its library happens to meet
        raise PageError(f"the office file is damaged or encrypted ({type(error).__name__})") from error
    page = Snapshot(snapshot.url, f"<body>{html}".encode(errors="replace"), "text/html; charset=utf-8")
    selectors = Watch(watch.url, select=watch.select, exclude=watch.exclude)
    if not (blocks := read_html(page, selectors, limits).blocks):
        raise PageError("the office file has no text", "empty")
    return [replace(block, element=None, anchors=()) for block in blocks]


def _word(file: io.BytesIO) -> str:
    import mammoth

    body = mammoth.convert_to_html(file, convert_image=lambda _: [], include_embedded_style_map=False).value
    # It leaves out the headers and footers, where "Withdrawn" may stand. A bare number there is the page's.
    archive, parser = zipfile.ZipFile(file), etree.XMLParser(resolve_entities=False)
    parts = (
        etree.fromstring(archive.read(name), parser)
        for name in sorted(archive.namelist())
        if _RUNNING.match(name)
    )
    lines = (
        "".join(text.text or "" for text in line.iter("{*}t")) for part in parts for line in part.iter("{*}p")
    )
    return _paragraphs(
        "\n".join(dict.fromkeys(line for line in lines if not line.strip().isdecimal()))
    ) + str(body)


def _slides(file: io.BytesIO) -> str:
    from pptx import Presentation

    parts = []
    for number, slide in enumerate(Presentation(file).slides, 1):
        title = slide.shapes.title
        parts.append(
            f"<h1>{escape(title.text if title is not None and title.text else f'Slide {number}')}</h1>"
        )
        parts += _shapes(shape for shape in slide.shapes if shape != title)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            parts.append(_paragraphs(notes.text))
    return "".join(parts)


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if shape.has_text_frame:
            yield _paragraphs(shape.text_frame.text)
        elif getattr(shape, "has_table", False):
            rows = (
                "".join(f"<td>{_paragraphs(cell.text)}" for cell in row.cells) for row in shape.table.rows
            )
            yield f"<table><tr>{'<tr>'.join(rows)}</table>"
        elif getattr(shape, "has_chart", False):
            for plot in shape.chart.plots:
                rows = (
                    "".join(f"<td>{escape(_cell(each))}" for each in (one.name, *one.values))
                    for one in plot.series
                )
                head = "".join(f"<th>{escape(str(name))}" for name in ("", *plot.categories))
                yield f"<table><tr>{head}<tr>{'<tr>'.join(rows)}</table>"
        else:
            yield from _shapes(getattr(shape, "shapes", ()))


def _paragraphs(text: str) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())


def _opendocument(file: io.BytesIO) -> str:
    from odfdo import Document

    return _odf_element(Document(file).body)


def _odf_element(element: Any) -> str:
    if element.tag == "text:p":
        return _paragraphs(element.inner_text)
    if element.tag == "text:h" or element.get_attribute_string("presentation:class") == "title":
        level = min(element.get_attribute_integer("text:outline-level") or 1, 6)
        return f"<h{level}>{escape(element.inner_text)}</h{level}>"
    inner = "".join(_odf_element(child) for child in element.children if child.tag not in _UNSHOWN)
    tags = {"table:table": "table", "table:table-row": "tr", "table:table-cell": "td", "text:list-item": "li"}
    return f"<{tag}>{inner}</{tag}>" if (tag := tags.get(element.tag)) else inner


def _sheets(file: io.BytesIO, watch: Watch, limits: Limits) -> Iterator[Block]:
    """Each sheet's cells, as a CSV file's. `key` and `select` apply to the sheets that have those columns."""
    from python_calamine import CalamineWorkbook

    book, cells, is_read, refusal = CalamineWorkbook.from_filelike(file), 0, False, None
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name)
        check_count(cells := cells + sheet.height * sheet.width, "cells", limits)
        rows = [row for values in sheet.to_python() if any(row := [_cell(value) for value in values])]
        try:
            blocks = row_blocks(*with_header(iter(rows), watch.key), watch, limits)
        except PageError as error:
            if rows and not (watch.key or watch.select):
                raise
            refusal = error
            blocks = (
                [] if watch.select or not rows else row_blocks(*with_header(iter(rows)), Watch(""), limits)
            )
        else:
            is_read = True
        yield from (replace(block, section=(normalise(name),)) for block in blocks)
    if refusal and not is_read:
        raise refusal


def _cell(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()
