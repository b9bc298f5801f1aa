"""What a site's new pages do to its lists, told apart from real edits.

The entries that new pages explain are taken out of both versions, and what is left is compared as usual.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from watcher.model.content import Version
from watcher.model.events import Edit, Op
from watcher.policy.discovery.entries import Entry, Listing, digest, tells_position
from watcher.policy.discovery.paging import is_paging_word

NEW_PAGE = "links to a new page, which is told by itself"
SHIFTED = "moved along the list"
PAGER = "the list's pager or count"

_TALLY = re.compile(r"(.{1,60}?) ?\(\d+\)")  # "January (12)"
_RANK = re.compile(r"#?(\d{1,6})[.)]?")
_SHORTEST_PAGE = 3
_LONGEST_SIDE = 4  # blocks of an entry before or after its link
_LONGEST_COUNT = 100
_NOTHING_YET = re.compile(
    r"\b(?:there are|currently)(?: currently)? no\b"
    r"|\bno(?:thing)?\b.*\b(?:yet|found|at the moment|at present)\b"
    r"|\b(?:derzeit|zurzeit|aktuell|noch) keine\b|\baucune?\b.*\bpour le moment|暂无",
    re.IGNORECASE,
)
_GROUP_HEADING = re.compile(r"\w|.{0,24}\d.{0,12}|today|yesterday", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Context:
    """What the rest of the site knows about a page's entries."""

    new_pages: Container[str]  # those that are announced by themselves
    elsewhere: Container[int]  # the digests of texts that were last seen on another page of a list
    paginated: bool
    is_later_page: bool
    has_next: bool


@dataclass(slots=True)
class Explained:
    """Blocks by their index, each with the reason why it does not count."""

    old: dict[int, str] = field(default_factory=dict)
    new: dict[int, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)  # the new pages among them, with the entry's words


def explain(old: Listing, new: Listing, context: Context) -> Explained:
    found = Explained()
    was, now = _lists(old), _lists(new)
    pairs = [_without_still_boxes(was.get(key, []), now.get(key, [])) for key in {**was, **now}]
    demoted: set[str] = set()  # pages that were pushed out of one list, as a lead story is into the next
    for before, after in pairs:
        come, gone = _only_in(new, after, old, before), _only_in(old, before, new, after)
        slides = context.has_next and _slides(before, gone, after, come)
        pushing = [e for e in come if _explain_arrival(e, new, context, demoted, found) or slides]
        for entry in _pushed_out(before, gone, after, come, pushing, context):
            found.old |= dict.fromkeys(entry.blocks, SHIFTED)
            demoted.update(entry.targets[:1])
        if context.has_next and len(before) < 2 and len(pushing) == len(after) > 1:
            found.old |= dict.fromkeys(_lone_entry(old, new), SHIFTED)
    _explain_added_links(old, new, context, found)
    if found.new or context.paginated:
        grown = [
            (len(before), len(after))
            for before, after in pairs
            if 0 < len(after) - len(before) <= sum(found.new.get(e.blocks[0]) == NEW_PAGE for e in after)
        ]
        for listing, other, reasons, sizes in (
            (old, new, found.old, grown),
            (new, old, found.new, [pair[::-1] for pair in grown]),
        ):
            reasons |= dict.fromkeys(
                [*_trimmings(listing, other, reasons), *_sizes(listing, other, sizes)], PAGER
            )
    return found


def remainder(listing: Listing, explained: Container[int]) -> Version:
    blocks = tuple(block for index, block in enumerate(listing.blocks) if index not in explained)
    return replace(listing.version, blocks=blocks)


def as_edits(
    op: Op, listing: Listing, reasons: Mapping[int, str | None], other: Container[str]
) -> list[Edit]:
    """An edit for each of these blocks, unless the other version has its text too."""
    edits = []
    for index, reason in sorted(reasons.items()):
        block = listing.blocks[index]
        if block.text not in other:
            before, after = (None, block.text) if op == "added" else (block.text, None)
            edits.append(Edit(op, " › ".join(block.section[-2:]) or None, before, after, block.link, reason))
    return edits


def _lists(listing: Listing) -> dict[Hashable, list[Entry]]:
    lists = defaultdict(list)
    for entry in listing.entries:
        lists[entry.list_key].append(entry)
    for entries in lists.values():
        first = entries[0]
        is_unlinked = len(entries) > 1 and entries[1].targets and not first.targets
        if first.element.tag == "tr" and (is_unlinked or first.element.find("td") is None):
            del entries[0]  # a table's header
    return lists


