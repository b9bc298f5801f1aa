"""Price tables and lists of cards: one offer a row."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from lxml.etree import _Element as Element

from watcher.documents.offers import cues
from watcher.documents.offers.currencies import currency_in_label
from watcher.documents.offers.evidence import DISQUALIFYING, WEIGHTS, Candidate, candidates, shape
from watcher.documents.offers.landmarks import HEADINGS
from watcher.documents.offers.money import Money, scan
from watcher.documents.offers.shop import Shop
from watcher.documents.offers.stock import stated_availability
from watcher.model.offers import Offer

_LONGEST_CARD = 2500  # characters
_TITLE_NAME = re.compile("title|name", re.IGNORECASE)
_ITEM_PARAMETER = re.compile(r"(?:id|p|pid|sku|variant|colou?r|size|(?:product|item)\w*)=", re.IGNORECASE)
_BADGE = re.compile(
    r"(?:new|sale|from|to|quick \w+|(?:most )?popular|best ?(?:seller|value)|recommended|sponsored"
    r"|(?:subscribe (?:and|&) )?save\b.*|(?:\w+ ){0,2}[-−]?\d+ ?%(?: off| rabatt)?|only \d+ left.*"
    r"|(?:original|current|regular|sale|unit) price(?: was| is)?)\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Row:
    element: Element
    name: str
    price: Candidate | None  # None when it is out of stock
    availability: str | None = None
    currency: str | None = None  # from the column's heading
    link: str | None = None

    def offer(self, shop: Shop, item: str) -> Offer:
        if self.price is None:
            return Offer(item, self.name, None, availability=self.availability)
        money = self.price.money
        return Offer(
            item, self.name, money.amount(shop.notation), money.currency or self.currency, self.availability
        )


def listing_rows(shop: Shop, scope: Element) -> list[Row]:
    """The rows of the tables and lists in `scope`, in page order."""
    rows = [row for table in scope.iter("table") for row in _table_rows(shop, table)]
    taken = {row.price.money.at for row in rows if row.price}
    rows += _card_rows(shop, scope, taken)
    return sorted(rows, key=lambda row: shop.surface.spans[row.element][0])


def row_offers(shop: Shop, rows: Sequence[Row]) -> list[Offer]:
    """Rows are known by their names; rows of one name, by their links or the headings above them."""
    by_name = defaultdict(list)
    for row in rows:
        by_name[row.name].append(row)
    offers = []
    for row in rows:
        detail = (row.link or _heading_above(shop, row.element)) if len(by_name[row.name]) > 1 else None
        offers.append(row.offer(shop, f"{row.name} / {detail}" if detail else row.name))
    return list(dict.fromkeys(offers))


def best_in(found: Sequence[Candidate]) -> Candidate | None:
    """The present price among the amounts of one row."""
    usable = [candidate for candidate in found if not candidate.signs & DISQUALIFYING]
    if not usable:  # "Regular price" is the price when there is no other
        usable = [c for c in found if not c.signs & (DISQUALIFYING - {"labelled former"})]
    placing = {"first after the headline", "by a buy button", "repeated", "in the description"}
    return max(usable, key=lambda c: sum(WEIGHTS[sign] for sign in c.signs - placing), default=None)


def card_row(shop: Shop, card: Element) -> Row | None:
    found = shop.candidates_in(card)
    price = best_in([c for c in found if not c.signs & {"labelled threshold", "in a sentence"}])
    availability = shop.page.availability(*shop.surface.spans[card])
    if price is None and availability != "OutOfStock":
        return None
    link = next((steady_link(href) for a in card.iter("a") if (href := a.get("href", "#"))[:1] != "#"), None)
    name = card_name(shop, card)
    return Row(card, name, price, availability, link=link) if name else None


def steady_link(href: str) -> str:
    """Without what tracks the visit or the card's rank, which would make one item look like many."""
    path, _, query = href.partition("#")[0].partition("?")
    kept = [pair for pair in query.split("&") if _ITEM_PARAMETER.match(pair)]
    return "?".join(filter(None, (re.sub(r"/ref=[^/]*|;\w+=[^/]*", "", path), "&".join(kept))))


def card_name(shop: Shop, card: Element) -> str | None:
    surface = shop.surface
    inside = list(islice(card.iterdescendants("*"), 300))
    titled = [e for e in inside if _TITLE_NAME.search(f"{e.get('class')} {e.get('itemprop')}")]
    links = sorted((e for e in inside if e.tag == "a"), key=surface.length, reverse=True)
    for element in (*(e for e in inside if e.tag in HEADINGS), *titled, *links):
        if not surface.money_in(element) and _is_name(words := surface.words(element)):
            return words[:200]
    start, end = surface.spans[card]
    edges = [start, *(edge for money in surface.money_in(card) for edge in (money.start, money.end)), end]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        for _, line in surface.lines(left, right):
            if _is_name(words := line.strip(" :–—-.…")):
                return words[:200]
    return next((alt for image in card.iter("img") if _is_name(alt := image.get("alt", "").strip())), None)


def _is_name(words: str) -> bool:
    is_label = _BADGE.fullmatch(words) or cues.BUY.match(words.lower()) or stated_availability(words)
    return bool(re.search(r"[^\W\d]", words)) and not words.startswith("/") and not is_label


