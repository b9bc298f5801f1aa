"""One walk through a tree, which cuts its visible text into blocks."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from lxml import etree
from lxml.etree import _Element as Element

from watcher.documents.html.addresses import Resolver
from watcher.documents.html.builder import Builder
from watcher.documents.html.hidden import Panels, hides
from watcher.documents.html.parse import too_deep
from watcher.model.content import Block, BlockKind

# What an element does to the text. Those from BOX on begin and end a block.
(INLINE, LINK, UNSEEN, BREAK, INPUT, BOX, CARD, SCOPE, ASIDE, HEADING) = range(10)
(ITEM, OPTION, CODE, TABLE, ROW, CELL, HEADER_CELL, TERM, DEFINITION) = range(10, 19)

_TAGS = {
    LINK: "a",
    UNSEEN: "script style template title iframe noembed noframes rp desc metadata annotation annotation-xml "
    "meta link img path use",
    BREAK: "br hr",
    INPUT: "input",
    BOX: "html head body main p header hgroup address blockquote center figcaption form ul ol dl dir menu "
    "thead tbody tfoot select optgroup datalist button textarea noscript video audio canvas object text "
    "search marquee",
    CARD: "div figure",
    SCOPE: "article section details fieldset",
    ASIDE: "nav aside footer dialog",
    HEADING: "h1 h2 h3 h4 h5 h6 summary caption legend",
    ITEM: "li",
    OPTION: "option",
    CODE: "pre xmp listing plaintext",
    TABLE: "table",
    ROW: "tr",
    CELL: "td",
    HEADER_CELL: "th",
    TERM: "dt",
    DEFINITION: "dd",
}
_PART_OF_TAG: dict[object, int] = {tag: part for part, tags in _TAGS.items() for tag in tags.split()}
_PART_OF_ROLE = {
    **dict.fromkeys(("table", "grid"), TABLE),
    **dict.fromkeys(("cell", "gridcell"), CELL),
    **dict.fromkeys(("columnheader", "rowheader"), HEADER_CELL),
    **dict.fromkeys(("navigation", "complementary", "contentinfo", "dialog"), ASIDE),
    "row": ROW,
    "heading": HEADING,
    "listitem": ITEM,
    "option": OPTION,
}
_KINDS: dict[int, BlockKind] = {HEADING: "heading", ITEM: "item", OPTION: "option", CODE: "code"}
_LEVELS: dict[object, int] = {f"h{level}": level for level in range(1, 7)}
_TELLING_ATTRIBUTES = frozenset({"hidden", "style", "role", "shadowrootmode"})


@dataclass(frozen=True, slots=True)
class Rules:
    """What a watch's selectors matched on this page."""

    selected: Collection[Element] = ()
    excluded: Collection[Element] = ()
    excluded_text: Collection[tuple[Element, bool]] = ()  # an element, and whether its tail is meant


def read_blocks(root: Element, url: str, rules: Rules, max_nesting: int) -> tuple[list[Block], list[Block]]:
    """All the blocks that are not excluded, and those of them that are selected."""
    base = next((each.get("href") for each in root.iter("base") if each.get("href")), None)
    walk = _Walk(root, Builder(Resolver(url, base)), rules)
    walk.run(max_nesting)
    return walk.builder.blocks, walk.selection


