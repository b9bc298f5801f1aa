"""The selectors in `quiet` and `matters`, which are those that `select` takes for the page's format."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from watcher.diff.change import Change
from watcher.diff.reasons import Reason
from watcher.documents.outline import Outline
from watcher.errors import PageError
from watcher.model.content import Block
from watcher.noise.guards import Selected

_MOST_RELABELLED = 2000  # blocks; with more, the search would be slow, and their edits count


class SelectedData:
    """The places that a selector names in a data file: what goes when it is read without them."""

    def __init__(self, page: Outline, selectors: Sequence[str]) -> None:
        self._blocks = page.blocks
        self._left: dict[int, str] = {}  # of each block that loses anything
        with suppress(PageError):  # the selector is for another format
            if page.version.without:
                self._compare(page.version.without(selectors).blocks)

    def _compare(self, rest: Sequence[Block]) -> None:
        kept, known = set(map(_key, rest)), set(map(_key, self._blocks))
        lost, changed = defaultdict(list), defaultdict(list)
        for index, block in enumerate(self._blocks):
            if _key(block) not in kept:
                lost[_place(block)].append(index)
        for block in rest:
            if _key(block) not in known:
                changed[_place(block)].append(block.text)
        relabelled = [text for place, texts in changed.items() if place not in lost for text in texts]

        def survives(text: str) -> bool:
            """Without its key a record is labelled otherwise, and yet its other fields are all there."""
            return len(relabelled) > _MOST_RELABELLED or any(
                text in each or each in text for each in relabelled
            )

        for place, indexes in lost.items():
            if len(changed[place]) == len(indexes):  # an entry or a small record is one block
                self._left.update(zip(indexes, changed[place], strict=True))
            elif not changed[place]:
                self._left.update((k, "") for k in indexes if not survives(self._blocks[k].text))

    def holds(self, index: int, other_side: str | None) -> bool:
        return index in self._left

    def outside(self, indexes: Sequence[int], text: str | None) -> str:
        if text is None or not all(index in self._left for index in indexes):
            return text or ""
        return "".join(self._left[index] for index in indexes)


def _place(block: Block) -> object:
    """A feed's entry is known by its row, and its section is its title."""
    return block.row if block.row and not block.column else (block.section, block.row, block.column)


def _key(block: Block) -> object:
    return _place(block), block.text


def selected(page: Outline, selectors: Sequence[str]) -> Selected | SelectedData:
    return (Selected if page.version.format == "html" else SelectedData)(page, selectors)


def silence(changes: Sequence[Change], old: Outline, new: Outline, selectors: Sequence[str]) -> None:
    """Together, several selectors may cover a sentence that none covers alone."""
    groups = [selectors] * (len(selectors) > 1) + [[selector] for selector in selectors]
    for group in groups if changes else ():
        was, now, reason = selected(old, group), selected(new, group), Reason.by_rule(", ".join(group))
        for change in changes:
            before, after = was.outside(change.old, change.before), now.outside(change.new, change.after)
            if before == after and (before, after) != (change.before, change.after):
                change.reason = reason


def insist(changes: Sequence[Change], old: Outline, new: Outline, selectors: Sequence[str]) -> None:
    for selector in selectors if changes else ():
        was, now = selected(old, [selector]), selected(new, [selector])
        for change in changes:
            if any(was.holds(i, change.after) for i in change.old) or any(
                now.holds(j, change.before) for j in change.new
            ):
                change.reason, change.matters = None, True


def covered(page: Outline, selector: str) -> list[int]:
    found = selected(page, [selector])
    return [index for index in page.everything if found.holds(index, None)]
