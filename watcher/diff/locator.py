"""CSS selectors for the places of edits, from names that are likely to last."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice

from lxml.etree import _Element as Element

# Names with long numbers or build hashes in them do not outlive a deployment, and states come and go.
_STEADY_NAME = re.compile(
    r"(?!css-|sc-|jsx-|is-|(?:active|open|selected|odd|even)$)[A-Za-z][A-Za-z_-]*\d{0,2}"
)
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")
_LANDMARKS = ("body", "main", "header", "footer", "nav", "aside", "h1")
_LONGEST_PATH = 12
_SIBLINGS = 300  # that are counted; a place further down is named as the rest of its run


class Locator:
    """Serves one page. However many places it names, it reads the page's ids and classes once."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = {}
        self._tags: dict[str, int] = {}
        self._ids: Counter[str] | None = None

    def selector(self, element: Element, *, whole_list: bool = False) -> str:
        """With `whole_list`, the selector also matches the same place in the other items of a list."""
        steps = []
        for node in (element, *islice(element.iterancestors(), _LONGEST_PATH - 1)):
            if name := self._unique_name(node):
                steps.append(name)
                break
            steps.append(_step(node, whole_list))
        return " > ".join(reversed(steps))

    def _unique_name(self, element: Element) -> str | None:
        if _STEADY_NAME.fullmatch(name := element.get("id", "")):
            if self._ids is None:  # pages do give one id to several elements
                self._ids = Counter(_values(element, "*", "id"))
            if self._ids[name] == 1:
                return f"#{name}"
        tag, classes = tag_of(element), _classes(element)
        if tag in _LANDMARKS and self._is_only(element, tag):
            return tag
        if tag == "*" or not classes:
            return None
        if tag not in self._counts:
            self._counts[tag] = Counter(" ".join(_values(element, tag, "class")).split())
        return next((f"{tag}.{name}" for name in classes if self._counts[tag][name] == 1), None)

    def _is_only(self, element: Element, tag: str) -> bool:
        if tag not in self._tags:
            self._tags[tag] = len(list(element.getroottree().iter(tag)))
        return self._tags[tag] == 1


def _values(element: Element, tag: str, attribute: str) -> list[str]:
    """That attribute of each element with that tag, in the whole page."""
    values: list[str] = element.xpath(f"/descendant::{tag}/@{attribute}", smart_strings=False)
    return values


def tag_of(element: Element) -> str:
    return str(element.tag) if _PLAIN_TAG.fullmatch(str(element.tag)) else "*"


def lasting_name(element: Element, *, ids: bool = True) -> str:
    """Its id or first class as in CSS, less the number that tells it from its like; or nothing."""
    name = element.get("id", "") * ids
    if element.tag in ("body", "html"):  # theirs differ from page to page
        return ""
    if _STEADY_NAME.fullmatch(name) and not name[-1].isdigit():
        return f"#{name}"
    return "".join(f".{each.rstrip('0123456789')}" for each in _classes(element)[:1])


def _classes(element: Element) -> list[str]:
    return [name for name in element.get("class", "").split()[:8] if _STEADY_NAME.fullmatch(name)]


def _step(element: Element, whole_list: bool) -> str:
    """What tells an element from its siblings."""
    tag, classes = tag_of(element), _classes(element)[:1]
    step = ".".join([tag, *classes])
    if tag == "*" or (whole_list and tag in ("li", "tr", "article")):
        return step
    before = list(islice(element.itersiblings(tag, preceding=True), _SIBLINGS))
    others = [*before, *islice(element.itersiblings(tag), _SIBLINGS)]
    if len(before) == _SIBLINGS:
        return f"{step}:nth-of-type(n+{_SIBLINGS + 1})"
    if all(classes and classes[0] not in each.get("class", "").split() for each in others):
        return step
    return f"{step}:nth-of-type({len(before) + 1})"
