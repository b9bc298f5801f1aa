"""What the style sheets within a page strike out."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import islice

from lxml.etree import _Element as Element

from watcher.documents.html.selectors import find_elements
from watcher.errors import PageError

_STRIKES = re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,40}line-through")
# One or two steps of names and classes: cheap to match, and never a state such as :hover.
_PLAIN_SELECTOR = re.compile(r"[\w.#-]{1,100}(?:[\s>]+[\w.#-]{1,100})?")
_MOST_SELECTORS = 30


def struck_by_styles(root: Element) -> set[Element]:
    sheets = (sheet for style in root.iter("style") if "line-through" in (sheet := style.text or ""))
    rules = (rule.rpartition("{") for sheet in sheets for rule in sheet.split("}"))
    selectors = (
        selector.strip()
        for head, _, body in rules
        if _STRIKES.search(body)
        for selector in head.rpartition("{")[2].rpartition("*/")[2].split(",")
    )
    struck: set[Element] = set()
    for selector in islice(filter(_PLAIN_SELECTOR.fullmatch, selectors), _MOST_SELECTORS):
        with suppress(PageError):
            struck.update(find_elements(root, selector))
    return struck
