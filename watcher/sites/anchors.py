"""Which of a page's links stand in which of its blocks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from lxml.etree import _Element as Element

from watcher.documents.links import Hyperlink
from watcher.documents.outline import Outline
from watcher.documents.text import normalise
from watcher.model.content import Block

_DEEPEST_PICTURE = 4  # levels below its card


class Anchor(NamedTuple):
    url: str  # canonical
    words: str
    element: Element


def anchored(page: Outline, links: Sequence[tuple[str, Hyperlink]]) -> list[tuple[Block, list[Anchor]]]:
    """The blocks with their links. A row of links becomes a block for each."""
    urls = {link.element: url for url, link in links}
    found: list[list[Anchor]] = [[] for _ in page.blocks]
    for index, block in enumerate(page.blocks):
        for element, _, words in block.anchors:
            wrapped = [(k, page.blocks[k].text) for k in page.span(element)]
            for k, text in wrapped or [(index, normalise(words))]:
                if text and element in urls:
                    found[k].append(Anchor(urls[element], text, element))
    return [piece for pair in zip(page.blocks, found, strict=True) for piece in _split(*pair)]


def picture_links(links: Iterable[tuple[str, Hyperlink]]) -> dict[Element, set[str]]:
    """Where pictures and empty links lead, by the boxes around them. Many cards have no other link."""
    boxes: defaultdict[Element, set[str]] = defaultdict(set)
    for url, link in links:
        if link.element.tag == "a" and not "".join(link.element.itertext()).strip():
            for box in islice(link.element.iterancestors(), _DEEPEST_PICTURE):
                boxes[box].add(url)
    return boxes


def _split(block: Block, anchors: list[Anchor]) -> Iterator[tuple[Block, list[Anchor]]]:
    if len(anchors) == 1 and not any(map(str.isalnum, block.text.replace(anchors[0].words, "", 1))):
        block = replace(block, text=anchors[0].words)  # as it will read once a second link joins it
    if len(anchors) < 2 or 2 * sum(len(anchor.words) for anchor in anchors) < len(block.text):
        yield block, anchors
        return
    rest = block.text
    for anchor in anchors:
        rest = rest.replace(anchor.words, " ", 1)
        own = tuple(each for each in block.anchors if each.element is anchor.element)
        link, size = block.link or anchor.url, len(anchor.words)
        yield (
            replace(block, text=anchor.words, link=link, element=anchor.element, anchors=own, linked=size),
            [anchor],
        )
    if words := " ".join(word for word in rest.split() if any(map(str.isalnum, word))):
        yield replace(block, text=words, anchors=(), linked=0), []
