"""Price tables: an offer for each row and price column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from lxml.etree import _Element as Element

from watcher.prices.offers import cues
from watcher.prices.offers.currencies import currency_in_label
from watcher.prices.offers.evidence import Candidate, candidates
from watcher.prices.offers.money import Money, scan
from watcher.prices.offers.rows import Row, best_in, is_name
from watcher.prices.offers.shop import Shop
from watcher.prices.offers.stock import stated_availability


def table_rows(shop: Shop, table: Element) -> list[Row]:
    if table not in shop.flat.spans or table.find(".//table") is not None:
        return []
    grid = [cells for cells in _grid(shop, table) if len(set(cells)) > 1]
    if not grid:
        return []
    has_header = not any(shop.flat.money_in(cell) for cell in grid[0]) and len(grid) > 1
    has_header = has_header and not any(stated_availability(shop.flat.words(cell)) for cell in grid[0][1:])
    header = [shop.flat.words(cell) for cell in grid[0]] if has_header else []
    firsts = Counter(shop.flat.words(cells[0]) for cells in grid)
    rows = [
        row
        for cells in grid[has_header:]
        for row in _line_rows(shop, cells, header, has_twin=firsts[shop.flat.words(cells[0])] > 1)
    ]
    return rows if any(row.price for row in rows) and (has_header or len(rows) > 1) else []


def _grid(shop: Shop, table: Element) -> Iterator[list[Element]]:
    """The rows of cells. A cell stands in each column and row that it spans."""
    above: dict[int, tuple[Element, int]] = {}  # by column, with the last row that it reaches
    for number, line in enumerate(table.iter("tr")):
        cells: list[Element] = []
        for cell in line.iterchildren("td", "th"):
            while len(cells) in above and above[len(cells)][1] >= number:
                cells.append(above[len(cells)][0])
            for _ in range(min(_span(cell, "colspan"), 20)):
                above[len(cells)] = cell, number + _span(cell, "rowspan") - 1
                cells.append(cell)
        if line in shop.flat.spans:
            yield cells


def _span(cell: Element, name: str) -> int:
    written = cell.get(name, "")
    return max(1, int(written)) if written.isdecimal() and len(written) < 4 else 1


def _line_rows(shop: Shop, cells: list[Element], header: list[str], *, has_twin: bool) -> Iterator[Row]:
    """One row for each price column: a yearly price can change while the monthly one stays."""
    flat = shop.flat
    columns = dict(zip(cells, [*header, *[""] * len(cells)], strict=False))
    prices = {cell: price for cell, title in columns.items() if (price := _cell_price(shop, cell, title))}
    labels = [words for cell in columns if cell not in prices and (words := flat.words(cell))]
    name = next((words for words in labels if is_name(words)), labels[0] if labels else None)
    if name is None:
        return
    if has_twin and name == flat.words(cells[0]):  # the next cell tells them apart: "Tea, large"
        name = ", ".join([words for words in labels if not stated_availability(words)][:2]) or name
    line = next(iter(prices), cells[-1]).getparent()
    assert line is not None
    availability = next(filter(None, map(stated_availability, labels)), None)
    present = {
        cell: price for cell, price in prices.items() if not cues.is_other_price(columns[cell])
    } or prices
    if not present and availability == "OutOfStock":
        yield Row(line, name, None, availability)
    is_transposed = bool(cues.names_price(name.lower().split()[-1])) and len(present) > 1
    for cell, price in present.items():
        column = columns[cell]
        full = name if len(present) == 1 or not column else f"{name}, {column}"
        if is_transposed and column:  # plans head the columns, and their prices fill a row
            full = column if " " not in name else f"{column}, {name}"
        yield Row(line, full[:200], price, availability, currency_in_label(column, flat.local))


def _cell_price(shop: Shop, cell: Element, heading: str) -> Candidate | None:
    if found := shop.candidates_in(cell):
        return best_in(found, is_named=bool(heading)) if shop.flat.length(cell) < 120 else None
    if not cues.names_price(heading.lower()) and not currency_in_label(heading, shop.flat.local):
        return None
    bare = bare_amounts(shop, cell)
    is_whole = len(bare) == 1 and bare[0].end - bare[0].start >= len(shop.flat.words(cell))
    is_money = currency_in_label(heading, shop.flat.local) or not (
        cues.PERIOD.search(heading.lower()) or "amount" in heading.lower()
    )
    return (
        best_in(candidates(shop.flat, bare, shop.model))
        if is_whole and (is_money or "price" in heading.lower())
        else None
    )


def bare_amounts(shop: Shop, element: Element) -> list[Money]:
    """The numbers in an element that is known to hold a price."""
    start, end = shop.flat.spans.get(element, (0, 0))
    found = scan(shop.flat.text[start:end], shop.flat.local, expected=True)
    return [money.shifted(start) for money in found]
