"""Watch lists: text with an address a line, CSV and XLSX."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from watcher.config import options, textfile
from watcher.config.columns import heading_key, read_header
from watcher.config.rows import ADDRESS, COMMENT_MARKS, Row, addresses_in, text_rows
from watcher.config.values import doubtful_amounts, shown
from watcher.errors import UsageError
from watcher.urls import canonical

_HEADER_ROWS = 50
_DECIDING = ("kind", "prices", "render")  # they decide which other options a row may have
_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")


@dataclass(frozen=True, slots=True)
class WatchList:
    watches: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # each names the file and the line
    unsure_urls: set[str] = field(default_factory=set)  # named on rows that have a problem
    may_be_cut: bool = False

    def may_still_hold(self, url: str) -> bool:
        """Whether a watch that is missing from `watches` must be left as it is, and not paused."""
        return self.may_be_cut or url in self.unsure_urls


def read_list(path: Path) -> WatchList:
    return parse_list(textfile.read_bytes(path, "list"), str(path))


def parse_list(data: bytes, name: str, form: Mapping[str, Any] | None = None) -> WatchList:
    """The watches and problems of a list. Raises UsageError if it is unreadable or has no address.

    `form` has the options of the form that the list was sent with. A row must fit them or have its own.
    """
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UsageError(f"{name} is an old or password-protected workbook; save it as plain XLSX or CSV")
    cut = False
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from watcher.config.workbook import sheet_rows

        tables = sheet_rows(data, name)
    else:
        text = textfile.decode(data, name)
        if re.match(r"\s*(<[!?]|<html|\{\\rtf|%PDF)", text, re.IGNORECASE):
            raise UsageError(f"{name} is not a watch list; save it as plain text, CSV or XLSX")
        tables = [text_rows(text, name)]
        cut = _looks_truncated(tables[0])
    found = WatchList(may_be_cut=cut)
    by_page: dict[str, list[dict[str, Any]]] = {}
    for rows in tables:
        _read_table(rows, name, found, by_page, form)
    if not found.watches and not found.unsure_urls and not _all_commented_out(tables, found):
        first = f" ({found.problems[0].removeprefix(f'{name}, ')})" if found.problems else ""
        raise UsageError(f"{name} holds no web address{first}; it is empty, only half saved or not a list")
    if cut:
        advice = "if it is whole, end the line with Enter"
        found.problems.append(f"{name}, {tables[0][-1].place}: the file may be cut off in this row; {advice}")
    return found


def _looks_truncated(rows: Sequence[Row]) -> bool:
    """Whether the last row has fewer cells than those above it, and no line end."""
    *earlier, last = rows
    if not any(last.cells) or _is_comment(last):
        return False
    widths = [len(row.cells) for row in earlier if any(row.cells) and not _is_comment(row)][-20:]
    return len(widths) > 1 and len(last.cells) < min(widths[1:])


def _all_commented_out(tables: Sequence[Sequence[Row]], found: WatchList) -> bool:
    comments = (row.cells[0].lstrip("#/ ") for rows in tables for row in rows if _is_comment(row))
    return not found.problems and any(map(ADDRESS.match, comments))


def _is_comment(row: Row) -> bool:
    first = row.cells[0] if row.cells else ""
    return first.startswith(COMMENT_MARKS) and not re.fullmatch(r"#[0-9]+|#[A-Z/0]+[!?]|#N/A", first)


def _read_table(
    rows: Sequence[Row],
    name: str,
    found: WatchList,
    by_page: dict[str, list[Any]],
    form: Mapping[str, Any] | None,
) -> None:
    rows = [row for row in rows if any(row.cells) or row.links]
    columns, header, body = _layout(rows)
    if header:
        found.problems.extend(f"{name}, {header.place}: {problem}" for problem in _misspelt(header, columns))
    for row in body:
        selector_first = columns.get(0) in ("select", "exclude") and re.match(r"#\S", row.cells[0])
        if (_is_comment(row) and not selector_first) or (header and row.cells == header.cells):
            continue
        given = _options(row, columns, header)
        if doubts := doubtful_amounts(given):
            # A form can be corrected and sent again. A followed list is read unattended.
            taken = "" if form is not None else ". The smaller is taken"
            found.problems.append(f"{name}, {row.place}: {doubts[0]}{taken}")
            if form is not None:
                found.unsure_urls.add(given["url"])
                continue
        for url in addresses_in(given["url"]):
            try:
                _add(_watch(row, given | {"url": url}, form or {}), found.watches, by_page)
            except UsageError as error:
                found.problems.append(f"{name}, {row.place}: {error}")
                with suppress(UsageError):
                    if ADDRESS.match(url):
                        found.unsure_urls.add(options.address(url))


def _layout(rows: Sequence[Row]) -> tuple[dict[int, str], Row | None, Sequence[Row]]:
    """The option in each column, the header if there is one, and the rows below it."""
    live = [row for row in rows[: _HEADER_ROWS * 20] if not _is_comment(row)]
    live += [row for row in rows[:_HEADER_ROWS] if row.delimiter and re.match(r"#\w", row.cells[0])]
    counts = Counter(
        column for row in live for column in {*range(len(row.cells)), *row.links} if _address_in(row, column)
    )
    if not counts:
        return {0: "url"}, None, ()
    # A firm may be called "Booking.com": the column with schemes and paths is the one with addresses.
    slashes = Counter(column for row in live for column in counts if "/" in (_address_in(row, column) or ""))
    column = max(sorted(counts), key=lambda column: counts[column] + slashes[column])
    first = next(index for index, row in enumerate(rows) if _address_in(row, column))
    if header := _find_header(rows, first):
        columns, index = header
        if (stated := next(iter(columns))) not in counts:  # "Site" heads the names, beside the addresses
            columns = columns | {column: "url"} | {stated: "name"}
        if list(columns.values()) == ["url"] and len(rows[index].cells) == 2:  # such as "Supplier,URL"
            columns = columns | _name_column(rows[index + 1 :], columns)
        return columns, rows[index], rows[index + 1 :]
    # Above a table's first address stand a title, or headings in a language that we do not know.
    plain = all(len(row.cells) == 1 for row in live)
    above = [row for row in rows[:first] if plain or re.search(r":/|^\S+[./]\S+$", "".join(row.cells))]
    body = [*above, *rows[first:]]
    return {column: "url"} | _name_column(body, {column, *slashes}), None, body


def _find_header(rows: Sequence[Row], first_address: int) -> tuple[dict[int, str], int] | None:
    """The row that names the most columns. A title may be the one word "Links", or hold an address."""
    best = None
    for index, row in enumerate(rows[: min(first_address + 5, _HEADER_ROWS)]):
        # A row of headings may start with "#", for a column of numbers.
        columns = read_header(row.cells) if len(row.cells) > 1 or not _is_comment(row) else {}
        if index < first_address:
            better = len(columns) >= (len(best[0]) if best else 1)
        else:
            better = not best and len(columns) > 1
        if better:
            best = columns, index
    return best


def _name_column(body: Sequence[Row], addresses: Container[int]) -> dict[int, str]:
    worded = (
        column
        for row in body[:_HEADER_ROWS]
        if not _is_comment(row)
        for column, cell in enumerate(row.cells)
        if column not in addresses and any(map(str.isalpha, cell))
    )
    return {} if (column := min(worded, default=None)) is None else {column: "name"}


def _address_in(row: Row, column: int) -> str | None:
    """A cell's address. Where its text is one too, that wins: retyping a cell leaves its old link behind."""
    cell = row.cells[column].strip("\u200b\u200e\u200f\ufeff'<>") if column < len(row.cells) else ""
    link = row.links.get(column, "")
    link = link if link.lower().startswith(("http://", "https://")) else ""
    if ADDRESS.match(cell) and (not link or ("://" in cell and not cell.endswith(("…", "...")))):
        return cell
    return link or None


