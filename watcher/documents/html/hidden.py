"""What a page's markup hides: content that a click opens, or text that no reader is meant to see."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree
from lxml.etree import _Element as Element

# These are for lower-case text, and look behind only after a match: the other ways are several times slower.
_HIDING_STYLE = re.compile(r"display(?<![\w-]display)\s*:\s*none|visibility(?<![\w-]visibility)\s*:\s*hidden")
_PANEL = re.compile(
    r"accord|collaps|tab(?<![a-z]tab)s?(?![a-z])|tabp|pane|faq|answer|more|detail|spoiler|toggle|expand"
    r"|descr|content|slide|region|until-found"
)
_MESSAGE = re.compile(r"alert|status|error|success|warning|notice|message|sold|stock|badge")
_DATA = re.compile(r"""\s*(?:\{\s*["'}]|\[\s*[\[{"\]]|(?=\S*\d)[\w+/=.:-]{12,}\s*$)""", re.ASCII)
_OPENERS = frozenset({"h2", "h3", "h4", "h5", "h6", "button", "dt", "label", "a"})
_STRUCTURE = frozenset({"html", "body", "main", "article", "section", "table", "tbody", "tr", "li", "dd"})
_CONTROLLED = etree.XPath(
    "descendant::*/@aria-controls | descendant::*/@data-target | descendant::*/@data-bs-target"
    " | descendant::a/@href",
    smart_strings=False,
)
_PROSE_BYTES = 40
_MANY_ELEMENTS = 300  # no message has so many


def hides(style: str) -> bool:
    style = style.lower()
    return ("none" in style or "hidden" in style) and _HIDING_STYLE.search(style) is not None


def _texts(element: Element) -> Iterator[str]:
    for each in element.iter():
        if each.tag not in ("script", "style") and (text := each.text) and not text.isspace():
            yield text
        if each is not element and (tail := each.tail) and not tail.isspace():
            yield tail


class Panels:
    """Tells a page's collapsed content from its hidden data and from messages that wait for their moment.

    The first is read as if open. The rest are left out, so a "Sold out" that comes into view is a change.
    """

    def __init__(self, root: Element) -> None:
        self._root = root
        self._controlled: set[str] | None = None

    def is_content(self, element: Element) -> bool:
        if element.tag in _STRUCTURE or next(islice(element.iter(), _MANY_ELEMENTS, None), None) is not None:
            return True
        text = " ".join(" ".join(piece[:400] for piece in islice(_texts(element), 30)).split())
        if not text or (len(element) == 0 and _DATA.match(text)):
            return False
        names = " ".join(element.get(name, "") for name in ("class", "id", "role", "hidden")).lower()
        if _PANEL.search(names) or element.get("aria-labelledby"):
            return True
        if len(text) < 200 and _MESSAGE.search(names):
            return False
        return len(text.encode()) >= _PROSE_BYTES or self._has_opener(element)

    def _has_opener(self, element: Element) -> bool:
        before = element.getprevious()
        if before is not None and element.tag != "span" and before.tag in _OPENERS:
            return True
        if before is not None and (before.get("onclick") or before.get("aria-expanded")):
            return True
        if not (name := element.get("id")):
            return False
        if self._controlled is None:
            self._controlled = {target.lstrip("#") for target in _CONTROLLED(self._root)}
        return name in self._controlled or name.startswith("S:")  # React streams content in under such ids
