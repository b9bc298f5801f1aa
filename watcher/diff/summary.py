"""One line that says what changed."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from watcher.diff.words import mark, words
from watcher.model.events import Edit, Edits
from watcher.words.senses import FIGURE, senses_of, tagged
from watcher.words.vocabulary import Sense

_UNIT = re.compile(
    r" ?[%€$£₺¥]| (?!(?:and|or|to|of|in|on|at|for|is|the|per|an?)\b)[^\W\d]{1,12}\b|[\u3040-\u9fff]{1,2}"
)
_LEADING_SIGN = re.compile(r"[$€£¥₺₹]{1,2} ?$|(?<![^ (])[−-]$")
_JOINED_BEFORE, _JOINED_AFTER = re.compile(r"(?:\d+[-/:T])+$"), re.compile(r"(?:[-/:]\d+)+")
_NUMBERED = re.compile(r"^\W?(?:\d+(?:\.\d+)*[.)]? (?=\D{12})|[A-Z](?:\.\d+)+\.? (?=\D{5}))")
_POSITION = re.compile(r"page \d+|no\. [\w.]+")
_LABEL = re.compile(r"(?<!\S)(?:[^\W\d]+:? ){1,3}$")


_NAMED = 3  # new items or rewritten sections
REWRITE = 12  # edits
_MOST_WEIGHED = 300
_WHEN = FIGURE | Sense.MONTH | Sense.WEEKDAY | Sense.UNIT


def _english(message: str, **values: str | int) -> str:
    return message.format(**{name: f"{v:,}" if isinstance(v, int) else v for name, v in values.items()})


def summarise(edits: Sequence[Edit]) -> str:
    """The most important thing, such as "Payment: 30 → 14 days" or "2 new: …", and how much else there is."""
    return summarise_ranked(by_weight([edit for edit in edits if not edit.ignored] or edits))


def summarise_ranked(ranked: Sequence[Edit], _: Callable[..., str] = _english) -> str:
    """For edits that are in the order of `by_weight` already, as an event's are. `_` translates a message."""
    if not ranked:
        return "No edits"
    come, gone = ([edit for edit in ranked if edit.whole and edit.op == op] for op in ("added", "removed"))
    sections = Counter(_heading(edit) for edit in ranked if edit.section and not edit.title)
    # A rewrite may well take a table's rows with it.
    if sections.total() >= max(REWRITE, len(ranked) / 2) and len(sections) >= _NAMED:
        named = ", ".join(f"“{name}”" for name, _count in sections.most_common(_NAMED))
        more = (" " + _("and {count} more", count=len(sections) - _NAMED)) * (len(sections) > _NAMED)
        return _("{count} edits in {sections}", count=len(ranked), sections=named + more)
    if come and (ranked[0].whole or ranked[0].title):
        line, covered = (
            _("{count} new: {titles}", count=len(come), titles=_titles(come)),
            len(come) + len(gone),
        )
        line += "; " + _("{count} gone", count=len(gone)) if gone else ""
    elif ranked[0].whole:
        line, covered = f"{_('{count} gone', count=len(gone))}: {_titles(gone)}", len(gone)
    else:
        line, covered = ": ".join(filter(None, (_place(ranked[0]), _what(ranked[0], _)))), 1
    line = f"{line} {_('(+{count} more)', count=len(ranked) - covered)}" if len(ranked) > covered else line
    return line.replace(" → ", " ← ") if _reads_leftward(line) else line


def by_weight(edits: Sequence[Edit]) -> Edits:
    """The weightiest first, and otherwise in page order."""
    return (*sorted(edits[:_MOST_WEIGHED], key=weight, reverse=True), *edits[_MOST_WEIGHED:])


def weight(edit: Edit) -> float:
    """How telling an edit is: new items most, then figures and clauses, and punctuation or a date least."""
    before, after = (edit.before or "")[:2000], (edit.after or "")[:2000]
    doubt = 1.5 * ((edit.noise or 0) > 0.05) + 2 * ((edit.noise or 0) > 0.25)
    if edit.whole:
        return (7 if edit.op == "added" else 5) - doubt
    if edit.op == "moved" or words(before.lower()) == words(after.lower()):
        return 0
    if _relinked(edit) is not None:
        return 2.5 - doubt
    differing = " ".join(text for kind, text in mark(before, after) if kind != "same")
    senses, size = senses_of(differing), len(differing.encode())
    if len(after or before) < 90 and senses_of(after or before) & Sense.DATED and senses & _WHEN:
        return 1
    is_fact = edit.op == "changed" and size < 60 and senses & (FIGURE | Sense.STATUS)
    is_renumbered = bool(_NUMBERED.match(after)) and _NUMBERED.sub("", before) == _NUMBERED.sub("", after)
    if is_fact and not is_renumbered:
        return (
            6
            if senses_of(after) & (Sense.MONEY | Sense.STATUS | Sense.UNIT | Sense.MEASURE | Sense.DEADLINE)
            else 4.5
        ) - doubt
    return _weight_of_size(edit, size) - doubt


