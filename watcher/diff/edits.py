"""Judged changes become edits: one for each item, with its section, link and selector."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from watcher.diff.change import Change
from watcher.diff.locator import Locator
from watcher.diff.records import KINDS, LONG
from watcher.documents.listing import Listing
from watcher.documents.outline import Outline
from watcher.model.content import Block
from watcher.model.events import MOST_EDITS, Edit

_WIDEST_ROW = 40  # cells
_PLAIN_PATH = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*", re.ASCII)


def as_edits(changes: list[Change], old: Listing, new: Listing, *, rows: bool = False) -> tuple[Edit, ...]:
    locators = {old: Locator(), new: Locator()}
    made = {True: 0, False: 0}
    edits = []
    fields = set()
    for run in _by_passage(changes, old, new):
        for counts in (True, False):
            if alike := [change for change in run if (change.reason is None) == counts]:
                made[counts] += 1
                change = _merged(alike)
                page = new if change.new else old
                # Looking at the tree is slow, and only so many edits are shown.
                edit = _edit(change, page, locators[page] if made[counts] <= MOST_EDITS else None)
                if change.card:  # it may print a field twice, once for small screens
                    if (field := (change.card, replace(edit, selector=None))) in fields:
                        continue
                    fields.add(field)
                edits.append(replace(edit, row=_row(change, page)) if rows and counts else edit)
    return tuple(edits)


def _by_passage(changes: list[Change], old: Listing, new: Listing) -> Iterator[list[Change]]:
    """The changes that make one edit: those of a list's entry, or of a paragraph that is mostly rewritten."""
    run: list[Change] = []
    was: set[int] = set()
    now: set[int] = set()
    for change in (*changes, None):
        is_prose = change and not (change.whole or change.relinked or change.op == "moved")
        fits = change and len(was | {*change.old}) <= 1 and len(now | {*change.new}) <= 1
        if run and not (
            is_prose
            and fits
            and change
            and (was & {*change.old} or now & {*change.new} or abs(change.position - run[-1].position) < 1)
        ):
            blocks = [*(old.blocks[i] for i in was), *(new.blocks[j] for j in now)]
            size = sum(len(block.text) for block in blocks)
            differing = sum(len(each.before or "") + len(each.after or "") for each in run)
            is_one = size <= 10 * LONG and (
                blocks[0].kind == "item" or (len(run) > 2 and 3 * differing > 2 * size)
            )
            yield from [run] if is_one else ([each] for each in run)
            run, was, now = [], set(), set()
        if change and is_prose:
            run.append(change)
            was.update(change.old)
            now.update(change.new)
        elif change:
            yield [change]


def _merged(parts: list[Change]) -> Change:
    change = parts[0]
    if len(parts) > 1:
        change = replace(
            change,
            op=change.op if all(part.op == change.op for part in parts) else "changed",
            before=" ".join(part.before for part in parts if part.before) or None,
            after=" ".join(part.after for part in parts if part.after) or None,
            old=tuple(dict.fromkeys(index for part in parts for index in part.old)),
            new=tuple(dict.fromkeys(index for part in parts for index in part.new)),
            noise=min((part.noise for part in parts if part.noise is not None), default=None),
            matters=any(part.matters for part in parts),
        )
    return change


def _edit(change: Change, page: Outline, locator: Locator | None) -> Edit:
    blocks = [page.blocks[index] for index in change.new or change.old]
    card = change.card
    link = card.link if card else next((block.link for block in blocks if block.link), None)
    place = blocks[0].element if change.box is None else change.box
    if change.box is None and place is not None and len(blocks) > 1:
        around_last = page.ancestry((change.new or change.old)[-1])
        place = next((each for each in (place, *place.iterancestors()) if each in around_last), place)
    selector = (
        locator.selector(place, whole_list=bool(link or card)) if locator and place is not None else None
    )
    if page.version.format == "json" and len(blocks) == 1 and _PLAIN_PATH.fullmatch(blocks[0].column or ""):
        selector = f"$..{blocks[0].column}"
    if card is None:
        index = next(
            (k for k in change.new or change.old if page.blocks[k].kind == "heading"),
            (change.new or change.old)[0],
        )
        section = _section(page, index, len(blocks) > 1)
    else:
        section = (
            card.heading[:200] if change.whole else ", ".join(filter(None, (card.title, blocks[0].column)))
        )
    title = (
        card.title
        if card
        else (change.after or change.before)
        if change.whole
        else blocks[0].row
        if blocks[0].kind in KINDS
        else None
    )
    reason = change.reason.value if change.reason else None
    return Edit(
        change.op,
        section or None,
        change.before,
        change.after,
        link,
        reason,
        selector,
        change.matters,
        title,
        change.whole,
        change.noise,
    )


def _row(change: Change, page: Listing) -> str | None:
    index = (change.new or change.old)[0]
    if card := page.card_at.get(index):
        return page.text_of(card)
    label, near = page.blocks[index].row, page.blocks[max(0, index - _WIDEST_ROW) : index + _WIDEST_ROW]
    return label and " | ".join(block.text for block in near if block.row == label)


def _section(page: Outline, index: int, whole_row: bool) -> str | None:
    """Such as "Plans › Team, Monthly price"."""
    block = page.blocks[index]
    headings = block.section
    if (footer := page.regions(index).get("footer")) is not None and len(own := page.span(footer)) < 200:
        headings = tuple(text for text in headings if any(page.blocks[k].text == text for k in own))
    elif page.version.format == "html":
        # The page's title stands above everything, and an event has it already. A sentence is its own label.
        is_title = len(page.titles) == 1 and headings == (page.blocks[page.titles[0]].text,)
        headings = headings[1:][-2:] or (() if is_title and _is_sentence(block) else headings)
    labels = [block.number and f"no. {block.number}", block.row, None if whole_row else block.column]
    cell = ", ".join(label[:200] for label in labels if label)
    return " › ".join(part for part in (*(heading[:200] for heading in headings), cell) if part) or None


def _is_sentence(block: Block) -> bool:
    return block.kind == "text" and block.text.endswith((".", "。")) and block.text.count(" ") > 2
