"""Lists of cards and of lines: one offer a row."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from lxml.etree import _Element as Element

from watcher.documents.outline import shape
from watcher.model.offers import Offer
from watcher.prices.offers import cues
from watcher.prices.offers.evidence import DISQUALIFYING, Candidate
from watcher.prices.offers.landmarks import HEADINGS
from watcher.prices.offers.links import link_key, product_link
from watcher.prices.offers.rows import Row, best_in, is_name
from watcher.prices.offers.shop import Shop
from watcher.prices.offers.stock import by_button
from watcher.prices.offers.tables import table_rows

_LONGEST_CARD = 2500  # characters
_NOT_A_ROWS = DISQUALIFYING | {"labelled threshold", "in a sentence"}
_TITLE_NAME = re.compile("title|name", re.IGNORECASE)


def listing_rows(shop: Shop, scope: Element) -> list[Row]:
    """The rows of the tables and lists in `scope`, in page order."""
    rows = (
        [] if shop.is_itemised else [row for table in scope.iter("table") for row in table_rows(shop, table)]
    )
    rows += _card_rows(shop, scope, _taken(shop, rows))
    if not shop.is_itemised:
        rows += _box_rows(shop, scope, _taken(shop, rows))
    if not rows:
        rows = _loose_rows(shop, scope)
    return sorted(rows, key=lambda row: shop.flat.spans[row.element][0])


def row_offers(shop: Shop, rows: Sequence[Row]) -> list[Offer]:
    """An offer for each row, keyed by its link; else by its name, and then by the heading above it."""
    names_of, twins = defaultdict(set), Counter(row.name for row in rows)
    alike = defaultdict(list)
    for row in rows:
        names_of[link := row.link and product_link(row.link)].add(row.name)
        alike[link, row.name].append(row)
    colliding = {key for key, same in alike.items() if _differ_by_full_link(shop, same)}
    declared = {
        product_link(offer.url or product.url or "", shop.url) or product.name: offer
        for product in shop.products
        for offer in product.offers[:1]
    }
    offers: dict[tuple[object, ...], Offer] = {}
    for row in rows:
        link = row.link and product_link(row.link)
        if row.link and (link, row.name) in colliding:
            item = link_key(link := row.link, shop.url)
        elif link and len(names_of[link]) == 1:
            item = link_key(link, shop.url)
        elif link:
            item = f"{link_key(link, shop.url)} / {row.name}"
        else:
            heading = _heading_above(shop, row.element) if twins[row.name] > 1 else None
            item = f"{row.name} / {heading}" if heading else row.name
        offer = replace(row.offer(shop, item), url=link)
        if known := declared.get(link) or (twins[row.name] == 1 and declared.get(row.name)):
            offer = replace(offer, sku=known.sku, gtin=known.gtin, brand=known.brand)
            offer = offer if link else replace(offer, item=known.gtin or known.sku or item)
        offers.setdefault((offer.item, offer.price), offer)  # a list may show a thing twice
    return list(offers.values())


def _differ_by_full_link(shop: Shop, rows: Sequence[Row]) -> bool:
    """Whether their full links and their prices differ. At one price, they are one thing."""
    is_told_apart = len({row.link for row in rows}) == len(rows) > 1
    return is_told_apart and len({row.offer(shop, "").price for row in rows}) > 1


def card_row(shop: Shop, card: Element, name: str | None = None, link: str | None = None) -> Row | None:
    found = shop.candidates_in(card)
    is_named = next(card.iter(*HEADINGS, "img"), None) is not None
    usable = [c for c in found if not c.signs & {"labelled threshold", "in a sentence"}]
    # An advert may name a price in its title, too.
    usable = [c for c in usable if not name or not _is_in_title(shop, c, name)] or usable
    price = best_in(usable, is_named=is_named)
    span = shop.flat.spans[card]
    availability = shop.page.availability(*span) or by_button(shop.page.can_buy(*span))
    if price is None and availability != "OutOfStock":
        return None
    if not name or not is_name(name) or (price and _is_in_title(shop, price, name)):
        name = card_name(shop, card)
    return Row(card, name[:200], price, availability, link=link) if name else None


def _is_in_title(shop: Shop, price: Candidate, title: str) -> bool:
    return shop.flat.between(price.money.start - 3, price.money.end).strip() in title


def card_name(shop: Shop, card: Element) -> str | None:
    flat = shop.flat
    inside = list(islice(card.iterdescendants("*"), 300))
    titled = [e for e in inside if _TITLE_NAME.search(f"{e.get('class')} {e.get('itemprop')}")]
    links = sorted((e for e in inside if e.tag == "a"), key=flat.length, reverse=True)
    for element in (*(e for e in inside if e.tag in HEADINGS), *titled, *links):
        if not flat.money_in(element) and is_name(words := flat.words(element)):
            return words[:200]
    start, end = flat.spans[card]
    edges = [start, *(edge for money in flat.money_in(card) for edge in (money.start, money.end)), end]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        for _, line in flat.lines(left, right):
            if is_name(words := line.strip(" :–—-.…")):
                return words[:200]
    return next((alt for image in card.iter("img") if is_name(alt := image.get("alt", "").strip())), None)


def _taken(shop: Shop, rows: Sequence[Row]) -> set[int]:
    return {money.at for row in rows for money in shop.flat.money_in(row.element)}


def _card_rows(shop: Shop, scope: Element, taken: set[int]) -> list[Row]:
    """The page's items that have a price, where another of their kind has one too."""
    kinds = defaultdict(list)
    for card in shop.listing.cards:
        box = card.element
        if box is None or box is scope or not shop.flat.holds(scope, shop.flat.spans.get(box, (-1,))[0]):
            continue
        is_free = taken.isdisjoint(money.at for money in shop.flat.money_in(box))
        is_item = shop.is_itemised or (card.key and not shop.page.surrounds_headline(box))
        if is_free and is_item and (row := card_row(shop, box, card.title, card.key and card.link)):
            kinds[card.kind].append(row)
    least = 1 if shop.is_itemised else 2
    lists = (rows for rows in kinds.values() if sum(bool(row.price) for row in rows) >= least)
    return [row for rows in lists for row in rows]


