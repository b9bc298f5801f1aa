"""The pieces of a version that are searched, and the excerpts that a search shows of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from watcher.documents.folding import places
from watcher.documents.text import normalise
from watcher.model.content import Version

Excerpt = tuple[tuple[str, bool], ...]  # runs of text, each with whether it is a match

_CONTEXT = 100
_LONGEST_WORD = 25
_SHORTEST_WRAPPED_LINE = 40
_LONGEST_JOINED = 4000


def passages_of(version: Version) -> list[str]:
    """Each distinct paragraph, item, cell and field, and the title."""
    texts: Iterable[str] = (block.labelled for block in version.blocks)
    if version.format == "text":
        texts = _unwrapped(texts)
    return list(dict.fromkeys(filter(None, map(normalise, [version.title or "", *texts]))))


def excerpt(text: str, needles: Sequence[str]) -> Excerpt:
    """The text around the first place where one of these folded needles stands, cut between words."""
    first, last = min((place for needle in needles for place in places(text, needle)), default=(0, 0))
    start, end = max(0, first - _CONTEXT), min(len(text), last + _CONTEXT)
    if start and (space := text.find(" ", start - 1, start + _LONGEST_WORD)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD, end + 1)) >= 0:
        end = space
    return marked("…" * (start > 0) + text[start:end] + "…" * (end < len(text)), needles)


def marked(text: str, needles: Sequence[str]) -> Excerpt:
    """The whole text, with each place where one of these folded needles stands."""
    runs, position = [], 0
    for first, last in sorted(place for needle in needles for place in places(text, needle)):
        if position < last:
            first = max(first, position)
            runs += [(text[position:first], False), (text[first:last], True)]
            position = last
    return tuple(run for run in (*runs, (text[position:], False)) if run[0])


def _unwrapped(lines: Iterable[str]) -> list[str]:
    """The lines, joined where a plain text has wrapped them, so that a phrase is found across a break."""
    joined: list[str] = []
    for line in lines:
        last = joined[-1] if joined else ""
        if _SHORTEST_WRAPPED_LINE <= len(last) < _LONGEST_JOINED and line[:1].islower():
            joined[-1] = f"{last} {line}"
        else:
            joined.append(line)
    return joined