class _Walk:
    def __init__(self, root: Element, builder: Builder, rules: Rules) -> None:
        self.builder = builder
        self.selection: list[Block] = []
        self._root = root
        self._rules = rules
        self._panels = Panels(root)
        self._collapsed: set[Element] = set()
        self._around_selected = {each for element in rules.selected for each in element.iterancestors()}
        self._selecting: Element | None = None
        # For each open block element: itself, the counts of blocks and links, and the kind and outline outside.
        self._open: list[tuple[Element, int, int, BlockKind, tuple[tuple[int, str], ...]]] = [
            (root, 0, 0, "text", ())
        ]

    def run(self, max_nesting: int) -> None:
        """This loop sees every element of every page, so the common cases stay inside it."""
        builder, rules, pieces = self.builder, self._rules, self.builder.pieces
        ruled, muted = {*rules.selected, *rules.excluded}, rules.excluded_text
        parts: list[int] = []
        touching = False  # whether an inline element ended with no text after it
        walker = etree.iterwalk(self._root, events=("start", "end"))
        for event, element in walker:
            if event == "start":
                part = _PART_OF_TAG.get(element.tag, INLINE)
                if not _TELLING_ATTRIBUTES.isdisjoint(element.keys()) or (ruled and element in ruled):
                    part = self._special_part(element, part)
                parts.append(part)
                if len(parts) > max_nesting:
                    raise too_deep(max_nesting)
                if part == UNSEEN:
                    walker.skip_subtree()
                    continue
                text = element.text
                if part >= BOX:
                    self._start_block(element, part)
                elif part == BREAK or part == INPUT:
                    self._add_void(element, part)
                else:
                    if touching and pieces and (part == LINK or (text and _are_two_words(pieces[-1], text))):
                        pieces.append(" ")
                    if part == LINK:
                        builder.start_link(element)
            else:
                part = parts.pop()
                if part >= BOX:
                    self._end_block(element, part)
                elif part == LINK:
                    builder.end_link(element)
                text, touching = element.tail, True
            if text and (pieces or not text.isspace()) and not (muted and (element, event == "end") in muted):
                pieces.append(text)
                touching = False

    def _special_part(self, element: Element, part: int) -> int:
        if element in self._rules.excluded:
            if part >= BOX:
                self._start_block(element, part)  # its neighbours stay apart, and cells keep their columns
                self._end_block(element, part)
            return UNSEEN
        if element in self._rules.selected and part != INPUT:
            if part == LINK:
                self._selected_link(element)
            return max(part, BOX)
        if part == UNSEEN:
            return BOX if element.tag == "template" and element.get("shadowrootmode") else UNSEEN
        if part in (INLINE, CARD):
            part = _PART_OF_ROLE.get(element.get("role", ""), part)
        if element.get("hidden") is None and not hides(element.get("style", "")):
            return part
        if element not in self._around_selected and not self._panels.is_content(element):
            return part if part in (CELL, HEADER_CELL) else UNSEEN
        if part >= BOX and element.tag not in ("html", "body"):
            self._collapsed.add(element)
        return part

    def _selected_link(self, element: Element) -> None:
        if self.builder.pieces:
            self.builder.end_block(self._open[-1][0])
        self.builder.start_link(element)

    def _add_void(self, element: Element, part: int) -> None:
        builder = self.builder
        if part == INPUT:
            kind = element.get("type", "text").lower()
            shows_value = kind in ("text", "number") and (
                element.get("readonly") is not None or element.get("disabled") is not None
            )
            value = element.get("value", "") if shows_value or kind in ("submit", "button") else ""
            if kind != "hidden":
                builder.pieces.append(f" {value} ")
        elif builder.kind == "heading":
            builder.pieces.append(" ")
        elif builder.pieces:
            builder.end_block(self._open[-1][0])

    def _start_block(self, element: Element, part: int) -> None:
        builder = self.builder
        if builder.pieces:
            builder.end_block(self._open[-1][0])
        self._open.append((element, len(builder.blocks), len(builder.links), builder.kind, builder.outline))
        if self._collapsed and element in self._collapsed:
            builder.collapsed += 1
        if self._around_selected or self._rules.selected:
            if self._selecting is None and element in self._rules.selected:
                self._selecting = element
        if part <= SCOPE:
            return
        if part in _KINDS:
            builder.kind = _KINDS[part]
        elif part == ASIDE:
            builder.set_outline(())
        elif part == TABLE:
            builder.tables.append([[]])
        elif part == ROW and builder.tables:
            builder.tables[-1].append([])

    def _end_block(self, element: Element, part: int) -> None:
        builder = self.builder
        if self._rules.selected and element.tag == "a":
            builder.end_link(element)
        if builder.pieces:
            builder.end_block(element)
        _, first_block, first_link, builder.kind, outline = self._open.pop()
        if part > CARD:
            self._end_structure(element, part, first_block, outline)
        if part != BOX and len(builder.links) > first_link and part in (CARD, SCOPE, ITEM, ROW, DEFINITION):
            if part > SCOPE or len(builder.blocks) > first_block + 1:
                builder.end_item(element, first_block, first_link)
        if self._collapsed and element in self._collapsed:
            builder.collapsed -= 1
        if element is self._selecting:
            self._selecting = None
            self.selection += builder.blocks[first_block:]

    def _end_structure(
        self, element: Element, part: int, first_block: int, outline: tuple[tuple[int, str], ...]
    ) -> None:
        builder = self.builder
        if part == HEADING:
            builder.end_heading(_LEVELS.get(element.tag, 7), first_block)
        elif part in (CELL, HEADER_CELL):
            builder.end_cell(element, first_block, is_header=part == HEADER_CELL)
        elif part == TERM:
            builder.end_term(first_block)
        elif part == DEFINITION:
            builder.end_definition(first_block)
        elif builder.outline is not outline and part != ROW and self._keeps_headings(element, part):
            builder.set_outline(outline)
        if part == TABLE:
            builder.end_table(element)

    def _keeps_headings(self, element: Element, part: int) -> bool:
        """Whether the headings in this element end with it. Page builders put a title in a box of its own."""
        if part == TABLE:
            return element.find("caption") is not None
        return part == ASIDE or not self.builder.blocks or self.builder.blocks[-1].kind != "heading"


def _are_two_words(before: str, after: str) -> bool:
    """Whether touching inline elements are set apart by a style sheet, or only split one word."""
    last, first = before[-1:], after[0]
    return (first.isupper() and (last.islower() or last.isdigit() or last in ".:!?")) or (
        first.isdigit() and (last.islower() or last == ":")
    )
