"""The rows of an XLSX workbook, with where their hyperlinks lead."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import range_boundaries
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from watcher.config.rows import Row
from watcher.config.values import Figure
from watcher.errors import UsageError

MOST_UNZIPPED_MB = 64
MOST_TAGS = 2_000_000  # about 100,000 rows of an address and a name
MOST_SHEETS = 100
MOST_COLUMNS = 100
_LAST_ROW = 1 << 20

Links = dict[tuple[int, int], str]  # by row number and column index


def sheet_rows(data: bytes, name: str) -> list[list[Row]]:
    """The rows of each visible sheet."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions that we do not read
            _refuse_unfit(archive, name)
            # Only the streaming mode is bounded: the other makes an object of each cell in a merged range.
            values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets: list[Any] = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
            if len(sheets) > MOST_SHEETS or len({sheet._worksheet_path for sheet in sheets}) < len(sheets):
                raise UsageError(f"{name} has more than {MOST_SHEETS} sheets, or repeats one")
            return [list(_rows(sheet, _links(archive, sheet), len(sheets) > 1, name)) for sheet in sheets]
    except UsageError:
        raise
    except Exception as error:  # a damaged workbook raises whatever its parsers happen to meet
        raise UsageError(f"{name} is not a whole XLSX workbook; it is damaged or only half saved") from error


def _refuse_unfit(archive: zipfile.ZipFile, name: str) -> None:
    # zipfile never gives more than the size that a member states, unless it is packed by another method.
    members = archive.infolist()
    if sum(member.file_size for member in members) > MOST_UNZIPPED_MB << 20:
        raise UsageError(f"{name} is larger than {MOST_UNZIPPED_MB} MB when unzipped")
    usual = all(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members)
    if not usual or "[Content_Types].xml" not in archive.namelist():
        raise UsageError(f"{name} is not an XLSX workbook; save it as XLSX or CSV")
    if sum(archive.read(member).count(b"<") for member in members) > MOST_TAGS:
        raise UsageError(f"{name} has too many cells; save it as CSV")


def _rows(sheet: Any, links: Links, several_sheets: bool, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    title = f"sheet {sheet.title!r}, " if several_sheets else ""
    linked_rows: dict[int, dict[int, str]] = {}
    for (number, column), target in links.items():
        linked_rows.setdefault(number, {})[column] = target
    for number, cells in enumerate(sheet.iter_rows(max_col=MOST_COLUMNS), 1):
        if number > _LAST_ROW:
            raise UsageError(f"{name} has more rows than a workbook can")
        if any(cell is not EMPTY_CELL for cell in cells) or number in linked_rows:
            texts = ["" if cell.value is None else _text(cell) for cell in cells]
            while len(texts) > 1 and not texts[-1]:
                texts.pop()
            yield Row(f"{title}line {number}", texts, linked_rows.get(number, {}))


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        if "%" in cell.number_format:
            return f"{value * 100:.10g}%"
        if re.fullmatch("00+", cell.number_format):  # a postcode with its leading zero
            return f"{value:0{len(cell.number_format)}.0f}"
        return Figure(f"{value:.15g}")
    return str(value).strip()


def _links(archive: zipfile.ZipFile, sheet: Any) -> Links:
    """Hyperlinks and HYPERLINK formulas, which the streaming mode does not give."""
    path, links = sheet._worksheet_path, {}
    if b"hyperlink" not in (source := archive.read(path)) and b"HYPERLINK" not in source:
        return {}
    relations = get_rels_path(path)  # type: ignore[no-untyped-call]
    outward = get_dependents(archive, relations) if relations in archive.namelist() else []
    targets = {relation.Id: relation.Target for relation in outward}
    budget = source.count(b"<")  # a link's range may claim far more cells than there are
    for _, element in iterparse(io.BytesIO(source)):
        target, cells = None, element.get("ref") or element.get("r")
        if element.tag == f"{{{SHEET_MAIN_NS}}}hyperlink":
            target = targets.get(element.get(f"{{{REL_NS}}}id"))
            if target and element.get("location"):
                target += f"#{element.get('location')}"
        elif element.tag == f"{{{SHEET_MAIN_NS}}}c":
            formula = element.findtext(f"{{{SHEET_MAIN_NS}}}f") or ""
            found = re.match(r'=?\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', formula, re.IGNORECASE)
            target = found[1] if found else None
        elif element.tag == f"{{{SHEET_MAIN_NS}}}row":
            element.clear()
        if target and cells:
            column, first, _, last = range_boundaries(cells)
            numbers = range(first or 1, (last or 0) + 1)[:budget]
            budget -= len(numbers)
            links.update({(number, (column or 1) - 1): target for number in numbers})
    return links
