"""From a page's true text, title, author and date to a class for each of its blocks."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.fuzz import ratio

from watcher.documents.classifier.layout import Array
from watcher.documents.classifier.model import HEADLINE, INFO, IRRELEVANT, MAIN
from watcher.documents.classifier.wording import words_of
from watcher.documents.dates import find_date
from watcher.documents.text import normalise
from watcher.model.content import Block

UNKNOWN = -1
_SHINGLE = 4
_LONG = 8  # words; a shorter block can match the true text by chance


@dataclass(frozen=True, slots=True)
class Truth:
    url: str = ""
    type: str = "untyped"
    title: str | None = None
    author: str | None = None
    date: str | None = None
    text: str | None = None
    wanted: tuple[str, ...] = ()  # where the whole text is not given: strings in it, and strings outside it
    unwanted: tuple[str, ...] = ()


def label_blocks(blocks: Sequence[Block], truth: Truth) -> Array:
    """A class for each block, or UNKNOWN."""
    if truth.text is not None:
        labels = _align([words_of(block.text) for block in blocks], words_of(normalise(truth.text)))
    else:
        labels = _from_snippets(blocks, truth)
    main = np.flatnonzero(labels == MAIN)
    start = int(main[0]) if len(main) else 0
    if (headline := _headline(blocks, truth.title, start)) is not None:
        labels[headline], start = HEADLINE, headline
    author = normalise(truth.author or "").partition(";")[0].lower()
    for index in range(max(start - 5, 0), min(start + 15, len(blocks))):
        text = blocks[index].text
        names_author = len(author) > 2 and author in text.lower()
        if index != headline and len(text) < 120 and (names_author or find_date(text) == (truth.date or "")):
            labels[index] = INFO
    return labels


def _align(blocks: list[list[str]], truth: list[str]) -> Array:
    """Label the blocks that match the true text. The surest go first, and no stretch is matched twice."""
    places: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for size in range(1, _SHINGLE + 1):
        for place in range(len(truth) - size + 1):
            places[tuple(truth[place : place + size])].append(place)
    free = [True] * len(truth)
    labels = np.array([IRRELEVANT if words else UNKNOWN for words in blocks])
    copies = Counter(map(tuple, blocks))

    def claim(index: int) -> None:
        stretch = _free_stretch(blocks[index], places, free)
        if len(stretch) >= (0.5 if len(blocks[index]) >= _LONG else 0.75) * len(blocks[index]):
            labels[index] = MAIN
            for place in stretch:
                free[place] = False

    sure = [index for index, words in enumerate(blocks) if len(words) >= _LONG and copies[tuple(words)] == 1]
    for index in sorted(sure, key=lambda index: -len(blocks[index])):
        claim(index)
    anchors = np.flatnonzero(labels == MAIN)
    distance = [int(np.abs(anchors - index).min()) if len(anchors) else 0 for index in range(len(blocks))]
    rest = [index for index, words in enumerate(blocks) if words and labels[index] != MAIN]
    for index in sorted(rest, key=lambda index: (-min(len(blocks[index]), _SHINGLE), distance[index])):
        claim(index)
    # A word or two that matches far from all other content is chance.
    is_main = labels == MAIN
    for index in rest:
        if is_main[index] and len(blocks[index]) < 3 and is_main[max(index - 3, 0) : index + 4].sum() == 1:
            labels[index] = IRRELEVANT
    return labels


def _free_stretch(words: list[str], places: dict[tuple[str, ...], list[int]], free: list[bool]) -> set[int]:
    """The unclaimed places in the true text that these words cover."""
    size = min(len(words), _SHINGLE)
    covered: set[int] = set()
    last = -1
    for start in range(len(words) - size + 1):
        found = [at for at in places.get(tuple(words[start : start + size]), ()) if all(free[at : at + size])]
        if found:
            last = next((at for at in found if at > last), found[0])
            covered.update(range(last, last + size))
    return covered


def _from_snippets(blocks: Sequence[Block], truth: Truth) -> Array:
    """The blocks that hold a snippet, and the paragraphs that stand between wanted ones."""
    labels = np.full(len(blocks), UNKNOWN)
    for label, snippets in ((IRRELEVANT, truth.unwanted), (MAIN, truth.wanted)):
        for snippet in filter(None, map(normalise, snippets)):
            holders = [index for index, block in enumerate(blocks) if snippet in block.text]
            if len(holders) == 1 or label == IRRELEVANT:
                labels[holders] = label
    boxes = [None if block.element is None else block.element.getparent() for block in blocks]
    main = np.flatnonzero(labels == MAIN)
    main_boxes = {boxes[index] for index in main}
    other_boxes = {boxes[index] for index in np.flatnonzero(labels == IRRELEVANT)} - main_boxes
    for index in np.flatnonzero(labels == UNKNOWN):
        if boxes[index] in main_boxes and main[0] < index < main[-1]:
            labels[index] = MAIN
        elif boxes[index] in other_boxes and len(main) and not main[0] < index < main[-1]:
            labels[index] = IRRELEVANT
    return labels


def _headline(blocks: Sequence[Block], title: str | None, start: int) -> int | None:
    if not (title := normalise(title or "").lower()):
        return None
    matches = [
        index for index, block in enumerate(blocks) if ratio(block.text.lower(), title, score_cutoff=85)
    ]

    def rank(index: int) -> tuple[bool, bool, int]:
        element = blocks[index].element
        return element is None or element.tag != "h1", blocks[index].kind != "heading", abs(index - start)

    return min(matches, key=rank, default=None)
