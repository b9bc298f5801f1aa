"""Furniture with no box of its own: a marked phrase, a labelled link, or links under a telling heading."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from lxml.etree import _Element as Element

from watcher.diff.align import differing_middle
from watcher.diff.change import Change
from watcher.diff.reasons import Reason
from watcher.documents.text import normalise
from watcher.model.content import Block
from watcher.noise import guards, wording
from watcher.noise.names import named
from watcher.noise.outline import Outline

_LONGEST = 200  # characters of such a line
_MOST_TEASERS = 12
_LABEL = re.compile(r"([^:：]{1,30}?) ?[:：] ?")
_INLINE = ("span", "a", "ins", "i", "b", "strong", "small", "time")
_EYE = re.compile(r"(?:icon|fa|bi)-eye(?![\w-])")


def unboxed(page: Outline, index: int, text: str, change: Change) -> Reason | None:
    """`text` is this version's side of the change."""
    block = page.blocks[index]
    if block.element is None or block.documents or len(block.text) > _LONGEST or block.kind == "cell":
        return None
    if (block.linked or block.element.tag == "button") and wording.SHARE_BUTTONS.fullmatch(block.text):
        return Reason.SHARING
    if _follows_teaser_heading(page, index):
        return Reason.TEASER
    return _by_label(block) or _by_marked_phrase(block.element, text, change)


def _is_link(block: Block) -> bool:
    return 2 * block.linked > len(block.text)


def _follows_teaser_heading(page: Outline, index: int) -> bool:
    """The heading, and the unbroken run of links below it."""
    for at in range(index, max(index - _MOST_TEASERS - 1, 0), -1):
        block = page.blocks[at]
        if not _is_link(block):
            has_links = at + 1 < len(page.blocks) and _is_link(page.blocks[at + 1])
            is_heading = block.kind == "heading" and at not in page.titles[:3]
            stands_after_text = page.unlinked(range(at)) > 80
            return is_heading and has_links and stands_after_text and wording.is_teaser_heading(block.text)
    return False


def _by_label(block: Block) -> Reason | None:
    """Such as "Sponsored: …" and "Read also: …", where all the rest is a link."""
    label = _LABEL.match(block.text)
    if not label or block.linked < len(block.text) - label.end() - 1 or not block.linked:
        return None
    if wording.ADVERT_LABEL.fullmatch(label[1]):
        return Reason.ADVERT
    return Reason.TEASER if wording.is_teaser_heading(label[1]) else None


def _by_marked_phrase(element: Element, text: str, change: Change) -> Reason | None:
    """Whether all that differs stands in an inline element that is named as noise."""
    other = (change.before if text == change.after else change.after) or ""
    differing, _ = differing_middle(text, other)
    for reason, phrase in _marked_phrases(element):
        start = text.rfind(phrase, 0, differing.start + len(phrase)) if phrase else -1
        if start < 0 or start + len(phrase) < differing.stop:
            continue
        if (
            reason is Reason.ADVERT
            or (reason is Reason.COUNTER and len(phrase) < 60 and guards.may_be_counter(change))
            or (reason is Reason.CLOCK and len(phrase) < 60 and guards.may_be_clock(change))
        ):
            return reason
    return None


def _marked_phrases(element: Element) -> Iterator[tuple[Reason, str]]:
    for each in islice(element.iterdescendants(*_INLINE), 12):
        if _EYE.search(each.get("class", "")):
            yield Reason.COUNTER, normalise(each.tail or "")
        for reason in named(each):
            yield reason, normalise("".join(map(str, each.itertext())))
