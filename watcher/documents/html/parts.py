"""The part that each kind of element plays in a page's text."""

from __future__ import annotations

from watcher.model.content import BlockKind

# What an element does to the text. Those from BOX on begin and end a block.
INLINE, LINK, UNSEEN, BREAK, INPUT, EMBED, BOX, CARD, SCOPE, ASIDE, HEADING = range(11)
ITEM, OPTION, CODE, TABLE, ROW, CELL, HEADER_CELL, TERM, DEFINITION = range(11, 20)

_TAGS = {
    LINK: "a",
    UNSEEN: "script style template title noembed noframes rp desc metadata annotation annotation-xml "
    "meta link img path use",
    BREAK: "br hr",
    INPUT: "input",
    EMBED: "iframe embed object",
    BOX: "html head body main p header hgroup address blockquote center figcaption form ul ol dl dir menu "
    "thead tbody tfoot select optgroup datalist button textarea noscript video audio canvas text "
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
PART_OF_TAG: dict[object, int] = {tag: part for part, tags in _TAGS.items() for tag in tags.split()}
PART_OF_ROLE = {
    **dict.fromkeys(("table", "grid"), TABLE),
    **dict.fromkeys(("cell", "gridcell"), CELL),
    **dict.fromkeys(("columnheader", "rowheader"), HEADER_CELL),
    **dict.fromkeys(("navigation", "complementary", "contentinfo", "dialog"), ASIDE),
    "row": ROW,
    "heading": HEADING,
    "listitem": ITEM,
    "option": OPTION,
}
KINDS: dict[int, BlockKind] = {HEADING: "heading", ITEM: "item", OPTION: "option", CODE: "code"}
LEVELS: dict[object, int] = {f"h{level}": level for level in range(1, 7)}
MAY_BE_ITEMS = frozenset({CARD, SCOPE, ITEM, ROW, DEFINITION})
