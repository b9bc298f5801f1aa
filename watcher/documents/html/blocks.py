"""One walk through a tree, which cuts its visible text into blocks."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain

from lxml.etree import _Element as Element

from watcher.documents.formats.sizes import too_deep
from watcher.documents.html import parts
from watcher.documents.html.addresses import base_of
from watcher.documents.html.builder import Builder, Headings
from watcher.documents.html.hidden import Panels, hides
from watcher.documents.html.numbers import list_numbers
from watcher.documents.html.parse import PARSER_NESTING
from watcher.documents.html.parts import BOX, CARD, INLINE, INPUT, LINK, MAY_BE_ITEMS, PART_OF_TAG, UNSEEN
from watcher.model.content import Block

_part_of = PART_OF_TAG.get
_are_plain = frozenset({"hidden", "style", "role", "shadowrootmode"}).isdisjoint  # of attributes' names
_PERMALINK = re.compile("[¶#🔗\ue000-\uf8ff]")  # the sign of a link to a heading itself
_VERBATIM = "pre", "code", "kbd", "samp", "tt"
_CALLS_A_LEVEL = 3
# A table, heading or panel goes over its blocks again. Past this many in one another, only the text is read.
_MOST_STRUCTURES = 40
_MOST_PANELS = 8


@dataclass(frozen=True, slots=True)
class Rules:
    """What a watch's selectors matched on this page."""

    selected: Collection[Element] = ()
    excluded: Collection[Element] = ()
    excluded_text: Collection[tuple[Element, bool]] = ()  # an element, and whether its tail is meant


def read_blocks(root: Element, url: str, rules: Rules, max_nesting: int) -> tuple[list[Block], list[Block]]:
    """All the blocks that are not excluded, and those of them that are selected."""
    try:
        return _Walk(root, url, rules, max_nesting).run()
    except RecursionError:
        # Recursion is the fastest way through a tree, and calls between Python functions use no C stack.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + _CALLS_A_LEVEL * PARSER_NESTING))
        return _Walk(root, url, rules, max_nesting).run()