def _without_still_boxes(before: list[Entry], after: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """A menu with a list's markup is not that list's end. It shows by standing still in a box of its own."""

    def boxes(entries: list[Entry]) -> list[list[Entry]]:
        return [list(box) for _, box in groupby(entries, lambda entry: entry.element.getparent())]

    old, new = boxes(before), boxes(after)
    for end in (0, -1):
        while len(old) > 1 and len(new) > 1 and [e.title for e in old[end]] == [e.title for e in new[end]]:
            del old[end], new[end]
    return [entry for box in old for entry in box], [entry for box in new for entry in box]


def _slides(before: list[Entry], gone: list[Entry], after: list[Entry], come: list[Entry]) -> bool:
    """Whether as many left at the bottom as came at the top, which makes even paragraphs a list."""
    is_full = len(before) == len(after) >= _SHORTEST_PAGE
    return is_full and come == after[: len(come)] and gone == before[len(before) - len(come) :]


def _ranks(listing: Listing) -> Iterable[int]:
    """The numbers with which a list counts its own entries."""
    for entries in _lists(listing).values():
        firsts = [entry.blocks[0] for entry in entries if len(entry.blocks) > 1]
        numbers = [int(found[1]) for i in firsts if (found := _RANK.fullmatch(listing.blocks[i].text))]
        if numbers and numbers == list(range(numbers[0], numbers[0] + len(firsts))):
            yield from firsts


def _only_in(listing: Listing, entries: list[Entry], other: Listing, others: list[Entry]) -> list[Entry]:
    """The entries that the other version does not have, not even in an edited form."""
    targets = {entry.targets[0] for entry in others if entry.targets}
    texts = {other.blocks[index].text for entry in others for index in entry.blocks}

    def is_there(entry: Entry) -> bool:
        if not entry.targets:
            return entry.title in other.texts
        first = listing.blocks[entry.blocks[0]]
        is_named = entry.element.tag == "tr" or first.kind == "heading"
        names = [
            entry.title,
            *([first.text] if is_named and not _GROUP_HEADING.fullmatch(first.text) else []),
        ]
        return entry.targets[0] in targets or any(
            name in texts and listing.texts[name] == other.texts[name] == 1 for name in names
        )

    return [entry for entry in entries if not is_there(entry)]


def _explain_arrival(
    entry: Entry, new: Listing, context: Context, demoted: set[str], found: Explained
) -> bool:
    """Returns whether the entry has pushed another one off the page."""
    if announced := [url for url in entry.targets if url in context.new_pages]:
        found.new |= dict.fromkeys(entry.blocks, NEW_PAGE)
        found.links[announced[0]] = entry.title
        return True
    if entry.targets and entry.targets[0] in demoted:
        found.new |= dict.fromkeys(entry.blocks, SHIFTED)
        return True
    if context.paginated and entry.digest in context.elsewhere:
        known = (index for index in entry.blocks if digest(new.blocks[index].text) in context.elsewhere)
        found.new |= dict.fromkeys(known, SHIFTED)
        return True
    return context.has_next and entry.is_item


def _pushed_out(
    before: list[Entry],
    gone: list[Entry],
    after: list[Entry],
    come: list[Entry],
    pushing: list[Entry],
    context: Context,
) -> list[Entry]:
    """Entries leave at the other end from where others came, and no more of them than came."""
    leaving, coming = set(gone), set(come)
    head = list(takewhile(leaving.__contains__, before))
    tail = list(takewhile(leaving.__contains__, reversed(before)))
    at_tail = set(takewhile(coming.__contains__, reversed(after))) if len(come) < len(after) else set()
    appended = [entry for entry in pushing if entry in at_tail]
    if context.has_next and not head:  # in a sorted list, a new page's place may be the last
        appended = [entry for entry in appended if not any(url in context.new_pages for url in entry.targets)]
    out = tail[: len(pushing) - len(appended)]
    if context.is_later_page:  # an entry was taken out of an earlier page, and the rest moved up
        return out + head[: len(appended)] + [entry for entry in head if entry.digest in context.elsewhere]
    return out + head[: sum(any(url in context.new_pages for url in entry.targets) for entry in appended)]


def _lone_entry(old: Listing, new: Listing) -> list[int]:
    """The blocks of the only entry that a page had, and has lost. Alone, nothing marked it as an entry."""
    kept = {anchor.url for anchors in new.anchors for anchor in anchors}
    lost = {
        a.url: i
        for i, anchors in enumerate(old.anchors)
        for a in anchors
        if a.url not in kept and i not in old.pager
    }
    if len(lost) != 1:
        return []
    (index,) = lost.values()
    upward, downward = range(index - 1, -1, -1), range(index + 1, len(old.blocks))
    return [index] + [
        found
        for side in (upward, downward)
        for found in takewhile(lambda i: old.blocks[i].text not in new.texts, side[:_LONGEST_SIDE])
    ]


def _explain_added_links(old: Listing, new: Listing, context: Context, found: Explained) -> None:
    """A line that is just a link to a new page, in a box that was there before."""
    for index, block in enumerate(new.blocks):
        if index not in found.new and block.text not in old.texts:
            for anchor in new.titles(index):
                if (
                    anchor.url in context.new_pages
                    and anchor.url not in found.links
                    and not _was_linked(old, anchor.url)
                ):
                    found.new[index], found.links[anchor.url] = NEW_PAGE, block.text


def _was_linked(listing: Listing, url: str) -> bool:
    return any(anchor.url == url for anchors in listing.anchors for anchor in anchors)


def _sizes(listing: Listing, other: Listing, sizes: Iterable[tuple[int, int]]) -> Iterable[int]:
    """The lines that say how long a list is, given its length here and in the other version."""
    for here, there in sizes:
        count = re.compile(
            rf"(?<![\w$€£.,]){here}\b(?![.,:/]\d| ?(?:[%$€£]|(?:hour|day|week|month|year)s?\b))"
        )
        for index, block in enumerate(listing.blocks):
            if len(block.text) <= _LONGEST_COUNT and block.text not in other.texts:
                is_count = count.sub(str(there), block.text, count=1) in other.texts
                if is_count or (here == 0 and _NOTHING_YET.search(block.text)):
                    yield index


def _trimmings(listing: Listing, other: Listing, explained: Container[int]) -> Iterable[int]:
    """What a list says about itself: its pager, its counts, and the dates that head its entries."""
    yield from listing.pager
    yield from _ranks(listing)
    for index, block in enumerate(listing.blocks):
        if block.text in other.texts or index in explained:
            continue
        heads_group = (
            block.kind == "heading" and index + 1 in explained and _GROUP_HEADING.fullmatch(block.text)
        )
        is_tally = listing.titles(index) and _TALLY.fullmatch(block.text)
        is_bare_pager = (
            other.pager and not listing.pager and (block.text == "1" or is_paging_word(block.text))
        )
        if heads_group or is_tally or is_bare_pager or (not block.link and tells_position(block.text)):
            yield index
