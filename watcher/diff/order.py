"""Whether it means anything that a text stands in another place."""

from __future__ import annotations

import re
from itertools import islice

from watcher.documents.outline import Outline
from watcher.model.content import Block
from watcher.words.senses import steady

_ORDERED = re.compile(
    r"\btop[ -]?(?:\d|ten\b|five\b)|\brank(?:ings?|ed)\b|leaderboard|standings|\bsteps\b|step.by.step"
    r"|in (?:this|the following) order|order of (?:pr|merit)|best.?sell|waiting list|rangliste|bestenliste"
    r"|reihenfolge"
    r"|schritte|classement|palmarès|étapes|clasificación|\bpasos\b|ranglijst|klassement|stappen|volgorde"
    r"|sıralama|adımlar|puan durumu|排名|排行|步骤|顺序|رتبه|مراحل|رده.?بندی",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_LETTERS = re.compile(r"[^\W\d]+")


def is_ordered(page: Outline, index: int) -> bool:
    """Whether order matters where a block stands: in numbered steps, a ranking, or code."""
    block = page.blocks[index]
    if block.kind == "code" or (block.section and _ORDERED.search(block.section[-1])):
        return True
    for element in islice(page.ancestry(index), 8):
        if element.tag in ("ol", "ul"):
            return element.tag == "ol"
    return block.element is None and block.kind == "item" and not _LETTERS.search(block.text)


def changed_context(old: Outline, i: int, new: Outline, j: int) -> bool:
    """Whether a text that moved now stands under another heading or beside another label or value."""
    if not _differs(old, i, new, j):
        return False
    # Of a text that each row repeats, the diff may have taken one row's for another's.
    return all(_differs(old, k, new, j) for k in old.lookalikes(new, j)) or all(
        _differs(old, i, new, k) for k in new.lookalikes(old, i)
    )


def _differs(old: Outline, i: int, new: Outline, j: int) -> bool:
    """Whether two blocks have other companions, headings or labels."""
    was, now = old.group(i), new.group(j)
    places = old.blocks[i], new.blocks[j]
    if was and now:
        # Only what both versions show can have been traded.
        before = {steady(old.blocks[k].text) for k in was if old.blocks[k].text in new.texts}
        after = {steady(new.blocks[k].text) for k in now if new.blocks[k].text in old.texts}
        if before != after:
            return True
        headings = [k for k in was if old.blocks[k].kind == "heading"]
        if len(headings) == 1 and headings[0] in was[:3]:
            places = _title(old, was), _title(new, now)
        elif len(was) <= 3 and not headings:
            return _heading_differs(*places, new)
    return _heading_differs(*places, new) or _is_paired_anew(
        old, i, new, j, was or range(len(old.blocks)), now or range(len(new.blocks))
    )


def _title(page: Outline, group: range) -> Block:
    blocks = page.blocks[group.start : group.stop]
    return next((block for block in blocks if block.kind == "heading"), blocks[0])


def _heading_differs(old: Block, new: Block, page: Outline) -> bool:
    """Whether two blocks stand under different headings. One that was only renamed is the same."""
    return old.section[-1:] != new.section[-1:] and (not old.section or old.section[-1] in page.texts)


def _is_paired_anew(old: Outline, i: int, new: Outline, j: int, was: range, now: range) -> bool:
    """Whether, in a flat run of labels and values, a value has another label or a label another value."""
    if _is_value(old.blocks[i]):
        return _label(old, i, was) != _label(new, j, now)
    if _left_both_neighbours(old, i, new, j):
        return True
    before = old.blocks[i + 1] if i + 1 in was else None
    after = new.blocks[j + 1] if j + 1 in now else None
    if before is None or after is None or before.text == after.text:
        return False
    labels = old.blocks[i].kind == "heading" or (_is_value(before) and _is_value(after))
    return labels and before.text in new.texts and after.text in old.texts and _leads(old, i, was)


def _leads(page: Outline, index: int, group: range) -> bool:
    """Whether a block labels just the next one. A card's only heading labels all of the card."""
    if page.blocks[index].kind != "heading" or len(group) == len(page.blocks):
        return True
    return sum(page.blocks[k].kind == "heading" for k in group) > 1


def _is_value(block: Block) -> bool:
    if block.element is not None and block.element.tag == "dd":
        return True
    text = block.text
    return (
        len(text) <= 30 and bool(_DIGIT.search(text)) and len(_LETTERS.findall(text)) <= 2 and not block.link
    )


def _label(page: Outline, index: int, group: range) -> str | None:
    for k in range(index - 1, max(group.start, index - 6) - 1, -1):
        if not _is_value(page.blocks[k]):
            return page.blocks[k].text
    return None


def _left_both_neighbours(old: Outline, i: int, new: Outline, j: int) -> bool:
    """Whether a terse line has other lines above and below it. A row would have moved whole."""
    if not (i and j and all(map(_is_terse, (old.blocks[i - 1], old.blocks[i], new.blocks[j - 1])))):
        return False
    after = [block.text for block in (*old.blocks[i + 1 : i + 2], *new.blocks[j + 1 : j + 2])]
    return old.blocks[i - 1].text != new.blocks[j - 1].text and len(set(after)) == len(after)


def _is_terse(block: Block) -> bool:
    is_line = block.kind == "text" and block.element is not None and not block.link
    return is_line and len(block.text) <= 30 and block.text[-1] not in ".!?。"
