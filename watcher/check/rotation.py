"""Places whose words differ at every request, such as a random quote. A figure never rotates."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace

from watcher.diff.reasons import Reason
from watcher.diff.words import mark
from watcher.model.events import Edit, Edits, counted

Glimpse = Mapping[str, set[str]]  # the texts that one reply brought to each place


def suspects(edits: Edits, last: Edits, last_result: str | None) -> Glimpse:
    """The places that may rotate: they lost the words that the last check brought, or rotate again."""
    brought = counted(last) if last_result == "changed" else [e for e in last if e.ignored == Reason.ROTATES]
    places, glimpse = _losing(counted(edits), {edit.after for edit in brought}), defaultdict(set)
    for edit in _in_words(edit for edit in counted(edits) if edit.selector in places):
        if edit.selector and edit.after:
            glimpse[edit.selector].add(edit.after)
    return glimpse


def without_rotation(edits: Edits, past: Sequence[Edit], glimpse: Glimpse, last_result: str | None) -> Edits:
    """Silence the places that have rotated before, and those that lost at once what `glimpse` saw there.

    A place is followed by its last words, since its selector may come to mean another.
    """
    shown = {edit.after for edit in edits}
    places = _losing(edits, {edit.after for edit in past if edit.ignored == Reason.ROTATES})
    if last_result == "unchanged":
        # It stood still, so only words that it has shown before are sure to rotate.
        known = {text for edit in past for text in (edit.before, edit.after)}
        places -= {edit.selector for edit in edits if edit.after and edit.after not in known}
    places |= {place for place, texts in glimpse.items() if 2 * len(texts - shown) > len(texts)}
    rotating = set(_in_words(edit for edit in counted(edits) if edit.selector in places))
    return tuple(replace(edit, ignored=Reason.ROTATES.value) if edit in rotating else edit for edit in edits)


def _losing(edits: Iterable[Edit], texts: Container[str | None]) -> set[str | None]:
    """The selectors of the edits that replace or remove one of these texts."""
    return {edit.selector for edit in edits if edit.before and edit.before in texts}


def _in_words(edits: Iterable[Edit]) -> list[Edit]:
    """The edits that may be rotation: they have a place, and differ in no figure."""
    return [edit for edit in edits if edit.selector and not edit.matters and not _has_figures(edit)]


def _has_figures(edit: Edit) -> bool:
    differing = (
        "" if edit.whole else "".join(t for kind, t in mark(edit.before, edit.after) if kind != "same")
    )
    return any(map(str.isdecimal, differing))
