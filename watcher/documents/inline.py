"""Where the links, code and emphasis of a page's markup stand in the text of its blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lxml.etree import _Element as Element
from rapidfuzz.distance import Indel

from watcher.documents.html.addresses import base_of
from watcher.documents.html.hidden import hides
from watcher.documents.html.parts import BOX, INLINE, PART_OF_TAG, UNSEEN
from watcher.documents.html.reveal import STRUCK
from watcher.documents.text import normalise
from watcher.model.content import Block, Version
from watcher.urls import resolve, with_query_in

_STYLES = {
    **dict.fromkeys(("code", "kbd", "samp", "tt", "pre"), "code"),
    "strong": "strong",
    "b": "strong",
    "em": "em",
    "i": "em",
    "sup": "sup",
    "sub": "sub",
}
_CONTACTS = ("mailto:", "tel:")
_STRUCK = re.compile(rf"{STRUCK}(?=\S)(.+?)(?<=\S){STRUCK}")
_MOST_LEFT_OUT = 2000  # characters of a block that a rule may have taken out


class Mark(NamedTuple):
    link: str | None = None
    style: str | None = None
    is_struck: bool = False


Span = tuple[str, Mark]
_PLAIN = Mark()


class Spans:
    """Finds the markup of each block's text. The text leads, since the watch's rules may have cut it."""

    def __init__(self, version: Version) -> None:
        self._base = version.url if version.tree is None else base_of(version.tree, version.url)
        self._encoding = version.encoding
        self._siblings: dict[Element | None, list[Block]] = {}
        for block in version.blocks:
            self._siblings.setdefault(block.element, []).append(block)
        self._found: dict[int, list[Span]] = {}

    def of(self, block: Block) -> list[Span]:
        if block.element is None:
            return unmarked(block.text)
        if id(block) not in self._found:
            self._read(block.element)
        return self._found[id(block)]

    def _read(self, owner: Element) -> None:
        mark = _PLAIN
        for element in reversed([owner, *owner.iterancestors("a", "code", "pre")]):
            mark = self._mark(element, mark)
        pieces = [_letters(text, mark) for text, mark in self._texts(owner, mark) if text]
        letters = "".join(text for text, _ in pieces)
        marks = [mark for text, mark in pieces for _ in text]
        start = 0
        for block in self._siblings[owner]:
            # The marks of struck-out text go, and tildes that the page itself wrote stay.
            text = _STRUCK.sub(lambda pair: pair[0 if pair[0].replace(" ", "") in letters else 1], block.text)
            own = text.replace(" ", "")
            found = [_PLAIN] * len(own)
            if (at := letters.find(own, start)) >= 0:
                start = at + len(own)
                found = marks[at:start]
            else:
                near = letters[start : start + len(own) + _MOST_LEFT_OUT]
                for same in Indel.opcodes(own, near).as_matching_blocks():
                    found[same.a : same.a + same.size] = marks[start + same.b : start + same.b + same.size]
            self._found[id(block)] = _spans(text, found)

    def _texts(self, element: Element, mark: Mark) -> Iterator[tuple[str | None, Mark]]:
        yield element.text, mark
        for child in element:
            part = PART_OF_TAG.get(child.tag, INLINE)
            is_hidden = child.get("hidden") is not None or hides(child.get("style", ""))
            if part < BOX and part != UNSEEN and not is_hidden:
                yield from self._texts(child, self._mark(child, mark))
            yield child.tail, mark

    def _mark(self, element: Element, outer: Mark) -> Mark:
        if element.tag == "a" and (href := element.get("href", "").strip()):
            if href.lower().startswith(_CONTACTS):
                return Mark(href, outer.style)
            return Mark(resolve(self._base, with_query_in(self._encoding, href)), outer.style)
        style = _STYLES.get(str(element.tag))
        return Mark(outer.link, style) if style and outer.style != "code" else outer


def unmarked(text: str) -> list[Span]:
    """Text that has no markup left but the marks around what was struck out."""
    return [(part, Mark(is_struck=at % 2 == 1)) for at, part in enumerate(_STRUCK.split(text)) if part]


def _letters(text: str, mark: Mark) -> Span:
    """A text of the tree, without spaces. Where it was struck out, reading has put marks around all of it."""
    letters = normalise(text).replace(" ", "")
    struck = _STRUCK.fullmatch(letters)
    return (struck[1], mark._replace(is_struck=True)) if struck else (letters, mark)


def _spans(text: str, marks: list[Mark]) -> list[Span]:
    """`marks` has one for each character but the spaces, which take what their neighbours share."""
    spread, at = [], 0
    for character in text:
        if character != " ":
            spread.append(marks[at])
            at += 1
        elif 0 < at < len(marks):
            (link, _, is_struck), after = marks[at - 1], marks[at]
            link = link if link == after.link else None
            is_same = marks[at - 1] == after
            spread.append(after if is_same else Mark(link, None, is_struck and after.is_struck))
        else:
            spread.append(_PLAIN)
    spans, at = [], 0
    for mark, run in groupby(spread):
        spans.append((text[at : (at := at + len(list(run)))], mark))
    return spans
