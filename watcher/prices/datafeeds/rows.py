"""Stream a feed's records. Each comes as the texts of the wanted fields, and is then let go."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import IO, Any, cast

from lxml import etree
from lxml.etree import _Element as Element

from watcher.batches import batches
from watcher.documents.formats.sizes import check_count, too_deep
from watcher.documents.formats.tables import column_index, read_table
from watcher.documents.formats.xmls import PARSER_OPTIONS, drop_namespaces, syntax_error
from watcher.errors import PageError
from watcher.model.watch import Limits

Row = list[str | Decimal]  # a Decimal is a JSON number, whose point is beyond doubt

_XML_STEP = re.compile(r"(?:[\w.-]+:)?([\w.-]+)(\[[^\]]*\])?/?")


def csv_rows(text: str, paths: Sequence[str]) -> Iterator[Row]:
    header, rows = read_table(text, paths)
    columns = [column_index(header, path) for path in paths]
    for row in rows:
        yield [row[n] if n < len(row) else "" for n in columns]


def xml_rows(
    source: IO[bytes], record: str | None, paths: Sequence[str], limits: Limits, *, has_namespaces: bool
) -> Iterator[Row]:
    """`record` starts at the element that is held in memory; fields are XPath from the record."""
    steps = (record or "").lstrip("/")
    if (record or "").startswith("/") and not (record or "").startswith("//") and "/" in steps:
        steps = steps.partition("/")[2]  # holding the root would hold everything
    if not (first := _XML_STEP.match(steps)):
        raise PageError('the feed is XML, so its `record` must name an element, such as "shop/product"')
    try:
        records = etree.XPath(_unprefixed(f"self::*{first[2] or ''}/{steps[first.end() :] or '.'}"))
        fields = [_xml_field(_unprefixed(path)) for path in paths]
        for outer in _elements(source, first[1], limits):
            if has_namespaces:
                drop_namespaces(outer)
            for element in records(outer):
                yield [field(element) for field in fields]
            outer.clear()
            while (done := outer.getprevious()) is not None and (parent := outer.getparent()) is not None:
                parent.remove(done)
    except etree.XMLSyntaxError as error:
        raise syntax_error(error, limits) from None
    except (etree.XPathError, TypeError) as error:
        raise PageError(f"the feed is XML, and its mapping is not valid XPath: {error}") from None


def _elements(source: IO[bytes], name: str, limits: Limits) -> Iterator[Element]:
    """Each element of this name. All that was read since the last one is in memory, so it is counted."""
    parser = etree.XMLPullParser(tag=f"{{*}}{name}", **PARSER_OPTIONS)
    held = 0
    while piece := source.read(65536):
        check_count(held := held + piece.count(b"<") + piece.count(b"="), "tags between two records", limits)
        parser.feed(piece)
        for _, element in parser.read_events():
            held = 0
            yield cast("Element", element)
    parser.close()


def _xml_field(path: str) -> Callable[[Element], str]:
    """A reader of one field. XPath is slow, so attributes do without it, and a parent's fields are cached."""
    if re.fullmatch(r"@[A-Za-z_][\w.-]*", path):
        return lambda element: element.get(path[1:], "")
    if re.fullmatch(r"\.\./@?[\w/-]+", path):
        of_parent = lru_cache(maxsize=1)(_xml_field(path[3:]))
        return lambda element: "" if (parent := element.getparent()) is None else of_parent(parent)
    evaluate = etree.XPath(f"string({path})", smart_strings=False)
    return lambda element: str(evaluate(element))


def json_rows(text: str, record: str | None, paths: Sequence[str], limits: Limits) -> Iterator[Row]:
    """`record` is names and [*], such as $.shops[*].products[*]; `../` in a field is the outer record."""
    import ijson

    text = text.lstrip()
    default = "[*]" if text.startswith("[") else ""
    first, *inner = (record or default).removeprefix("$").split("[*]")
    if (
        (name := first.strip("."))
        and not inner
        and re.search(rf'"{re.escape(name.split(".")[-1])}"\s*:\s*\[', text)
    ):
        inner = [""]  # "products" means products[*], which streams
    prefix = ".".join(filter(None, (first.strip("."), "item" if inner else "")))
    lists = [name for step in inner if (name := step.strip("."))]
    source = io.BytesIO(text.encode())
    del text
    try:
        events = _bounded(ijson.basic_parse(source, multiple_values=True), limits)
        for outer in ijson.items(ijson.parse(events), prefix):
            for item in outer if isinstance(outer, list) else [outer]:
                for nest in _nests((item,), lists):
                    yield [_json_field(nest, path) for path in paths]
    except (ijson.JSONError, ValueError, ArithmeticError):
        raise PageError("the feed's JSON is truncated or malformed") from None


def _bounded(events: Iterator[tuple[str, Any]], limits: Limits) -> Iterator[tuple[str, Any]]:
    depth = values = 0
    for batch in batches(events, 4096):
        for event, _ in batch:
            if event in ("start_map", "start_array"):
                if (depth := depth + 1) > limits.max_nesting:
                    raise too_deep(limits.max_nesting)
            elif event in ("end_map", "end_array"):
                depth -= 1
        # Most of a feed is let go as it streams, so it may hold more than a document may.
        check_count((values := values + len(batch)) // 10, "records", limits)
        yield from batch


def _nests(nest: tuple[Any, ...], lists: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Each innermost record, after those that hold it."""
    if not lists:
        yield nest
        return
    found = _follow(nest[-1], lists[0])
    for item in found if isinstance(found, list) else [found] if found else []:
        yield from _nests((*nest, item), lists[1:])


def _json_field(nest: tuple[Any, ...], path: str) -> str | Decimal:
    up = path.count("../")
    value = _follow(nest[-1 - up], path.replace("../", "").removeprefix("$.")) if up < len(nest) else None
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Decimal):
        return Decimal(value)
    return value if isinstance(value, str) else ""


def _follow(value: Any, path: str) -> Any:
    if isinstance(value, dict) and path in value:
        return value[path]
    for part in re.findall(r"[^.\[\]]+", path):
        if isinstance(value, list):
            value = value[int(part)] if part.isdecimal() and int(part) < len(value) else None
        else:
            value = value.get(part) if isinstance(value, dict) else None
    return value


def _unprefixed(xpath: str) -> str:
    """The XPath without namespace prefixes, so that g:price and price are the same field."""
    return re.sub(r"""('[^']*'|"[^"]*")|(?<![\w@:-])[\w-]+:(?=\w)""", lambda found: found[1] or "", xpath)
