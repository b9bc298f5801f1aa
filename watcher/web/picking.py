"""Ticks in a preview, as the rules that they stand for."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lxml.etree import _Element as Element

from watcher.diff.locator import Locator
from watcher.diff.reasons import is_by_rule
from watcher.documents.html.selectors import find_elements
from watcher.documents.listing import Listing
from watcher.errors import UsageError
from watcher.model.content import Version
from watcher.model.watch import Watch
from watcher.noise.rules.learn import for_blocks
from watcher.noise.rules.rule import named_apart, narrow_rules
from watcher.urls import canonical_url
from watcher.web.anchors import place_of
from watcher.web.lines import Line

MOST_LINES = 1500  # that have a box to tick


@dataclass(frozen=True, slots=True)
class Picked:
    """Rules, each a key and a value."""

    made: list[tuple[str, str]] = field(default_factory=list)
    taken_back: list[tuple[str, str]] = field(default_factory=list)

    def applied_to(self, options: Mapping[str, Any]) -> dict[str, Any]:
        changed = dict(options)
        for key in {key for key, _ in (*self.made, *self.taken_back)}:
            rules = [*((key, value) for value in options.get(key, ())), *self.made]
            changed[key] = [
                rule[1] for rule in dict.fromkeys(rules) if rule[0] == key and rule not in self.taken_back
            ]
        return {key: value for key, value in changed.items() if value != []}


def fixed_lines(lines: Sequence[Line]) -> set[int]:
    """The quiet ones that no rule could single out to make them count."""
    return {
        number
        for number, line in enumerate(lines)
        if line.quiet and not is_by_rule(line.quiet) and not any(True for _ in _elements([line]))
    }


def picked(lines: Sequence[Line], ticked: Collection[int], version: Version, watch: Watch) -> Picked:
    """A watched line without its tick becomes quiet, and a quiet one with a tick counts."""
    offered = list(enumerate(lines[:MOST_LINES]))
    dropped = {number for number, line in offered if not line.quiet and number not in ticked}
    wanted = {number for number, line in offered if line.quiet and number in ticked}
    if dropped and not wanted and all(line.quiet for n, line in enumerate(lines) if n not in dropped):
        raise UsageError("Nothing is ticked, so nothing would alert. Tick at least one block.")
    own = {rule.reason.value: str(rule) for rule in narrow_rules(watch.quiet)}
    taken_back = [("quiet", own[reason]) for n in wanted if (reason := lines[n].quiet or "") in own]
    wanted = {number for number in wanted if lines[number].quiet not in own}
    locator, unwanted = Locator(), _around(line for n, line in enumerate(lines) if n not in wanted)
    counting = [_selector(each, unwanted, locator) for each in _elements(lines[n] for n in sorted(wanted))]
    quiet = _quiet_rules([lines[number] for number in dropped], version, watch)
    made = [*(("quiet", value) for value in quiet), *(("matters", value) for value in counting)]
    return Picked(list(dict.fromkeys(made)), list(dict.fromkeys(taken_back)))


def _quiet_rules(dropped: Sequence[Line], version: Version, watch: Watch) -> list[str]:
    page, blocks = Listing(version, watch.item), {id(block) for line in dropped for block in line.blocks}
    here = canonical_url(version.url) if watch.kind == "site" or watch.documents else ""
    lessons = for_blocks(page, {k for k in page.everything if id(page.blocks[k]) in blocks})
    rules = [replace(lesson.rule, page="" if lesson.is_site_wide else here) for lesson in lessons]
    return list(map(str, named_apart(rules, watch.quiet)))


def _elements(lines: Iterable[Line]) -> Iterable[Element]:
    return (block.element for line in lines for block in line.blocks if block.element is not None)


def _around(lines: Iterable[Line]) -> set[Element]:
    """The elements of these lines, and all that hold them."""
    return {each for element in _elements(lines) for each in (element, *element.iterancestors())}


def _selector(element: Element, spared: set[Element], locator: Locator) -> str:
    # A box is likelier than its paragraphs to have a name, and to keep it when its text changes.
    while (parent := element.getparent()) is not None and parent not in spared:
        element = parent
    selector = locator.selector(element)
    others = set(find_elements(element.getroottree().getroot(), selector)) - {element}
    return selector if others.isdisjoint(spared) else place_of(element, spared.__contains__)
