"""One line that says what changed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from watcher.diff.phrases.times import MONTH
from watcher.diff.words import mark, words
from watcher.model.events import Edit

_UNIT = re.compile(
    r" ?[%€$£₺¥]| (?!(?:and|or|to|of|in|on|at|for|is|the|per|an?)\b)[^\W\d]{1,12}\b|[\u3040-\u9fff]{1,2}"
)
_LEADING_SIGN = re.compile(r"[$€£¥₺₹]{1,2} ?$|(?<![^ (])[−-]$")
_JOINED_BEFORE, _JOINED_AFTER = re.compile(r"(?:\d+[-/:T])+$"), re.compile(r"(?:[-/:]\d+)+")
_MONTH_BEFORE = re.compile(rf"\b{MONTH}\.? $", re.IGNORECASE)
_LABEL = re.compile(r"(?<!\S)(?:[^\W\d]+:? ){1,3}$")
_DATELINE = re.compile(
    r"\W*(?:last (?:updated|modified|revised)|updated|effective|stand\b|zuletzt|laatst|dernière mise"
    r"|última actualización|son güncelleme|(?:最后)?更新(?:日期|时间)|آخرین)",
    re.IGNORECASE,
)


def summarise(edits: Sequence[Edit]) -> str:
    """The first edit that says something, such as "Payment: 30 → 14 days", and how many follow."""
    alerted = [edit for edit in edits if not edit.ignored] or edits
    if not alerted:
        return "No edits"
    first = min(alerted[:20], key=_dullness)
    place = shortened(first.section.rpartition(" › ")[2], 60) if first.section else None
    line = f"{place}: {_what(first)}" if place else _what(first)
    return f"{line} (+{len(alerted) - 1:,} more)" if len(alerted) > 1 else line


def _dullness(edit: Edit) -> int:
    """A new comma or a new "Last updated" says less than what came with it."""
    before, after = edit.before or "", edit.after or ""
    if words(before[:2000].lower()) == words(after[:2000].lower()) and len(after) <= 2000:
        return 2
    return len(after or before) < 80 and bool(_DATELINE.match(after or before))


def _what(edit: Edit) -> str:
    if edit.op == "changed" and edit.before and edit.after:
        return _replacement(edit.before, edit.after)
    return f"{edit.op} “{shortened(edit.after or edit.before or '', 100)}”"


def _replacement(before: str, after: str) -> str:
    marks = mark(before, after)
    if len(marks) < 2:
        return shortened(after, 100)
    head = marks[0][1] if marks[0][0] == "same" else ""
    tail = marks[-1][1] if marks[-1][0] == "same" else ""
    old, new = before[len(head) : len(before) - len(tail)], after[len(head) : len(after) - len(tail)]
    if max(len(old), len(new)) > 60 and sum(kind == "same" for kind, _ in marks[1:-1]):
        # Changes far apart: the first stands for them all.
        gap = next(n for n, (kind, _) in enumerate(marks) if n and kind == "same")
        old = "".join(text for kind, text in marks[:gap] if kind == "removed")
        new = "".join(text for kind, text in marks[:gap] if kind == "added")
        tail = marks[gap][1]
    if old[-1:].isdigit() and new[-1:].isdigit():
        return _figures(head[-200:], shortened(old, 60), shortened(new, 60), tail)
    if not old.strip() or not new.strip():
        left, right = _last_word(head), _first_word(tail)
    else:  # whole words and file names, also where only a part of one differs
        left = "" if head.endswith(" ") else _last_word(head).rpartition("/")[2]
        right = "" if tail.startswith(" ") else _first_word(tail).rstrip(".,;:)。")
    return f"{shortened(left + old + right, 60)} → {shortened(left + new + right, 60)}"


def _figures(head: str, old: str, new: str, tail: str) -> str:
    """With what makes sense of them: the rest of a date, a currency sign, a unit."""
    found = _JOINED_BEFORE.search(head) or _LEADING_SIGN.search(head) or _MONTH_BEFORE.search(head)
    left = found[0] if found else ""
    right = found[0] if (found := _JOINED_AFTER.match(tail)) else ""
    unit = found[0] if (found := _UNIT.match(tail)) and not left.strip("−-") else ""
    if not (left or right or unit) and (found := _LABEL.search(head)):
        return f"{found[0]}{old} → {new}"
    return f"{left}{old}{right} → {left}{new}{right}{unit}"


def _last_word(text: str) -> str:
    bare = text.rstrip()
    return bare.rpartition(" ")[2][-20 if bare[-20:].isascii() else -8 :] + text[len(bare) :]


def _first_word(text: str) -> str:
    bare = text.lstrip()
    return text[: len(text) - len(bare)] + bare.partition(" ")[0][: 20 if bare[:20].isascii() else 8]


def shortened(text: str, most: int) -> str:
    text = " ".join(text[: 2 * most].split())
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
