"""The rule that would silence an edit, or make its like count."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from watcher.diff.words import mark
from watcher.model.events import Edit

_ANY_FIGURES = r"-?\d+(?:[.,:]\d+)*"
_FIGURES = re.compile(_ANY_FIGURES)
_LETTERS = re.compile(r"[^\W\d]")
_LEAD, _TRAIL = re.compile(r"(?:\S{1,16} ?){1,3}$"), re.compile(r"(?: ?\S{1,16}){1,3}")
_FILE_LINK = re.compile(r"\(https?://\S+\)$")
_NAMED_PLACE = re.compile(r"\w*[#.][\w-]+(?: > \w+)?")
_WHOLE_PAGE = ("html", "body", "main")
_LONGEST = 80  # characters of text that an expression spells out


@dataclass(frozen=True, slots=True)
class Rule:
    key: Literal["ignore", "exclude", "matters"]
    value: str


def silencing_rule(edit: Edit) -> Rule | None:
    """The narrowest rule that hides this edit and the next of its kind; None if any would hide too much."""
    before, after = edit.before or "", edit.after or ""
    in_place = edit.op == "changed" and not _FILE_LINK.search(before) and not _FILE_LINK.search(after)
    # A place with a name of its own outlasts its words.
    is_named = bool(edit.selector and _NAMED_PLACE.fullmatch(edit.selector))
    if in_place and (pattern := _expression(before, after, any_word=not is_named)):
        return Rule("ignore", pattern)
    if edit.selector and edit.selector not in _WHOLE_PAGE:
        return Rule("exclude", edit.selector)
    text = after or before
    if edit.op in ("added", "removed") and len(text) <= 3 * _LONGEST and len(_LETTERS.findall(text)) >= 8:
        return Rule("ignore", _with_any_figures(text))
    return None


def insisting_rule(edit: Edit) -> Rule | None:
    """The rule that makes every edit in this place count."""
    return Rule("matters", edit.selector) if edit.selector else None


def _expression(before: str, after: str, *, any_word: bool) -> str | None:
    """The part that varies, held in place by the words around it."""
    marks = mark(before, after)
    head = marks[0][1] if marks[0][0] == "same" else ""
    tail = marks[-1][1] if marks[-1][0] == "same" and len(marks) > 1 else ""
    old, new = before[len(head) : len(before) - len(tail)], after[len(head) : len(after) - len(tail)]
    lead = found[0] if (found := _LEAD.search(head[-60:])) else ""
    trail = found[0] if (found := _TRAIL.match(tail)) else ""
    if max(len(old), len(new)) > _LONGEST:
        return None
    if _FIGURES.sub("0", old) == _FIGURES.sub("0", new):
        anchors, pattern = lead + new + trail, _with_any_figures(lead + new + trail)
    elif head.endswith((": ", "：")) and len(tail) < 2:  # a label, and the rest of its sentence
        anchors, pattern = lead, _with_any_figures(lead) + "[^.!?。]+"
    elif any_word and old and new and " " not in old + new:
        anchors, pattern = lead + trail, _with_any_figures(lead) + r"\S+" + _with_any_figures(trail)
    else:
        return None
    # Without words of its own, it would also erase figures elsewhere on the page.
    if len("".join(_LETTERS.findall(anchors)).encode()) < 5:
        return None
    return pattern if re.sub(pattern, "", before) == re.sub(pattern, "", after) else None


def _with_any_figures(text: str) -> str:
    return _ANY_FIGURES.join(
        re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", part) for part in _FIGURES.split(text)
    )