def _card_rows(shop: Shop, scope: Element, taken: set[int]) -> list[Row]:
    """Look for siblings of one shape that each have a name and a price, from the inside out."""
    groups: dict[tuple[Element, object], dict[Element, None]] = defaultdict(dict)
    for candidate in shop.candidates_in(scope):
        if candidate.money.at in taken:
            continue
        for element in islice(shop.page.branch(candidate.element), 14):
            parent = element.getparent()
            if element is scope or parent is None or shop.surface.length(element) > _LONGEST_CARD:
                break
            groups[parent, shape(element)][element] = None
    rows: dict[Element, Row] = {}
    for (parent, kind), cards in sorted(groups.items(), key=lambda group: -shop.surface.length(group[0][0])):
        if len(cards) < 2 or any(each in rows for each in (parent, *parent.iterancestors())):
            continue
        if _holds_lists(shop, list(cards)):
            continue
        found = _alike([row for card in parent if shape(card) == kind and (row := card_row(shop, card))])
        if len({row.name for row in found if row.price}) >= 2:
            rows |= {row.element: row for row in found}
    return list(rows.values())


def _alike(rows: list[Row]) -> list[Row]:
    """Cards come from one template. The sections of a page may share a class, but not what is inside."""
    insides = [{shape(each) for each in islice(row.element.iter("*"), 200)} for row in rows]
    return [
        row
        for n, (row, inside) in enumerate(zip(rows, insides, strict=True))
        if any(
            len(inside & other) >= 0.6 * min(len(inside), len(other))
            and len(inside & other) >= 0.3 * max(len(inside), len(other))
            for other in insides[max(0, n - 3) : n] + insides[n + 1 : n + 4]
        )
    ]


def _holds_lists(shop: Shop, cards: list[Element]) -> bool:
    """Whether these are the rows or sections of a grid, each with several cards of its own."""
    for card in cards[:5]:
        for parent in islice(card.iter("*"), 12):
            twins = [child for child in parent if shop.surface.money_in(child)]
            if len(twins) > 1 and shape(twins[0]) == shape(twins[1]) and shop.surface.length(twins[0]) > 12:
                names = {card_name(shop, twin) or "" for twin in twins[:2]}
                if len(names) == 2 and not any(not name or _is_price_label(name) for name in names):
                    return True
    return False


def _is_price_label(words: str) -> bool:
    return cues.is_other_price(words) or bool(
        cues.PRESENT.search(words.lower()) or cues.INSTALMENT.search(words)
    )


def _table_rows(shop: Shop, table: Element) -> list[Row]:
    if table not in shop.surface.spans or table.find(".//table") is not None:
        return []
    grid = [cells for line in table.iter("tr") if len(cells := _cells(shop, line)) > 1]
    if not grid:
        return []
    has_header = not any(shop.surface.money_in(cell) for cell in grid[0]) and len(grid) > 1
    has_header = has_header and not any(stated_availability(shop.surface.words(cell)) for cell in grid[0][1:])
    header = [shop.surface.words(cell) for cell in grid[0]] if has_header else []
    rows = [row for cells in grid[has_header:] for row in _line_rows(shop, cells, header)]
    return rows if any(row.price for row in rows) and (has_header or len(rows) > 1) else []


def _cells(shop: Shop, line: Element) -> list[Element]:
    cells = []
    for cell in line.iterchildren("td", "th"):
        span = cell.get("colspan", "")
        cells += [cell] * (min(int(span), 20) if span.isdecimal() and len(span) < 4 else 1)
    return cells if line in shop.surface.spans and len(set(cells)) > 1 else []


def _line_rows(shop: Shop, cells: list[Element], header: list[str]) -> Iterator[Row]:
    """One row for each price column: a yearly price can change while the monthly one stays."""
    surface = shop.surface
    columns = dict(zip(cells, [*header, *[""] * len(cells)], strict=False))
    prices = {cell: price for cell, title in columns.items() if (price := _cell_price(shop, cell, title))}
    labels = [words for cell in columns if cell not in prices and (words := surface.words(cell))]
    name = next((words for words in labels if _is_name(words)), labels[0] if labels else None)
    if name is None:
        return
    line = cells[0].getparent()
    assert line is not None
    availability = next(filter(None, map(stated_availability, labels)), None)
    present = {
        cell: price for cell, price in prices.items() if not cues.is_other_price(columns[cell])
    } or prices
    if not present and availability == "OutOfStock":
        yield Row(line, name, None, availability)
    is_transposed = bool(cues.PRICE_NAME.fullmatch(name.lower().split()[-1])) and len(present) > 1
    for cell, price in present.items():
        column = columns[cell]
        full = name if len(present) == 1 or not column else f"{name}, {column}"
        if is_transposed and column:  # plans head the columns, and their prices fill a row
            full = column if " " not in name else f"{column}, {name}"
        yield Row(line, full[:200], price, availability, currency_in_label(column, surface.local))


def _cell_price(shop: Shop, cell: Element, heading: str) -> Candidate | None:
    if found := shop.candidates_in(cell):
        return best_in(found) if shop.surface.length(cell) < 120 else None
    if not cues.PRICE_NAME.search(heading.lower()) and not currency_in_label(heading, shop.surface.local):
        return None
    bare = bare_amounts(shop, cell)
    is_whole = len(bare) == 1 and bare[0].end - bare[0].start >= len(shop.surface.words(cell))
    is_money = currency_in_label(heading, shop.surface.local) or not re.search(
        "month|year|annual|amount", heading.lower()
    )
    return (
        best_in(candidates(shop.surface, bare))
        if is_whole and (is_money or "price" in heading.lower())
        else None
    )


def bare_amounts(shop: Shop, element: Element) -> list[Money]:
    """The numbers in an element that is known to hold a price."""
    start, end = shop.surface.spans.get(element, (0, 0))
    found = scan(shop.surface.text[start:end], shop.surface.local, expected=True)
    return [money.shifted(start) for money in found]


def _heading_above(shop: Shop, element: Element) -> str | None:
    for each in islice((element, *element.iterancestors()), 6):
        for heading in islice(each.itersiblings(*HEADINGS, "caption", preceding=True), 1):
            return shop.surface.words(heading)
    return None
