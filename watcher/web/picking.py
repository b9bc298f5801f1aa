"""Ticks in a preview, as the rules that they stand for."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from watcher.changes.locator import Locator
from watcher.changes.rules import Rule
from watcher.errors import UsageError
from watcher.web.lines import Line

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

MOST_LINES = 1500  # that have a box to tick


def rules_for(lines: Sequence[Line], ticked: Collection[int]) -> list[Rule]:
    """A watched line without its tick is left out, and a quiet one with a tick counts."""
    offered = list(enumerate(lines[:MOST_LINES]))
    dropped = {number for number, line in offered if not line.quiet and number not in ticked}
    wanted = [line for number, line in offered if line.quiet and number in ticked]
    staying = [line for number, line in enumerate(lines) if number not in dropped]
    if dropped and not wanted and all(line.quiet for line in staying):
        raise UsageError("Nothing is ticked, so nothing would be watched. Tick at least one block.")
    locator, wanted_ids = Locator(), set(map(id, wanted))
    holding_kept = _around(staying)
    holding_unwanted = _around([line for line in lines if id(line) not in wanted_ids])
    rules = []
    for block in (block for number in sorted(dropped) for block in lines[number].blocks):
        if block.element is not None and block.element not in holding_kept:
            rules.append(Rule("exclude", locator.selector(_widest(block.element, holding_kept))))
        else:
            rules.append(Rule("ignore", _whole_line(block.text)))
    for element in (block.element for line in wanted for block in line.blocks if block.element is not None):
        rules.append(Rule("matters", locator.selector(_widest(element, holding_unwanted))))
    return list(dict.fromkeys(rules))


def with_rules(options: Mapping[str, Any], rules: Sequence[Rule]) -> dict[str, Any]:
    extended = dict(options)
    for rule in rules:
        extended[rule.key] = list(dict.fromkeys([*extended.get(rule.key, ()), rule.value]))
    return extended


def _around(lines: Sequence[Line]) -> set[Element]:
    """The elements of these lines, and all that hold them."""
    elements = (block.element for line in lines for block in line.blocks if block.element is not None)
    return {each for element in elements for each in (element, *element.iterancestors())}


def _widest(element: Element, bounds: set[Element]) -> Element:
    """A box is likelier than its paragraphs to have a name, and to keep it when its text changes."""
    while (parent := element.getparent()) is not None and parent not in bounds:
        element = parent
    return element


def _whole_line(text: str) -> str:
    """For text that has no place of its own: these words, with any figures."""
    parts = re.split(r"\d+(?:[.,:]\d+)*", text)
    return "^" + r"\d+(?:[.,:]\d+)*".join(re.escape(part).replace(r"\ ", " ") for part in parts) + "$"