def _misspelt(header: Row, columns: Mapping[int, str]) -> Iterator[str]:
    """A problem for each unread column whose heading is nearly an option's name."""
    unused = [key for key in options.KEYS if key not in columns.values()]
    for column, heading in enumerate(header.cells):
        if column not in columns and (close := get_close_matches(heading_key(heading), unused, 1, 0.83)):
            yield f"the column {shown(heading)} is not read; the nearest valid key is '{close[0]}'"


def _options(row: Row, columns: Mapping[int, str], header: Row | None) -> dict[str, str]:
    given = {key: row.cells[column] for column, key in columns.items() if column < len(row.cells)}
    column = next(column for column, key in columns.items() if key == "url")
    written = given.get("url", "")
    given["url"] = _address_in(row, column) or written
    if column in row.links and written and not ADDRESS.match(written) and not given.get("name"):
        given["name"] = written
    if header and row.delimiter and column == len(header.cells) - 1 and len(row.cells) > len(header.cells):
        given["url"] = row.delimiter.join([given["url"], *row.cells[column + 1 :]]).rstrip(row.delimiter)
    return given


def _watch(row: Row, given: Mapping[str, str], form: Mapping[str, Any]) -> dict[str, Any]:
    if row.fault:
        raise UsageError(row.fault)
    if not given["url"]:
        raise UsageError("the row has no address")
    if not ADDRESS.match(given["url"]):
        raise UsageError(f"{shown(given['url'])} is not a web address")
    if re.fullmatch(r"[0-9]{1,3}(?:\.[0-9]+)?", every := given.get("every", "")):
        raise UsageError(f"every: {every} could be minutes, hours or days; write {every}h or {every}d")
    from_form = {key: form[key] for key in _DECIDING if key in form and not given.get(key)}
    given = {**given, **from_form}
    # An office's own "Currency" or "Source" column says nothing about a row that is not a price watch.
    kind = "price" if given.get("preset") or given.get("feed") else given.get("kind", "").lower()
    unread: tuple[str, ...] = () if kind == "price" else ("currency", "source", "licence")
    unread += () if kind == "site" else ("topic", "languages", "seen", "form")
    valid = options.validate({key: value for key, value in given.items() if key not in unread}, "")
    return {key: value for key, value in valid.items() if key not in from_form}


