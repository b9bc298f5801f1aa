"""What an amount's place on the page says of it, as features for the trained model. Markup is not read."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice

from lxml.etree import _Element as Element

from watcher.documents.listing import Card
from watcher.prices.offers.evidence import FORMER, Candidate
from watcher.prices.offers.landmarks import HEADINGS, Landmarks
from watcher.prices.offers.model import Model

ELSEWHERE = frozenset({"among others", "in a card", "in the page's frame", "in a sidebar"})
_ZONES = {
    "hidden": "hidden",
    "others": "among others",
    "titled others": "under a heading for others",
    "boilerplate": "in the page's frame",
    "product": "in a product box",
}
_IN_SCRIPT = re.compile(
    r"""(?:rice|RICE|mount|alue)\w{0,12}\\?["']?\s?[:=]\s?\\?["']?(\d{1,12}(?:\.\d{1,4})?)"""
)
_LARGE = re.compile(
    r"big|large|bold|(?:text|size|fs)-\d?x?l|\bh[1-3]\b|font-size: ?(?:[2-6]\dpx|1\.[5-9]|[23])"
)
_BESIDE = 60  # characters between the amounts of one price box


def place_on_page(
    found: Sequence[Candidate], page: Landmarks, cards: Sequence[Card], description: str, model: Model
) -> None:
    """Give each candidate the signs of its place, and its chance."""
    lists = _priced_lists(page, cards)
    for candidate in found:
        candidate.signs |= _signs(page, candidate, lists)
    rivals = [c for c in found if c.is_clean and c.signs.isdisjoint(ELSEWHERE | {"hidden"}) and any(c.values)]
    places = [rival.money.at for rival in rivals]
    counts = Counter(max(c.values) for c in found if c.signs.isdisjoint(ELSEWHERE))
    figures = set(re.findall(r"\d[\d.,]*\d", description))
    scripted = _in_scripts(page.flat.root) if found else set()
    first = bisect_left(places, page.start)
    for n, candidate in enumerate(found):
        money, value = candidate.money, max(candidate.values)
        rank = bisect_left(places, money.at) - first
        before = {max(rival.values) for rival in rivals[first : first + max(0, min(rank, 12))]} - {value}
        beside = [c for c in found[max(0, n - 2) : n + 3] if abs(c.money.at - money.at) < _BESIDE]
        dearer = [c for c in beside if value < max(c.values) <= 5 * value]
        candidate.features |= dict.fromkeys(candidate.signs, 1.0) | _distances(page, candidate)
        candidate.features |= {
            "rivals before": len(before) if rank >= 0 else -rank,
            "rivals": min(len(counts), 8),
            "repeated": min(counts[value], 4),
            "is zero": not value,
            "in the description": money.figure in figures and len(money.figure) > 2,
            "in a script": bool(value > 5 and {value, value * 100, min(candidate.values)} & scripted),
            "by a former price": any(not c.signs.isdisjoint(FORMER) for c in dearer),
            "by a price with tax": "without tax" in candidate.signs
            and any("with tax" in c.signs for c in dearer),
            "far below a neighbour": any(max(c.values) > 5 * value and c.is_clean for c in beside),
            "has a title": page.is_titled,
        }
    for candidate, chance in zip(
        found, model.chances("page", [each.features for each in found]), strict=True
    ):
        candidate.chance = chance


def _priced_lists(page: Landmarks, cards: Sequence[Card]) -> set[Element]:
    """The cards that show other things: those that lead elsewhere, or are one of several with a price."""
    priced = [
        (card, card.element)
        for card in cards
        if card.element is not None and page.flat.money_in(card.element)
    ]
    kinds = Counter(card.kind for card, _ in priced)
    return {element for card, element in priced if kinds[card.kind] > 1 and card.key}


def _signs(page: Landmarks, candidate: Candidate, lists: set[Element]) -> set[str]:
    zone = page.zone(candidate.element)
    branch = list(islice(page.branch(candidate.element), 16))
    near = branch[:3]
    tests = {
        "in a link": any(each.tag == "a" and _leads_away(each) for each in branch),
        "in a card": any(each in lists or _has_linked_picture(page, each) for each in branch),
        "in a sidebar": _is_in_sidebar(page, candidate.element),
        "in a choice": any(each.tag in ("label", "button", "option") for each in branch[:6]),
        "in a row": any(each.tag in ("li", "tr") and _has_priced_twin(page, each) for each in branch[:6]),
        "stressed": any(
            each.tag in ("b", "strong", "big", *HEADINGS)
            or _LARGE.search(f"{each.get('class')} {each.get('style')}")
            for each in near
            if page.flat.length(each) < 40
        ),
    }
    return {sign for cue, sign in _ZONES.items() if cue in zone} | {sign for sign in tests if tests[sign]}


def _distances(page: Landmarks, candidate: Candidate) -> dict[str, float]:
    """How far it is from the landmarks, in doublings of the characters between."""
    flat, at = page.flat, candidate.money.at
    away = max(0, at - page.end) if at >= page.start else 3 * (page.start - at)
    shared = next((e for e in candidate.element.iterancestors() if page.surrounds_headline(e)), flat.root)
    after = bisect_left(page.buy_buttons, at)
    buttons = [b - at if b > at else 3 * (at - b) for b in page.buy_buttons[max(0, after - 1) : after + 1]]
    line = flat.text[max(0, at - 200) : at].rpartition("\n")[2] + flat.text[at : at + 200].split("\n")[0]
    distances = {
        "far from the headline": away if page.headline is not None else 400 + at / 4,
        "far in the tree": flat.length(shared) / 8,
        "far from a buy button": min([*buttons, 1500]),
        "in a long line": 4 * (len(line) - (candidate.money.end - candidate.money.start)),
    }
    return {name: round(math.log2(1 + max(0, length) / 40)) for name, length in distances.items()}


def _in_scripts(root: Element) -> set[Decimal]:
    """The amounts that the page hands to its own scripts and to trackers."""
    scripts = (each.text or "" for each in root.iter("script") if "ld+json" not in each.get("type", ""))
    return {Decimal(figure) for script in scripts for figure in set(_IN_SCRIPT.findall(script))}


def _is_in_sidebar(page: Landmarks, element: Element) -> bool:
    """Whether it is in an <aside> after the main part. One with a buy button is a buy box."""
    aside = next((each for each in page.branch(element) if each.tag == "aside"), None)
    if aside is None or next(aside.itersiblings("main", preceding=True), None) is None:
        return False
    return not any(page.flat.holds(aside, button) for button in page.buy_buttons)


def _leads_away(link: Element) -> bool:
    return not link.get("href", "#").startswith(("#", "javascript:"))


def _has_linked_picture(page: Landmarks, element: Element) -> bool:
    """Whether a picture and a name in it lead to one other page, as in a lone related product."""
    if page.flat.length(element) > 500:
        return False
    links = [link for link in islice(element.iter("a"), 10) if _leads_away(link)]
    named = {link.get("href") for link in links if page.flat.length(link) > 10}
    return any(link.get("href") in named and link.find(".//img") is not None for link in links)


def _has_priced_twin(page: Landmarks, element: Element) -> bool:
    twins = (element.getprevious(), element.getnext())
    return all(twin is None or page.flat.money_in(twin) for twin in twins) and twins != (None, None)
