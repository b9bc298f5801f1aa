"""The user's conditions for an alert: `only`, `trigger` and `min_change`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import regex

from watcher.diff.reasons import Reason
from watcher.diff.words import mark, words
from watcher.errors import PageError
from watcher.model.content import Version
from watcher.model.events import Edit
from watcher.model.watch import Limits, Watch


def hold_back(edits: Sequence[Edit], old: Version, watch: Watch, limits: Limits) -> tuple[Edit, ...]:
    """The same edits; if together they fall short of a condition, none of them counts any longer."""
    edits = [
        edit if edit.ignored or _is_asked(edit, watch) else replace(edit, ignored=Reason.NOT_ASKED.value)
        for edit in edits
    ]
    counted = [edit for edit in edits if not edit.ignored]
    if any(edit.matters for edit in counted):
        return tuple(edits)
    if counted and watch.trigger and not _triggered(counted, watch.trigger, limits):
        reason = Reason.NO_TRIGGER
    elif counted and watch.min_change and not _large_enough(counted, watch.min_change, old):
        reason = Reason.TOO_SMALL
    else:
        return tuple(edits)
    return tuple(edit if edit.ignored else replace(edit, ignored=reason.value) for edit in edits)


def _is_asked(edit: Edit, watch: Watch) -> bool:
    """Whether `only` allows an edit. An item that gains or loses a field counts as changed."""
    op = "changed" if edit.title and not edit.whole and edit.op != "moved" else edit.op
    return not watch.only or op in watch.only or edit.matters


def _triggered(edits: Sequence[Edit], patterns: Sequence[str], limits: Limits) -> bool:
    # One search over all edits, so that the time limit holds for the page.
    text = "\n".join(
        side for edit in edits for side in (edit.before, edit.after, edit.title, edit.row) if side
    )
    for pattern in patterns:
        try:
            if regex.search(pattern, text, regex.MULTILINE, timeout=limits.max_regex_seconds):
                return True
        except TimeoutError:
            raise PageError(
                f"the trigger {pattern!r} ran for over {limits.max_regex_seconds:g} s (max_regex_seconds)"
            ) from None
    return False


def _large_enough(edits: Sequence[Edit], min_change: str, old: Version) -> bool:
    least = float(min_change.removesuffix("%"))
    if min_change.endswith("%"):
        least = least * len(words(old.text)) / 100
    size = 0
    for edit in edits:
        size += _words_changed(edit)
        if size >= least:
            return True
    return False


def _words_changed(edit: Edit) -> int:
    """How many words an edit changes. A word that replaces another counts once."""
    if edit.op == "moved":
        return len(words(edit.after or ""))
    sizes = {"same": 0, "removed": 0, "added": 0}
    for kind, text in mark(edit.before, edit.after):
        sizes[kind] += len(words(text))
    return max(sizes["removed"], sizes["added"], 1)
