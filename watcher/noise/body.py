"""Where a page's body of text stands, if it has one."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate

from watcher.noise.boilerplate import Regions

_PARAGRAPH = 100  # bytes, so that dense scripts weigh as much
_DOCUMENT = 2500  # a page with less prose than this may be about its links and figures


@dataclass(frozen=True, slots=True)
class Body:
    box: range  # the blocks of the smallest element that holds nearly all the prose, and the title
    text: range  # from the title to the last of that prose


def find_body(page: Regions) -> Body | None:
    """None for lists, shops and front pages, where anything may be what the reader came for."""
    paragraphs, weights = [], []
    for index, block in enumerate(page.blocks):
        if len(block.text) > 30 and 2 * block.linked < len(block.text) and not block.link:
            weight = len(block.text.encode())
            if weight >= _PARAGRAPH and not any(piece.stated for piece in page.boilerplate(index)):
                paragraphs.append(index)
                weights.append(weight)
    totals = list(accumulate(weights))
    if not totals or totals[-1] < _DOCUMENT:
        return None
    first = paragraphs[bisect_left(totals, 0.04 * totals[-1])]
    last = paragraphs[bisect_left(totals, 0.96 * totals[-1])]
    around_last = page.line(last)
    holder = next((each for each in page.line(first) if each in around_last), None)
    if holder is None:
        return None
    box = page.span(first, holder)
    inside = [index for index in paragraphs if index in box]
    title = max((index for index in page.titles if index <= inside[0]), default=inside[0])
    return Body(range(min(box.start, title), box.stop), range(title, inside[-1] + 1))
