"""The pieces of a version that are searched, and the excerpts that a search shows of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from watcher.documents.folding import places
from watcher.documents.text import normalise
from watcher.model.content import Block, Version

Excerpt = tuple[tuple[str, bool], ...]  # runs of text, each with whether it is a match

_CONTEXT = 100
_SHORTEST_WRAPPED_LINE = 40
_LONGEST_JOINED = 4000


def passages_of(version: Version) -> list[str]:
    """Each distinct paragraph, item, cell and field, and the title."""
    texts: Iterable[str] = map(_labelled, version.blocks)
    if version.format == "text":
        texts = _unwrapped(texts)
    return list(dict.fromkeys(filter(None, map(normalise, [version.title or "", *texts]))))


def excerpt(text: str, needles: Sequence[str]) -> Excerpt:
    """The text around the first place where one of these folded needles stands."""
    found = sorted(place for needle in needles for place in places(text, needle)) or [(0, 0)]
    start, end = max(0, found[0][0] - _CONTEXT), min(len(text), found[0][1] + _CONTEXT)
    runs, position = [("…" if start else "", False)], start
    for first, last in found:
        if position < last <= end:
            first = max(first, position)
            runs += [(text[position:first], False), (text[first:last], True)]
            position = last
    runs.append((text[position:end] + ("…" if end < len(text) else ""), False))
    return tuple(run for run in runs if run[0])


def _labelled(block: Block) -> str:
    place = ", ".join(label for label in (block.row, block.column) if label and label != block.text)
    return f"{place}: {block.text}" if place else block.text


def _unwrapped(lines: Iterable[str]) -> list[str]:
    """A phrase must be found where a plain text breaks its line within it."""
    joined: list[str] = []
    for line in lines:
        last = joined[-1] if joined else ""
        if _SHORTEST_WRAPPED_LINE <= len(last) < _LONGEST_JOINED and line[:1].islower():
            joined[-1] = f"{last} {line}"
        else:
            joined.append(line)
    return joined
