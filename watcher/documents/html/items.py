"""The link that a list item, table row or card as a whole leads to."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter

from lxml.etree import _Element as Element

MOST_BLOCKS = 24  # anything longer is a part of the page, not an item in it
HEADING_WEIGHT = 10_000
_ALWAYS_ITEMS = frozenset({"li", "tr", "dd"})


Link = tuple[int, str]  # the length of its words, plus HEADING_WEIGHT in a heading; and its address


def item_link(element: Element, links: Sequence[Link]) -> str | None:
    """The link of this element, if it is an item: one of a list, or a box beside others like it."""
    if element.tag not in _ALWAYS_ITEMS and not _is_card(element, links):
        return None
    return max(links, key=itemgetter(0))[1]


def _is_card(element: Element, links: Sequence[Link]) -> bool:
    if len(links) > 8:
        return False
    titles = {address for weight, address in links if weight >= HEADING_WEIGHT}
    if titles:
        return len(titles) == 1
    if element.tag != "article" and len({address for _, address in links}) > 2:
        return False
    own = _tag_and_class(element)
    return any(
        each is not None and _tag_and_class(each) == own
        for each in (element.getprevious(), element.getnext())
    )


def _tag_and_class(element: Element) -> tuple[object, list[str]]:
    return element.tag, element.get("class", "").split()[:1]
