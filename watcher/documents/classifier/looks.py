"""What stands beside a block's text: emphasis, pictures and form fields."""

from __future__ import annotations

import numpy as np
from lxml.etree import _Element as Element

from watcher.documents.classifier.layout import Array, Columns, Layout, Numbers

_EMPHASIS: dict[object, int] = {"span": 1, "b": 2, "strong": 2, "i": 3, "em": 3, "small": 4, "a": 5}
_WORDLESS = {"picture": ("img", "video", "amp-img"), "field": ("input", "textarea", "select")}


def look_features(root: Element | None, layout: Layout, numbers: Numbers, words: Array) -> Columns:
    opening, wrapped = np.array([_emphasis(element) for element in numbers]).T
    columns = {"opens_with": opening[layout.owner], "wrapped_in": (opening * wrapped)[layout.owner]}
    size, node_words = layout.end - layout.start, layout.total(words)
    for name, tags in _WORDLESS.items():
        holds = np.zeros(len(size), bool)
        holds[[_holder(each, numbers) for each in (() if root is None else root.iter(*tags))]] = True
        closest = layout.nearest(holds)[layout.owner]
        columns[f"{name}_box_blocks"] = np.where(closest > 0, size[closest], 10_000)
        columns[f"{name}_box_share"] = node_words[closest] / node_words[0]
    return columns


def _emphasis(element: Element | None) -> tuple[int, bool]:
    """The kind of tag that an element's text opens with, and whether all of the text is in it."""
    if element is None or not len(element) or ((text := element.text) and not text.isspace()):
        return 0, False
    first = element[0]
    return _EMPHASIS.get(first.tag, 0), first.getnext() is None and len((first.tail or "").strip()) < 2


def _holder(element: Element | None, numbers: Numbers) -> int:
    while element is not None and element not in numbers:
        element = element.getparent()
    return numbers[element]
