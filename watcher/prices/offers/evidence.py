"""Weigh the evidence that an amount on a page is the price of the thing that the page sells."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice, pairwise

from lxml.etree import _Element as Element

from watcher.prices.offers import cues
from watcher.prices.offers.amounts import readings
from watcher.prices.offers.landmarks import Landmarks
from watcher.prices.offers.money import Money
from watcher.prices.offers.surface import Surface
from watcher.prices.offers.wording import label_signs, tail_signs

# What each sign adds to a candidate's score.
WEIGHTS = {
    # its own element, and the words next to it
    "named price": 2.0,
    "named present": 1.0,
    "named former": -3.0,
    "named regular": -0.5,
    "named extra": -2.5,
    "struck": -7.0,
    "labelled present": 1.0,
    "labelled former": -4.0,
    "labelled regular": 0.0,
    "labelled extra": -5.0,
    "labelled saving": -5.0,
    "labelled threshold": -3.0,
    "for some buyers": -1.5,
    "instalment": -3.0,
    "without tax": -1.0,
    "per unit": -3.0,
    "signed": -3.0,
    "in brackets": -1.0,
    "in a sentence": -2.0,
    "no currency": -1.0,
    "dearer of two": -1.5,
    # its place on the page
    "hidden": -1.5,
    "among others": -3.0,
    "under a heading for others": -2.0,
    "in the page's frame": -2.5,
    "in a sidebar": -3.5,
    "in a product box": 0.7,
    "in a link": -2.0,
    "in a card": -3.0,
    "first after the headline": 1.0,
    "by a buy button": 1.0,
    # what the rest of the page says
    "repeated": 0.7,
    "in the description": 1.5,
}
# An amount with any of these is something else than the price, wherever it stands.
DISQUALIFYING = frozenset({"struck", "labelled former", "labelled extra", "labelled saving"})
_LABEL_REACH = 40
_SMALL_BOX = 90  # characters


@dataclass(slots=True)
class Candidate:
    money: Money
    element: Element
    values: set[Decimal]  # two where a figure such as 1.299 has two readings
    signs: set[str] = field(default_factory=set)
    nearness: float = 0.0

    @property
    def score(self) -> float:
        return self.nearness + sum(WEIGHTS[sign] for sign in self.signs)


def candidates(surface: Surface, amounts: Sequence[Money]) -> list[Candidate]:
    """Each amount with the signs that need no knowledge of the page as a whole."""
    found = []
    for n, money in enumerate(amounts):
        if values := {value * money.factor for value in readings(money.figure)}:
            candidate = Candidate(money, surface.element_at(money.at), values)
            start = amounts[n - 1].end if n else 0
            end = amounts[n + 1].start if n + 1 < len(amounts) else len(surface.text)
            candidate.signs = _name_signs(surface, candidate) | _word_signs(surface, candidate, start, end)
            found.append(candidate)
    for one, other in pairwise(found):
        _mark_dearer(surface, one, other)
    return found


def place_on_page(found: Sequence[Candidate], page: Landmarks, description: str) -> None:
    """Add the signs that come from where each candidate stands."""
    for candidate in found:
        candidate.signs |= _place_signs(page, candidate)
        candidate.nearness = _nearness(page, candidate)
    plausible = [c for c in found if sum(WEIGHTS[sign] for sign in c.signs) >= 0]
    if first := next((c for c in plausible if c.money.at >= page.start), None):
        first.signs.add("first after the headline")
    counts = Counter(max(candidate.values) for candidate in plausible)
    figures = set(re.findall(r"\d[\d.,]*\d", description))
    for candidate in found:
        if counts[max(candidate.values)] > 1:
            candidate.signs.add("repeated")
        if candidate.money.figure in figures and len(candidate.money.figure) > 2:
            candidate.signs.add("in the description")


def _own_box(surface: Surface, candidate: Candidate) -> list[Element]:
    """The element and those of its ancestors that hold little else, and no other amount."""
    box: list[Element] = []
    for element in islice((candidate.element, *candidate.element.iterancestors()), 8):
        if surface.length(element) > _SMALL_BOX:
            break
        if box and any(other.figure != candidate.money.figure for other in surface.money_in(element)):
            break
        box.append(element)
    return box


def _name_signs(surface: Surface, candidate: Candidate) -> set[str]:
    box = _own_box(surface, candidate)
    own = {cue for element in box for cue in surface.cues(element)}
    signs = {f"named {cue}" for cue in own & {"present", "former", "regular", "extra"}}
    nearby = [candidate.element, *islice(candidate.element.iterancestors(), 3)]
    if "price" in own or any("price" in surface.cues(e) and surface.length(e) < 200 for e in nearby):
        signs.add("named price")
    if "struck" in own or any(element.tag in ("s", "del", "strike") for element in nearby):
        signs.add("struck")
    if not candidate.money.marked:
        signs.add("no currency")
    return signs


def _word_signs(surface: Surface, candidate: Candidate, free_from: int, free_to: int) -> set[str]:
    money, text = candidate.money, surface.text
    line_start = max(text.rfind("\n", max(0, money.start - 300), money.start), money.start - 300, 0)
    line_end = text.find("\n", money.end, money.end + 300)
    line_end = money.end + 300 if line_end < 0 else line_end
    start = line_start
    if not re.search(r"\w", text[start : money.start]):
        # A label may stand on the line above: with a colon, in the cell before, or in the same small box.
        above = max(0, text.rfind("\n", max(0, line_start - 300), line_start))
        if text[above:line_start].rstrip().endswith((":", "：")) or _follows_label_cell(surface, candidate):
            start = above
        elif box := _own_box(surface, candidate):
            start = max(surface.spans[box[-1]][0], above)
    before = surface.between(max(start, free_from, money.start - _LABEL_REACH), money.start).lower()
    after = surface.between(money.end, min(line_end, free_to, money.end + _LABEL_REACH)).lower()
    signs = label_signs(before) | tail_signs(after, is_last=free_to > line_end)
    is_led = re.search(r"\w", text[line_start : money.start])
    if is_led and len(re.findall(r"[^\W\d]{2,}", text[line_start:line_end])) > 12:
        signs.add("in a sentence")
    if re.search(r"(?<![\w\s])[-−+]$|^[-−+]$|\+ $", before) and free_from < line_start:
        signs.add("signed")
    return signs


def _follows_label_cell(surface: Surface, candidate: Candidate) -> bool:
    near = (candidate.element, *islice(candidate.element.iterancestors(), 2))
    cell = next((each for each in near if each.tag in ("td", "dd")), None)
    label = None if cell is None else cell.getprevious()
    if label is None or (label.tag != "dt" and label.getprevious() is not None):
        return False
    return 0 < surface.length(label) < _LABEL_REACH


def _mark_dearer(surface: Surface, one: Candidate, other: Candidate) -> None:
    """Of two prices side by side, the dearer is usually the former one, struck out by a style sheet."""
    cheaper, dearer = sorted((one, other), key=lambda candidate: max(candidate.values))
    is_price = all(WEIGHTS[sign] > -1 for sign in cheaper.signs - {"no currency"})
    is_reduction = max(cheaper.values) < max(dearer.values) <= 5 * max(cheaper.values)
    is_alike = one.money.currency == other.money.currency
    if other.money.start - one.money.end >= 20 or not (is_price and is_reduction and is_alike):
        return
    # Other words between them name another thing.
    between = surface.between(one.money.end, other.money.start).lower()
    if not re.search(r"[^\W\d]{3}", between) or cues.PRESENT.search(between):
        dearer.signs.add("dearer of two")


def _place_signs(page: Landmarks, candidate: Candidate) -> set[str]:
    zone = page.zone(candidate.element)
    names = {
        "hidden": "hidden",
        "others": "among others",
        "titled others": "under a heading for others",
        "chrome": "in the page's frame",
        "product": "in a product box",
    }
    signs = {sign for cue, sign in names.items() if cue in zone}
    branch = list(islice(page.branch(candidate.element), 10))
    if any(element.tag == "a" and _leads_away(element) for element in branch):
        signs.add("in a link")
    if any(_is_card(page.surface, element) for element in branch):
        signs.add("in a card")
    if _is_in_sidebar(page, candidate.element):
        signs.add("in a sidebar")
    if any(-100 < button - candidate.money.end < 400 for button in page.buy_buttons[:50]):
        signs.add("by a buy button")
    return signs


def _is_in_sidebar(page: Landmarks, element: Element) -> bool:
    """A shop may put its buy box in an <aside> too, but then within the main part or with a button."""
    aside = next((each for each in page.branch(element) if each.tag == "aside"), None)
    if aside is None or next(aside.itersiblings("main", preceding=True), None) is None:
        return False
    return not any(page.surface.holds(aside, button) for button in page.buy_buttons)


def _leads_away(link: Element) -> bool:
    return not link.get("href", "#").startswith(("#", "javascript:"))


def _is_card(surface: Surface, element: Element) -> bool:
    """Whether it shows another product: a linked picture, or a link and a twin beside it."""
    if surface.length(element) > 500:
        return False
    links = [link for link in islice(element.iter("a"), 10) if _leads_away(link)]
    targets = Counter(link.get("href") for link in links)
    for link in links:
        has_picture = next(link.iter("img", "picture"), None) is not None
        if has_picture and (targets[link.get("href")] > 1 or surface.length(link) > 10):
            return True
    twins = (twin for twin in (element.getprevious(), element.getnext()) if twin is not None)
    return bool(links) and any(
        shape(twin) == shape(element)
        and element.tag != "tr"
        and surface.money_in(twin)
        and twin.find(".//a") is not None
        for twin in twins
        if element.get("class") or element.tag == "li"
    )


def shape(element: Element) -> tuple[object, str]:
    """What the items of one list have in common."""
    return element.tag, re.sub(r"\d+", "", next(iter(element.get("class", "").split()), ""))


def _nearness(page: Landmarks, candidate: Candidate) -> float:
    """3 at the headline, and less with each doubling of the text between them."""
    at = candidate.money.at
    if page.headline is None:
        return 1 - math.log2(1 + at / 2000)
    distance = max(0, at - page.end) if at >= page.start else 3 * (page.start - at)
    nearness = 3 - math.log2(1 + distance / 150)
    return nearness if page.is_titled else max(nearness, -0.5)  # such a headline may be the shop's
