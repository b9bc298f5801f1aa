"""Which changes count. Every one does, unless there is evidence that it is noise."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from watcher.diff.change import Change
from watcher.diff.layout import Layout
from watcher.diff.reasons import Reason
from watcher.diff.rolling import mark_rolled_off
from watcher.diff.volatile import LONGEST
from watcher.documents.html.selectors import find_elements
from watcher.documents.text import normalise
from watcher.model.watch import Watch
from watcher.noise.boilerplate import Regions
from watcher.noise.places import Side, judge_places
from watcher.noise.stamps import by_words, is_bare_selection

# A page with more changes than this was rewritten, and the rest simply count.
MOST_JUDGED = 10_000
_MOST_PLACED = 5000
_MOST_READ = 500_000  # characters that are searched for clocks and counters


def judge(
    changes: Sequence[Change],
    old: Regions,
    new: Regions,
    watch: Watch,
    model_path: Path | None,
    repeated: Callable[[str], bool] | None,
) -> None:
    """Set the `reason` of the changes that do not count."""
    if watch.noise == "off":
        for change in changes:
            change.reason = None
        if new.version.format == "feed":  # that old entries leave is how a feed works
            mark_rolled_off(changes, old, new)
        return
    selected = _matched(new, watch.select)
    judged = [change for change in changes if change.reason is None][:MOST_JUDGED]
    unread = _MOST_READ
    for change in judged:
        unread -= min(LONGEST, len(change.before or "")) + min(LONGEST, len(change.after or ""))
        if unread < 0:
            break
        change.reason = by_words(change, old, new)
        is_stamp = change.reason not in (None, Reason.SPACING)
        if watch.select and is_stamp and is_bare_selection(change, new, selected):
            change.reason = None
    if not watch.select and old.version.format == new.version.format == "html":
        sides = Side(old, watch, repeated), Side(new, watch, repeated)
        unexplained = [change for change in judged if change.reason is None]
        judge_places(unexplained[:_MOST_PLACED], *sides, model_path)
    mark_rolled_off([change for change in changes if change.reason is None], old, new)
    if watch.matters:
        _insist(changes, old, new, watch)


def _matched(layout: Layout, selectors: Sequence[str]) -> set[object]:
    tree = layout.version.tree
    if tree is None or layout.version.format != "html":
        return set()
    return {each for selector in selectors if selector[0] != "$" for each in find_elements(tree, selector)}


def _insist(changes: Sequence[Change], old: Layout, new: Layout, watch: Watch) -> None:
    was, now = _Marked(old, watch.matters), _Marked(new, watch.matters)
    for change in changes:
        if any(was.holds(i, change.after) for i in change.old) or any(
            now.holds(j, change.before) for j in change.new
        ):
            change.reason, change.matters = None, True


class _Marked:
    """The places that `matters` names in one version."""

    def __init__(self, layout: Layout, selectors: Sequence[str]) -> None:
        self._layout = layout
        self._elements = _matched(layout, selectors)
        self._phrases: defaultdict[object, list[str]] = defaultdict(list)
        if layout.version.tree is not None:
            for element in layout.version.tree.iter("*"):
                if element in self._elements and len(element) < 10:
                    text = normalise("".join(map(str, element.itertext())))
                    for holder in islice(element.iterancestors(), 4):
                        self._phrases[holder].append(text)

    def holds(self, index: int, other_side: str | None) -> bool:
        """A block is inside such a place, or such a place is a phrase of the block that has changed."""
        block = self._layout.blocks[index]
        if not self._elements.isdisjoint(self._layout.line(index)):
            return True
        phrases = self._phrases.get(block.element, ())
        return any(phrase and phrase in block.text and phrase not in (other_side or "") for phrase in phrases)
