"""Ticks in a preview, as the rules that they stand for."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from lxml.etree import _Element as Element

from watcher.diff.locator import Locator
from watcher.diff.rules import Rule
from watcher.documents.html.selectors import find_elements
from watcher.errors import UsageError
from watcher.model.content import Block
from watcher.web.anchors import is_by_position, place_of
from watcher.web.lines import Line

MOST_LINES = 1500  # that have a box to tick
_FIGURES = r"\d+(?:[.,:]\d+)*"
_FEWEST_LETTERS = 8  # with fewer, an expression would also erase other text


def fixed_lines(lines: Sequence[Line], *, is_json: bool) -> set[int]:
    """Those that no rule could leave out without hiding others too, such as a row of a data file."""
    holders = {above for element in _elements(lines) for above in element.iterancestors()}
    return {
        number
        for number, line in enumerate(lines)
        if not line.quiet
        and not all(
            (block.element is not None and block.element not in holders) or _text_rule(block, is_json)
            for block in line.blocks
        )
    }


def rules_for(lines: Sequence[Line], ticked: Collection[int], *, is_json: bool) -> list[Rule]:
    """A watched line without its tick is left out, and a quiet one with a tick counts."""
    offered = set(range(len(lines[:MOST_LINES]))) - fixed_lines(lines, is_json=is_json)
    dropped = {number for number in offered if not lines[number].quiet and number not in ticked}
    wanted = {number for number in offered if lines[number].quiet and number in ticked}
    staying = [line for number, line in enumerate(lines) if number not in dropped]
    if dropped and not wanted and all(line.quiet for line in staying):
        raise UsageError("Nothing is ticked, so nothing would be watched. Tick at least one block.")
    locator, kept = Locator(), _around(staying)
    unwanted = _around(line for number, line in enumerate(lines) if number not in wanted)
    rules: list[Rule | None] = []
    for block in (block for number in sorted(dropped) for block in lines[number].blocks):
        if block.element is not None and block.element not in kept:
            rules.append(Rule("exclude", _selector(block.element, kept, locator, hides=True)))
        else:
            rules.append(_text_rule(block, is_json))
    for element in _elements(lines[number] for number in sorted(wanted)):
        rules.append(Rule("matters", _selector(element, unwanted, locator, hides=False)))
    return list(dict.fromkeys(filter(None, rules)))


def with_rules(options: Mapping[str, Any], rules: Sequence[Rule]) -> dict[str, Any]:
    extended = dict(options)
    for rule in rules:
        extended[rule.key] = list(dict.fromkeys([*extended.get(rule.key, ()), rule.value]))
    return extended


def _elements(lines: Iterable[Line]) -> Iterable[Element]:
    return (block.element for line in lines for block in line.blocks if block.element is not None)


def _around(lines: Iterable[Line]) -> set[Element]:
    """The elements of these lines, and all that hold them."""
    return {each for element in _elements(lines) for each in (element, *element.iterancestors())}


def _selector(element: Element, spared: set[Element], locator: Locator, *, hides: bool) -> str:
    # A box is likelier than its paragraphs to have a name, and to keep it when its text changes.
    while (parent := element.getparent()) is not None and parent not in spared:
        element = parent
    selector = locator.selector(element)
    others = set(find_elements(element.getroottree().getroot(), selector)) - {element}
    if others.isdisjoint(spared) and not (hides and is_by_position(selector)):
        return selector
    return place_of(element, spared.__contains__)


def _text_rule(block: Block, is_json: bool) -> Rule | None:
    """For text that has no element of its own: a JSON field by its path, or these words with any figures."""
    if block.kind in ("cell", "field"):
        is_plain = is_json and not block.row and not block.section
        found = re.fullmatch(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*", block.column or "", re.ASCII)
        return Rule("exclude", f"$.{found[0]}") if is_plain and found else None
    if sum(map(str.isalpha, block.text)) < _FEWEST_LETTERS:
        return None
    parts = (re.escape(part).replace(r"\ ", " ") for part in re.split(_FIGURES, block.text))
    return Rule("ignore", f"^{_FIGURES.join(parts)}$")
