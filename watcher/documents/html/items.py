"""The link that a list item, table row or card as a whole leads to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from lxml.etree import _Element as Element

MOST_BLOCKS = 24  # anything longer is a part of the page, not an item in it
HEADING_WEIGHT = 10_000
_ALWAYS_ITEMS = frozenset({"li", "tr", "dd"})


class Link(NamedTuple):
    address: str
    weight: int  # the length of its words; a heading's link outweighs all others


def item_link(element: Element, links: Sequence[Link]) -> str | None:
    """The link of this element, if it is an item: one of a list, or a box beside others of its make."""
    if element.tag not in _ALWAYS_ITEMS and not _is_card(element, links):
        return None
    return max(links, key=lambda link: link.weight).address


def _is_card(element: Element, links: Sequence[Link]) -> bool:
    if len(links) > 8:
        return False
    make = _make(element)
    has_twin = any(
        each is not None and _make(each) == make for each in (element.getprevious(), element.getnext())
    )
    if any(link.weight >= HEADING_WEIGHT for link in links):
        return has_twin or sum(link.weight >= HEADING_WEIGHT for link in links) == 1
    return has_twin and (element.tag == "article" or len({link.address for link in links}) <= 2)


def _make(element: Element) -> tuple[object, list[str]]:
    return element.tag, element.get("class", "").split()[:1]
