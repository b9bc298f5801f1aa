"""What an amount's own markup and words say of it. The trained model weighs these signs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice, pairwise

from lxml.etree import _Element as Element

from watcher.prices.offers import cues
from watcher.prices.offers.amounts import readings
from watcher.prices.offers.flat_text import FlatText
from watcher.prices.offers.model import Model
from watcher.prices.offers.money import Money
from watcher.prices.offers.wording import label_signs, tail_signs

# The signs that speak for an amount, and those that say nothing. All others speak against it.
FOR = frozenset({"named price", "named present", "labelled present", "with tax"})
NEUTRAL = frozenset({"named regular", "labelled regular", "no currency"})
OWN_SIGNS = FOR | NEUTRAL | {
    *("named former", "named extra", "struck", "labelled former", "labelled extra", "labelled saving"),
    *("labelled threshold", "for some buyers", "instalment", "without tax", "per unit", "signed"),
    *("in brackets", "in a sentence", "dearer of two"),
}  # fmt: skip
# An amount with any of these is something else than the price, wherever it stands.
DISQUALIFYING = frozenset({"struck", "labelled former", "labelled extra", "labelled saving"})
FORMER = frozenset({"struck", "named former", "labelled former", "dearer of two"})
_TAX_RATES = (5, 6, 7, 8, 9, 10, *range(12, 28))
_ODD_TAX_RATES = (19, 21, 22, 23, 24, 27)  # no round discount gives these
_LABEL_REACH = 40
_SMALL_BOX = 90  # characters


@dataclass(slots=True)
class Candidate:
    money: Money
    element: Element
    values: set[Decimal]  # two where a figure such as 1.299 has two readings
    signs: set[str] = field(default_factory=set)
    own_chance: float = 0.0  # the chance that it is a price to pay, by its own markup and words
    chance: float = 0.0  # that it is the price of the page's own product
    features: dict[str, float] = field(default_factory=dict)
    is_clean: bool = True  # no sign of its own speaks against it


def candidates(flat: FlatText, amounts: Sequence[Money], model: Model) -> list[Candidate]:
    """Each amount with the signs that need no knowledge of the page as a whole."""
    found = []
    for n, money in enumerate(amounts):
        if values := {value * money.factor for value in readings(money.figure)}:
            candidate = Candidate(money, flat.element_at(money.at), values)
            start = amounts[n - 1].end if n else 0
            end = amounts[n + 1].start if n + 1 < len(amounts) else len(flat.text)
            candidate.signs = _name_signs(flat, candidate) | _word_signs(flat, candidate, start, end)
            found.append(candidate)
    for one, other in pairwise(found):
        if not _mark_net(one, other):
            _mark_dearer(flat, one, other)
    for candidate in found:
        candidate.features = dict.fromkeys(candidate.signs, 1.0)
        candidate.is_clean = candidate.signs <= FOR | NEUTRAL
    for candidate, own_chance in zip(
        found, model.chances("words", [each.features for each in found]), strict=True
    ):
        candidate.own_chance = own_chance
    return found


def _own_box(flat: FlatText, candidate: Candidate) -> list[Element]:
    """The element and those of its ancestors that hold little else, and no other amount."""
    box: list[Element] = []
    for element in islice((candidate.element, *candidate.element.iterancestors()), 8):
        if flat.length(element) > _SMALL_BOX:
            break
        if box and any(other.figure != candidate.money.figure for other in flat.money_in(element)):
            break
        box.append(element)
    return box


def _name_signs(flat: FlatText, candidate: Candidate) -> set[str]:
    box = _own_box(flat, candidate)
    own = {cue for element in box for cue in flat.cues(element)}
    signs = {f"named {cue}" for cue in own & {"present", "former", "regular", "extra"}}
    nearby = [candidate.element, *islice(candidate.element.iterancestors(), 3)]
    if "price" in own or any("price" in flat.cues(e) and flat.length(e) < 200 for e in nearby):
        signs.add("named price")
    if "struck" in own or any(element.tag in ("s", "del", "strike") for element in nearby):
        signs.add("struck")
    if "net" in own:
        signs.add("without tax")
    if not candidate.money.marked:
        signs.add("no currency")
    return signs


def _word_signs(flat: FlatText, candidate: Candidate, free_from: int, free_to: int) -> set[str]:
    money, text = candidate.money, flat.text
    line_start = max(text.rfind("\n", max(0, money.start - 300), money.start), money.start - 300, 0)
    line_end = text.find("\n", money.end, money.end + 300)
    line_end = money.end + 300 if line_end < 0 else line_end
    start = line_start
    if not re.search(r"\w", text[start : money.start]):
        # A label may stand on the line above: with a colon, in the cell before, or in the same small box.
        above = max(0, text.rfind("\n", max(0, line_start - 300), line_start))
        if text[above:line_start].rstrip().endswith((":", "：")) or _follows_label_cell(flat, candidate):
            start = above
        elif box := _own_box(flat, candidate):
            start = max(flat.spans[box[-1]][0], above)
    before = flat.between(max(start, free_from, money.start - _LABEL_REACH), money.start).lower()
    after = flat.between(money.end, min(line_end, free_to, money.end + _LABEL_REACH)).lower()
    signs = label_signs(before) | tail_signs(after, is_last=free_to > line_end)
    is_led = re.search(r"\w", text[line_start : money.start])
    if is_led and len(re.findall(r"[^\W\d]{2,}", text[line_start:line_end])) > 12:
        signs.add("in a sentence")
    if re.search(r"(?<![\w\s])[-−+]$|^[-−+]$|\+ $", before) and free_from < line_start:
        signs.add("signed")
    return signs


def _follows_label_cell(flat: FlatText, candidate: Candidate) -> bool:
    near = (candidate.element, *islice(candidate.element.iterancestors(), 2))
    cell = next((each for each in near if each.tag in ("td", "dd")), None)
    label = None if cell is None else cell.getprevious()
    if label is None or (label.tag != "dt" and label.getprevious() is not None):
        return False
    return 0 < flat.length(label) < _LABEL_REACH


def _mark_net(one: Candidate, other: Candidate) -> bool:
    """Whether these are one price without and with tax, though the words may say so of only one, or none."""
    net, gross = sorted((one, other), key=lambda candidate: max(candidate.values))
    low, high = max(net.values), max(gross.values)
    if (
        other.money.start - one.money.end > 80
        or not low
        or not gross.signs.isdisjoint(FORMER | DISQUALIFYING)
    ):
        return False
    is_said = "without tax" in net.signs or ("with tax" in gross.signs and "with tax" not in net.signs)
    rates = _TAX_RATES if is_said else _ODD_TAX_RATES * (low > 20 and not net.signs & {"named present"})
    if not any(abs(low * (100 + rate) - 100 * high) <= 1 for rate in rates):
        return False
    net.signs = net.signs - {"with tax"} | {"without tax"}
    gross.signs = gross.signs - {"in brackets", "without tax"} | {"with tax"}
    return True


def _mark_dearer(flat: FlatText, one: Candidate, other: Candidate) -> None:
    """Mark the dearer of two prices side by side: usually a style sheet strikes it out."""
    cheaper, dearer = sorted((one, other), key=lambda candidate: max(candidate.values))
    is_price = cheaper.signs <= FOR | NEUTRAL
    is_reduction = max(cheaper.values) < max(dearer.values) <= 5 * max(cheaper.values)
    is_alike = one.money.currency == other.money.currency
    if other.money.start - one.money.end >= 20 or not (is_price and is_reduction and is_alike):
        return
    # Other words between them name another thing.
    between = flat.between(one.money.end, other.money.start).lower()
    if not re.search(r"[^\W\d]{3}", between) or cues.PRESENT.search(between):
        dearer.signs.add("dearer of two")
