"""The differ of items: which came, which went, and which changed in which field."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from watcher.diff import sentences
from watcher.diff.align import differences
from watcher.diff.reasons import Reason
from watcher.diff.records import LONG
from watcher.documents.items import field_texts
from watcher.model.events import Edit, Edits
from watcher.model.items import Item, ItemChange


def diff_items(old: Iterable[Item], new: Iterable[Item]) -> list[ItemChange]:
    """The items that came, went or changed. They are matched by key, so their order is no change."""
    gone, changes = {item.key: item for item in old}, []
    for item in new:
        if (before := gone.pop(item.key, None)) is None:
            changes.append(ItemChange("added", item))
        elif edits := diff_fields(before, item):
            changes.append(ItemChange("changed", item, edits))
    return changes + [ItemChange("removed", item) for item in gone.values()]


def diff_fields(old: Item | None, new: Item | None) -> Edits:
    """The edits between two states of an item, under the newer one's ignored fields. Either may be None."""
    was = field_texts(replace(old, ignored=new.ignored) if new else old) if old else {}
    now = field_texts(new) if new else {}
    return tuple(
        edit for name in {**now, **was} for edit in _field_edits(name, was.get(name, []), now.get(name, []))
    )


def as_edits(changes: Iterable[ItemChange]) -> Iterator[Edit]:
    """For a list as a whole: an item that came or went is one edit, and a field's edit names its item."""
    for change in changes:
        item = change.item
        if change.op != "changed":
            before, after = (None, item.title) if change.op == "added" else (item.title, None)
            yield Edit(change.op, None, before, after, item.link)
        for edit in change.edits:
            yield replace(edit, section=f"{item.title} › {edit.section}", link=item.link)


def _field_edits(name: str, was: Sequence[str], now: Sequence[str]) -> Iterator[Edit]:
    gone, come = (list((Counter(a) - Counter(b)).elements()) for a, b in ((was, now), (now, was)))
    if len(gone) == len(come) == 1:
        yield from _text_edits(name, gone[0], come[0])
    elif gone or come:
        yield from (Edit("removed", name, before=text) for text in gone)
        yield from (Edit("added", name, after=text) for text in come)
    elif was != now:
        # Tags come in any order, but figures such as a score or coordinates do not.
        has_figures = any(text.lstrip("-")[:1].isdigit() for text in now)
        yield Edit(
            "moved", name, ", ".join(was), ", ".join(now), ignored=None if has_figures else Reason.ORDER
        )


def _text_edits(name: str, before: str, after: str) -> Iterator[Edit]:
    """Of a long text, only the sentences that differ."""
    if max(len(before), len(after)) <= LONG:
        yield Edit("changed", name, before, after)
        return
    old, new = sentences.split(before), sentences.split(after)
    for gone, come in differences(old, new):
        was, now = " ".join(old[gone.start : gone.stop]), " ".join(new[come.start : come.stop])
        yield Edit(
            "changed" if was and now else "removed" if was else "added", name, was or None, now or None
        )