def _add(watch: dict[str, Any], watches: list[dict[str, Any]], by_page: dict[str, list[Any]]) -> None:
    """Add a row's watch. A repeated row adds only its tags; one with other options is another watch."""
    twins = by_page.setdefault(watch["url"] if watch.get("render") else canonical(watch["url"]), [])
    rules = {key: value for key, value in watch.items() if key not in ("url", "name", "tags")}
    for twin in twins:
        if rules.items() <= twin.items() and (
            not rules or twin.keys() - {"url", "name", "tags"} == rules.keys()
        ):
            if tags := list(dict.fromkeys([*twin.get("tags", ()), *watch.get("tags", ())])):
                twin["tags"] = tags
            return
    names = [other.get("name") for other in (*twins, watch)]
    if twins and (None in names or len(set(names)) < len(names)):
        raise UsageError("this address is listed above with other options; give each row a name of its own")
    twins.append(watch)
    watches.append(watch)


def list_path(target: str) -> Path | None:
    """The list file that a command's argument names, if it names one and not an address."""
    if "://" in target:
        return None
    path = Path(os.path.abspath(Path(target).expanduser()))  # noqa: PTH100 (resolve() would pin a symlink)
    first = target.replace("\\", "/").split("/")[0]
    starts_with_a_host = first != target and "." in first.strip(".")
    is_meant = target.lower().endswith(_LIST_SUFFIXES) and not starts_with_a_host
    return path if is_meant or os.path.isfile(path) else None  # noqa: PTH113 (it takes overlong names)