def _box_rows(shop: Shop, scope: Element, taken: set[int]) -> list[Row]:
    """Like siblings with a name and a price. Plans and dishes have no links, and may be just two."""
    groups: dict[tuple[Element, object], dict[Element, None]] = defaultdict(dict)
    for candidate in shop.candidates_in(scope):
        for element in islice(shop.page.branch(candidate.element), 0 if candidate.money.at in taken else 14):
            parent = element.getparent()
            if element is scope or parent is None or shop.flat.length(element) > _LONGEST_CARD:
                break
            if not taken.isdisjoint(money.at for money in shop.flat.money_in(element)):
                break
            groups[parent, element.tag][element] = None
    rows: dict[Element, Row] = {}
    for (parent, tag), boxes in sorted(groups.items(), key=lambda group: -shop.flat.length(group[0][0])):
        if len(boxes) < 2 or any(each in rows for each in (parent, *parent.iterancestors())):
            continue
        if _holds_lists(shop, list(boxes)):
            continue
        kin = (box for box in parent if box in boxes or (box.tag == tag and not shop.flat.money_in(box)))
        found = _alike([row for box in kin if (row := card_row(shop, box, link=_only_link(shop, box)))])
        if len({(row.name, row.link) for row in found if row.price}) >= 2:
            is_shared = len({row.link for row in found}) < len(found) / 2 + 0.5  # such as "Sign up"
            rows |= {row.element: replace(row, link=None) if is_shared else row for row in found}
    return list(rows.values())


def _only_link(shop: Shop, box: Element) -> str | None:
    return next(filter(None, (product_link(link.get("href", ""), shop.url) for link in box.iter("a"))), None)


def _loose_rows(shop: Shop, scope: Element) -> list[Row]:
    """Names and prices that take turns, with no box around each pair: headings, terms, or lines."""
    groups: dict[object, list[Row]] = defaultdict(list)
    for price in shop.candidates_in(scope):
        block = shop.flat.block_of(price.element)
        if price.signs & _NOT_A_ROWS or shop.flat.length(block) > _LONGEST_CARD:
            continue
        text, start = shop.flat.text, shop.flat.spans[block][0]
        name = shop.flat.between(max(start, text.rfind("\n", start, price.money.start)), price.money.start)
        above = block.getprevious()
        if not is_name(name) and above is not None and above.tag in ("dt", *HEADINGS[1:]):
            name = shop.flat.words(above)
        elif not name.endswith((":", "-", "–", "—", "..", "…")) and not _is_line_list(shop, block):
            continue
        if is_name(name := name.strip(" :–—-.…")) and not re.search(r"\d[.,]\d\d", name):
            groups[block.getparent(), shape(block)].append(Row(block, name[:200], price))
    lists = (rows for rows in groups.values() if len({row.name for row in rows}) == len(rows) > 1)
    return [row for rows in lists for row in rows]


def _is_line_list(shop: Shop, block: Element) -> bool:
    """Whether it is three lines or more, each of which ends in its only amount."""
    lines = shop.flat.text[slice(*shop.flat.spans[block])].strip("\n").split("\n")
    amounts = shop.flat.money_in(block)
    return 2 < len(lines) == len(amounts) and all(shop.flat.text[m.end : m.end + 1] in "\n" for m in amounts)


def _alike(rows: list[Row]) -> list[Row]:
    """The rows whose inner markup is like a neighbour's. A page's sections share only a class."""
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
            twins = [child for child in parent if shop.flat.money_in(child)]
            if len(twins) > 1 and shape(twins[0]) == shape(twins[1]) and shop.flat.length(twins[0]) > 12:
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
            return shop.flat.words(heading)
    return None
