"""Which of a page's links stand in which of its blocks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from lxml.etree import _Element as Element

from watcher.documents.links import Hyperlink
from watcher.documents.text import normalise
from watcher.model.content import Block

_DEEPEST_PICTURE = 4  # levels below its card


class Anchor(NamedTuple):
    url: str  # canonical
    words: str
    element: Element


def anchored(
    blocks: Sequence[Block], links: Sequence[tuple[str, Hyperlink]]
) -> list[tuple[Block, list[Anchor]]]:
    """The blocks with their links. A row of links becomes a block for each."""
    return [piece for pair in zip(blocks, _of_blocks(blocks, links), strict=True) for piece in _split(*pair)]


def wordless(links: Iterable[tuple[str, Hyperlink]]) -> dict[Element, set[str]]:
    """Where pictures and empty links lead, by the boxes around them. Many cards have no other link."""
    boxes: defaultdict[Element, set[str]] = defaultdict(set)
    for url, link in links:
        if link.element.tag == "a" and not "".join(link.element.itertext()).strip():
            for box in islice(link.element.iterancestors(), _DEEPEST_PICTURE):
                boxes[box].add(url)
    return boxes


def _of_blocks(blocks: Sequence[Block], links: Sequence[tuple[str, Hyperlink]]) -> list[list[Anchor]]:
    """Each block's links."""
    of_element: defaultdict[Element | None, list[int]] = defaultdict(list)
    for index, block in enumerate(blocks):
        of_element[block.element].append(index)
    anchors: list[list[Anchor]] = [[] for _ in blocks]
    reached: dict[Element, int] = {}  # links come in page order, so no search starts from the top again
    for url, link in links:
        element, words = link.element, normalise(link.words)
        if element.tag != "a":
            continue
        if inside := [index for inner in element.iter() for index in of_element.get(inner, ())]:
            for index in inside:
                anchors[index].append(Anchor(url, blocks[index].text, element))
        elif (
            words and (box := next((e for e in element.iterancestors() if e in of_element), None)) is not None
        ):
            lines, start = of_element[box], reached.get(box, 0)
            for place in range(start, min(len(lines), start + 50)):
                text, before = blocks[lines[place]].text, anchors[lines[place]]
                if text.count(words) > sum(anchor.words.count(words) for anchor in before):
                    before.append(Anchor(url, words, element))
                    reached[box] = place
                    break
    return anchors


def _split(block: Block, anchors: list[Anchor]) -> Iterator[tuple[Block, list[Anchor]]]:
    if len(anchors) == 1 and not any(map(str.isalnum, block.text.replace(anchors[0].words, "", 1))):
        block = replace(block, text=anchors[0].words)  # as it will read once a second link joins it
    if len(anchors) < 2 or 2 * sum(len(anchor.words) for anchor in anchors) < len(block.text):
        yield block, anchors
        return
    rest = block.text
    for anchor in anchors:
        rest = rest.replace(anchor.words, " ", 1)
        yield (
            replace(block, text=anchor.words, link=block.link or anchor.url, element=anchor.element),
            [anchor],
        )
    if words := " ".join(word for word in rest.split() if any(map(str.isalnum, word))):
        yield replace(block, text=words), []
