"""Ties a place that is known only by its position to what stands on both sides of it.

"The third paragraph" is another text as soon as one comes or goes above it, and on every other page
of a site. A rule that says "between these two" then matches nothing, and so hides nothing by mistake.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from cssselect import HTMLTranslator
from lxml.etree import _Element as Element

from watcher.diff.locator import tag_of
from watcher.documents.html.selectors import find_elements

IsSteady = Callable[["Element"], bool]
_BY_POSITION = re.compile(r"(?P<head>.*:nth-of-type\([^)]*\))(?: > (?P<tail>.*))?")
_ANCHOR = re.compile(r'starts-with\(normalize-space\((\.|preceding|following)[^)]*\), "([^"]*)"\)')
# Whole words if there are any, of the characters that an XPath literal can hold.
_PLAIN = re.compile(r'[^"\x00-\x1f\ufffe\uffff]{16,40}(?!\S)|[^"\x00-\x1f\ufffe\uffff]{0,32}')
_BEFORE_FIGURES = re.compile(r"\D{8,}")


def is_by_position(selector: str) -> bool:
    return bool(_BY_POSITION.fullmatch(selector))


def anchored(root: Element, selector: str, other: Element) -> str:
    """For a Locator's selector, XPath that matches the same in this page; or itself, if it needs none.

    `other` is another version of the page, and shows which words stay.
    """
    found = _BY_POSITION.fullmatch(selector)
    places = find_elements(root, found["head"]) if found else []
    if not found or len(places) != 1:  # several are a table's column, or the like
        return selector
    within = HTMLTranslator().css_to_xpath(found["tail"], prefix="/") if found["tail"] else ""
    words = _text(other)
    place = place_of(places[0], lambda sibling: _opening(sibling) in words)
    if not find_elements(other, place):  # it comes and goes, and what comes there next may be a new clause
        place += f'[starts-with(normalize-space(.), "{_opening(places[0])}")]'
    return place + within


def place_of(element: Element, is_steady: IsSteady) -> str:
    """XPath for this element alone. Its boxes are tied down too, for as far up as that takes."""
    nodes = [element, *element.iterancestors()]
    steps = list(map(tag_of, nodes))

    def path() -> str:
        return "/" + "/".join(reversed(steps))

    def is_alone() -> bool:
        return find_elements(nodes[-1], path()) == [element]

    in_body = nodes[:-2]
    for level, node in enumerate(in_body):
        before, after = (_side(node, axis, is_steady) for axis in ("preceding", "following"))
        below = next(node.itersiblings("*"), None)
        if neighbours(before) and below is not None and tag_of(below) not in (tag_of(node), "*"):
            after = f"following-sibling::*[1][self::{tag_of(below)}]"  # its words are then free to change
        steps[level] += f"[{before}][{after}]"
        if neighbours(path()) and is_alone():
            return path()
    for level, node in enumerate(in_body):  # others have the same words around them
        if not is_alone():
            earlier = list(node.itersiblings("*", preceding=True))
            steps[level] += f"[count(preceding-sibling::*) = {len(earlier)}]"
    return path()


def neighbours(selector: str) -> dict[str, str]:
    """The nearest words to which a selector is tied, under "preceding", "following" and "." (its own)."""
    return dict(_ANCHOR.findall(selector))


def _side(node: Element, axis: str, is_steady: IsSteady) -> str:
    distance = 0
    for distance, sibling in enumerate(node.itersiblings("*", preceding=axis == "preceding"), 1):
        words = "" if sibling.tag in ("script", "style") else _opening(sibling)
        if sum(map(str.isalpha, words)) >= 2 and is_steady(sibling):
            return f'starts-with(normalize-space({axis}-sibling::*[{distance}]), "{words}")'
    edge = f"not({axis}-sibling::*[{distance + 1}])"
    return f"{axis}-sibling::*[{distance}] and {edge}" if distance else edge


def _opening(element: Element) -> str:
    """It stops short of figures where it can, since they are what changes."""
    words = found[0] if (found := _PLAIN.match(_text(element))) else ""
    return (found[0] if (found := _BEFORE_FIGURES.match(words)) else words).strip()


def _text(element: Element) -> str:
    return str(element.xpath("normalize-space()"))