def rough_weight(edit: Edit) -> float:
    """`weight` without looking up any word's sense, which is nearly all of its time."""
    if edit.whole or edit.op == "moved":
        return weight(edit)
    differing = " ".join({*(edit.before or "")[:2000].split()} ^ {*(edit.after or "")[:2000].split()})
    size = len(differing.encode())
    if edit.op == "changed" and size < 60 and re.search(r"\d", differing):
        return 4.5
    return _weight_of_size(edit, size)


def _weight_of_size(edit: Edit, size: int) -> int:
    """`size` is the bytes of the words that differ."""
    return 2 if size < 20 else 3 if size < 45 else 4 if edit.op == "removed" else 5


def _place(edit: Edit) -> str:
    """The last heading, with the page or the clause's number that follows it."""
    place = edit.section or ""
    if not (edit.title and place.startswith(edit.title)):
        *above, last = place.split(" › ")
        place = f"{above[-1]}, {last}" if above and _POSITION.fullmatch(last) else last
    return shortened(place.strip("¶#§🔗 "), 60)


def _heading(edit: Edit) -> str:
    heading, _, last = _place(edit).rpartition(", ")
    return heading if heading and _POSITION.fullmatch(last) else _place(edit)


def _titles(edits: Sequence[Edit]) -> str:
    return ", ".join(f"“{shortened(edit.title or '', 70)}”" for edit in edits[:_NAMED]) + ", …" * (
        len(edits) > _NAMED
    )


def _reads_leftward(text: str) -> bool:
    """Whether the first letter is of a right-to-left script. A screen does not mirror an arrow in it."""
    directions = (unicodedata.bidirectional(character) for character in text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def _relinked(edit: Edit) -> str | None:
    """The words of a link that leads to another file now."""
    (was, _, _), (now, link, _) = ((side or "").partition(" (http") for side in (edit.before, edit.after))
    return now if link and was == now else None


def _what(edit: Edit, _: Callable[..., str]) -> str:
    if words := _relinked(edit):
        name = unquote((edit.after or "").removesuffix(")").rpartition("/")[2])
        return _("“{words}” now leads to {file}", words=shortened(words, 60), file=shortened(name, 60))
    if edit.op == "changed" and edit.before and edit.after:
        if edit.before.lstrip() == edit.after.lstrip():  # a line of code
            was, now = (len(side) - len(side.lstrip()) for side in (edit.before, edit.after))
            return f"{shortened(edit.after.lstrip(), 60)} (⇥ {was} → {now})"
        return _replacement(edit.before, edit.after, labelled=not edit.section)
    text = shortened(edit.after or edit.before or "", 100)
    said = {
        "added": _("added “{text}”", text=text),
        "removed": _("removed “{text}”", text=text),
        "moved": _("moved “{text}”", text=text),
    }
    return said.get(edit.op) or _("changed “{text}”", text=text)


def _replacement(before: str, after: str, *, labelled: bool) -> str:
    """The text "old → new". With `labelled`, a figure gets the words before it as its label."""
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
        figures = _figures(head[-200:], shortened(old, 60), shortened(new, 60), tail)
        label = _LABEL.search(head) if labelled and figures[0].isdigit() else None
        return f"{label[0]}{figures}" if label else figures
    if not old.strip() or not new.strip():
        left, right = _last_word(head), _first_word(tail)
    else:  # whole words and file names, also where only a part of one differs
        left = "" if head.endswith(" ") else _last_word(head).rpartition("/")[2]
        right = "" if tail.startswith(" ") else _first_word(tail).rstrip(".,;:)。")
    return f"{shortened(left + old + right, 60)} → {shortened(left + new + right, 60)}"


def _figures(head: str, old: str, new: str, tail: str) -> str:
    """The text "old → new" for two figures, with the rest of their date, their currency or unit."""
    found = _JOINED_BEFORE.search(head) or _LEADING_SIGN.search(head)
    last = tagged(f"{head[-30:]}{new}")[-2:-1]
    left = (
        found[0]
        if found
        else head[head.rfind(last[0].text) :]
        if last and last[0].senses & Sense.MONTH
        else ""
    )
    right = found[0] if (found := _JOINED_AFTER.match(tail)) else ""
    unit = found[0] if (found := _UNIT.match(tail)) and not left.strip("−-") else ""
    if not (left or right or unit) and (found := _LABEL.search(head)):
        return f"{found[0]}{old} → {new}"
    # A short line is its figure's label.
    label = (
        head.removesuffix(left)
        if len(head) < 40 and len(tail) < 20 and head.rstrip().endswith((":", "："))
        else ""
    )
    return f"{label}{left}{old}{right} → {left}{new}{right}{unit}"


def _last_word(text: str) -> str:
    bare = text.rstrip()
    return bare.rpartition(" ")[2][-20 if bare[-20:].isascii() else -8 :] + text[len(bare) :]


def _first_word(text: str) -> str:
    bare = text.lstrip()
    return text[: len(text) - len(bare)] + bare.partition(" ")[0][: 20 if bare[:20].isascii() else 8]


def shortened(text: str, most: int) -> str:
    text = " ".join(text[: 2 * most].split())
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