class _Walk:
    def __init__(self, root: Element, url: str, rules: Rules, max_nesting: int) -> None:
        self._root = root
        self._builder = Builder(base_of(root, url))
        self._pieces = self._builder.pieces
        self._rules = rules
        self._max_nesting = max_nesting
        self._panels = Panels(root)
        self._numbers = dict(chain.from_iterable(map(list_numbers, root.iter("ol"))))
        self._around_selected = {each for element in rules.selected for each in element.iterancestors()}
        self._ruled = {*rules.selected, *rules.excluded, *(element for element, _ in rules.excluded_text)}
        self._selection: list[Block] = []
        self._open_structures = self._open_panels = 0

    def run(self) -> tuple[list[Block], list[Block]]:
        self._visit([self._root], self._root, 1, False)
        return self._builder.blocks, self._selection

    def _visit(self, elements: list[Element], owner: Element, depth: int, touching: bool) -> None:
        """Read sibling elements into the block of `owner`. This loop sees every element of every page.

        `touching` says that an element has just ended, with no text after it.
        """
        if depth > self._max_nesting:
            raise too_deep(self._max_nesting)
        pieces, ruled = self._pieces, self._ruled
        for element in elements:
            part, tail = _part_of(element.tag, INLINE), element.tail
            if ruled and element in ruled:
                self._read_ruled(element, part, owner, depth)
                tail = None if (element, True) in self._rules.excluded_text else tail
            elif part == UNSEEN:
                if element.tag == "template" and element.get("shadowrootmode"):
                    self._read_box(element, BOX, element.text, owner, depth)
            elif not _are_plain(element.keys()):
                self._read_styled(element, part, element.text, owner, depth, touching)
            elif part >= BOX:
                self._read_box(element, part, element.text, owner, depth)
            else:
                self._read_inline(element, part, element.text, owner, depth, touching)
            touching = not tail
            if tail and (pieces or not tail.isspace()):
                pieces.append(tail)

    def _read_inline(
        self, element: Element, part: int, text: str | None, owner: Element, depth: int, touching: bool
    ) -> None:
        if part == parts.EMBED:
            self._builder.add_embedded(element, owner)
            if element.tag != "iframe":  # whose content is text for browsers without frames
                self._read_box(element, BOX, text, owner, depth)
            return
        if part > LINK:
            self._builder.add_input(element) if part == INPUT else self._builder.add_break(owner)
            return
        if (
            part == LINK
            and text
            and len(text) == 1
            and _PERMALINK.match(text)
            and "#" in element.get("href", "")
        ):
            return
        if part == LINK and len(element) > 1 and _is_card(element):
            self._builder.next_block(owner)
            self._read_as_box(element, part, text, owner, depth)
            return
        pieces = self._pieces
        is_apart = touching and pieces and (part == LINK or (text and _are_two_words(pieces[-1], text)))
        if is_apart and next(element.iterancestors(*_VERBATIM), None) is None:
            pieces.append(" ")
        link = self._builder.start_link(element) if part == LINK else None
        if text and (pieces or not text.isspace()):
            pieces.append(text)
        if len(element):
            self._visit(element[:], owner, depth + 1, touching and not text)
        if link:
            self._builder.end_link(element, link)

    def _read_box(self, element: Element, part: int, text: str | None, owner: Element, depth: int) -> None:
        builder, pieces = self._builder, self._pieces
        if pieces:
            builder.end_block(owner)
        first_block, first_link = len(builder.blocks), len(builder.links)
        if part > CARD:
            if self._open_structures == _MOST_STRUCTURES:
                part = BOX
            else:
                kind, outline = builder.kind, builder.outline
                self._open_structures += 1
                self._start_structure(part)
        if builder.kind == "code":
            pieces.append(text or "")  # even if empty: the indentation that follows is then kept
        elif text and not text.isspace():
            pieces.append(text)
        if len(element):
            self._visit(element[:], element, depth + 1, False)
        if pieces:
            builder.end_block(element)
        if part > CARD:
            builder.kind = kind
            self._open_structures -= 1
            self._end_structure(element, part, first_block, outline)
        if (
            part in MAY_BE_ITEMS
            and len(builder.links) > first_link
            and len(builder.blocks) - first_block > (part == CARD)
        ):
            builder.end_item(element, first_block, first_link)

    def _read_styled(
        self, element: Element, part: int, text: str | None, owner: Element, depth: int, touching: bool
    ) -> None:
        """An element whose attributes may hide it, or give it another part."""
        if part in (INLINE, CARD):
            part = parts.PART_OF_ROLE.get(element.get("role", ""), part)
        hidden = element.get("hidden") is not None or hides(element.get("style", ""))
        hidden = hidden and self._open_panels < _MOST_PANELS
        self._open_panels += hidden
        if hidden and element not in self._around_selected and not self._panels.is_content(element):
            if part in (parts.CELL, parts.HEADER_CELL):
                self._builder.add_empty_cell(element)
        elif part < BOX:
            self._read_inline(element, part, text, owner, depth, touching)
        else:
            first_block = self._builder.next_block(owner)
            self._read_box(element, part, text, owner, depth)
            if hidden and element.tag not in ("html", "body"):
                for block in self._builder.blocks[first_block:]:
                    block.collapsed = True
        self._open_panels -= hidden

    def _read_ruled(self, element: Element, part: int, owner: Element, depth: int) -> None:
        """An element that a selector matched. One that is selected is read even if it is hidden."""
        builder, rules = self._builder, self._rules
        text = None if (element, False) in rules.excluded_text else element.text
        if element in rules.excluded:
            if part >= BOX:
                builder.next_block(owner)  # its neighbours stay apart
            if part in (parts.CELL, parts.HEADER_CELL):
                builder.add_empty_cell(element)
        elif element in rules.selected:
            first_block, selected_before = builder.next_block(owner), len(self._selection)
            self._read_as_box(element, part, text, owner, depth)
            self._selection[selected_before:] = builder.blocks[first_block:]
        elif part != UNSEEN:
            self._read_styled(element, part, text, owner, depth, touching=False)

    def _read_as_box(self, element: Element, part: int, text: str | None, owner: Element, depth: int) -> None:
        link = self._builder.start_link(element) if part == LINK else None
        self._read_box(element, max(part, BOX), text, owner, depth)
        if link:
            self._builder.end_link(element, link)
            self._builder.next_block(element)

    def _start_structure(self, part: int) -> None:
        builder = self._builder
        if part in parts.KINDS:
            builder.kind = parts.KINDS[part]
        elif part == parts.ASIDE:
            builder.set_outline(())
        elif part == parts.TABLE:
            builder.tables.append([[]])
        elif part == parts.ROW and builder.tables:
            builder.tables[-1].append([])

    def _end_structure(self, element: Element, part: int, first_block: int, outline: Headings) -> None:
        builder = self._builder
        if part == parts.HEADING:
            builder.end_heading(parts.LEVELS.get(element.tag, 7), first_block)
        elif part == parts.CODE:
            builder.end_code(first_block)
        elif part > parts.ROW:
            if part == parts.TERM:
                builder.end_term(first_block)
            elif part == parts.DEFINITION:
                builder.end_definition(first_block)
            else:
                builder.end_cell(element, first_block, is_header=part == parts.HEADER_CELL)
        elif builder.outline is not outline and self._keeps_headings(element, part):
            builder.set_outline(outline)
        if part == parts.TABLE:
            builder.end_table(element)
        elif part == parts.ITEM and element in self._numbers:
            builder.end_clause(self._numbers[element], first_block)

    def _keeps_headings(self, element: Element, part: int) -> bool:
        """Whether the headings in this element end with it. Page builders put a title in a box of its own."""
        if part in (parts.TABLE, parts.ROW):
            return element.find("caption") is not None
        blocks = self._builder.blocks
        return part == parts.ASIDE or not blocks or blocks[-1].kind != "heading"


def _is_card(link: Element) -> bool:
    """Whether a link holds several phrases and stands beside its like, so that a style sheet boxes it."""
    if sum(bool((each.text or "").strip()) for each in link) < 2 or (link.tail or "").strip():
        return False
    has_twin = any(
        each is not None and each.tag == "a" and len(each) > 1
        for each in (link.getprevious(), link.getnext())
    )
    return has_twin and all(_part_of(each.tag, INLINE) < BOX for each in link)


def _are_two_words(before: str, after: str) -> bool:
    """Whether touching inline elements are set apart by a style sheet, or only split one word."""
    last, first = before[-1:], after[0]
    return (first.isupper() and (last.islower() or last.isdigit() or last in ".:!?")) or (
        first.isdigit() and (last.islower() or last == ":")
    )
