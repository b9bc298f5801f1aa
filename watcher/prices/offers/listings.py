"""Lists of cards and of lines: one offer a row."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import islice

from lxml.etree import _Element as Element

from watcher.model.offers import Offer
from watcher.prices.offers import cues
from watcher.prices.offers.evidence import DISQUALIFYING, shape
from watcher.prices.offers.landmarks import HEADINGS
from watcher.prices.offers.rows import Row, best_in, is_name, steady_link
from watcher.prices.offers.shop import Shop
from watcher.prices.offers.tables import table_rows

_LONGEST_CARD = 2500  # characters
_NOT_A_ROWS = DISQUALIFYING | {"labelled threshold", "in a sentence"}
_TITLE_NAME = re.compile("title|name", re.IGNORECASE)


def listing_rows(shop: Shop, scope: Element) -> list[Row]:
    """The rows of the tables and lists in `scope`, in page order."""
    rows = [row for table in scope.iter("table") for row in table_rows(shop, table)]
    taken = {row.price.money.at for row in rows if row.price}
    rows += _card_rows(shop, scope, taken)
    if not rows:
        rows = _loose_rows(shop, scope)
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


def card_row(shop: Shop, card: Element) -> Row | None:
    found = shop.candidates_in(card)
    is_named = next(card.iter(*HEADINGS, "img"), None) is not None
    usable = [c for c in found if not c.signs & {"labelled threshold", "in a sentence"}]
    price = best_in(usable, is_named=is_named)
    availability = shop.page.availability(*shop.surface.spans[card])
    if price is None and availability != "OutOfStock":
        return None
    link = next((steady_link(href) for a in card.iter("a") if (href := a.get("href", "#"))[:1] != "#"), None)
    name = card_name(shop, card)
    return Row(card, name, price, availability, link=link) if name else None


def card_name(shop: Shop, card: Element) -> str | None:
    surface = shop.surface
    inside = list(islice(card.iterdescendants("*"), 300))
    titled = [e for e in inside if _TITLE_NAME.search(f"{e.get('class')} {e.get('itemprop')}")]
    links = sorted((e for e in inside if e.tag == "a"), key=surface.length, reverse=True)
    for element in (*(e for e in inside if e.tag in HEADINGS), *titled, *links):
        if not surface.money_in(element) and is_name(words := surface.words(element)):
            return words[:200]
    start, end = surface.spans[card]
    edges = [start, *(edge for money in surface.money_in(card) for edge in (money.start, money.end)), end]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        for _, line in surface.lines(left, right):
            if is_name(words := line.strip(" :–—-.…")):
                return words[:200]
    return next((alt for image in card.iter("img") if is_name(alt := image.get("alt", "").strip())), None)


def _card_rows(shop: Shop, scope: Element, taken: set[int]) -> list[Row]:
    """Look for siblings of one shape that each have a name and a price, from the inside out."""
    groups: dict[tuple[Element, object], dict[Element, None]] = defaultdict(dict)
    kinds_in = cache(_kinds)
    for candidate in shop.candidates_in(scope):
        if candidate.money.at in taken:
            continue
        for element in islice(shop.page.branch(candidate.element), 14):
            parent = element.getparent()
            if element is scope or parent is None or shop.surface.length(element) > _LONGEST_CARD:
                break
            groups[parent, kinds_in(parent)[element]][element] = None
    rows: dict[Element, Row] = {}
    for (parent, kind), cards in sorted(groups.items(), key=lambda group: -shop.surface.length(group[0][0])):
        if len(cards) < 2 or any(each in rows for each in (parent, *parent.iterancestors())):
            continue
        if _holds_lists(shop, list(cards)):
            continue
        kin = (card for card, its_kind in kinds_in(parent).items() if its_kind == kind)
        found = _alike([row for card in kin if (row := card_row(shop, card))])
        if len({row.name for row in found if row.price}) >= 2:
            rows |= {row.element: row for row in found}
    return list(rows.values())


def _kinds(parent: Element) -> dict[Element, object]:
    """Children by their commonest class, so that "featured plan" and "plan-team" are plans like the rest."""
    names = {}
    for child in parent.iterchildren("*"):
        classes = re.sub(r"\d+", "", child.get("class", "")).split()
        is_headed = next(child.iterchildren(*HEADINGS), None) is not None
        stems = [re.split("[-_]", name)[0] for name in classes] if is_headed else []
        names[child] = [(child.tag, name) for name in (*classes, *stems)]
    counts = Counter(name for own in names.values() for name in set(own))
    return {child: max(own, key=counts.__getitem__, default=child.tag) for child, own in names.items()}


def _loose_rows(shop: Shop, scope: Element) -> list[Row]:
    """Names and prices that take turns, with no box around each pair: headings, terms, or lines."""
    groups: dict[object, list[Row]] = defaultdict(list)
    for price in shop.candidates_in(scope):
        block = shop.surface.block_of(price.element)
        if price.signs & _NOT_A_ROWS or shop.surface.length(block) > _LONGEST_CARD:
            continue
        text, start = shop.surface.text, shop.surface.spans[block][0]
        name = shop.surface.between(max(start, text.rfind("\n", start, price.money.start)), price.money.start)
        above = block.getprevious()
        if not is_name(name) and above is not None and above.tag in ("dt", *HEADINGS[1:]):
            name = shop.surface.words(above)
        elif not name.endswith((":", "-", "–", "—", "..", "…")) and not _is_broken_list(shop, block):
            continue
        if is_name(name := name.strip(" :–—-.…")) and not re.search(r"\d[.,]\d\d", name):
            groups[block.getparent(), shape(block)].append(Row(block, name[:200], price))
    lists = (rows for rows in groups.values() if len({row.name for row in rows}) == len(rows) > 1)
    return [row for rows in lists for row in rows]


def _is_broken_list(shop: Shop, block: Element) -> bool:
    """Whether it is three lines or more, each of which ends in its only amount."""
    lines = shop.surface.text[slice(*shop.surface.spans[block])].strip("\n").split("\n")
    amounts = shop.surface.money_in(block)
    return 2 < len(lines) == len(amounts) and all(
        shop.surface.text[m.end : m.end + 1] in "\n" for m in amounts
    )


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


def _heading_above(shop: Shop, element: Element) -> str | None:
    for each in islice((element, *element.iterancestors()), 6):
        for heading in islice(each.itersiblings(*HEADINGS, "caption", preceding=True), 1):
            return shop.surface.words(heading)
    return None
