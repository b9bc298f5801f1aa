"""What a site's new pages do to its lists, told apart from real edits.

The entries that new pages explain are taken out of both versions, and what is left is compared as usual.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from watcher.model.content import Version
from watcher.model.events import Edit, Op
from watcher.sites import list_metadata
from watcher.sites.entries import Entry, ListPage
from watcher.sites.traps import shape_of
from watcher.sites.wording import GROUP_HEADING, TO_THE_REST

NEW_PAGE = "links to a new page, which is told by itself"
GONE_PAGE = "linked to a page that is gone, which is told by itself"
PRODUCT = "an offer, which its own page tells"
SHIFTED = "moved along the list"
PAGER = "the list's pager or count"

_SHORTEST_PAGE = 3
_MOST_COLUMNS = 3
_LONGEST_SIDE = 4  # blocks of an entry before or after its link
_LONGEST_POINTER = 30


@dataclass(frozen=True, slots=True)
class Context:
    """What the rest of the site knows about a page's entries."""

    new_pages: Container[str]  # those that are announced by themselves
    elsewhere: Container[int]  # the digests of texts that were last seen on another page of a list
    in_same_list: Container[int]  # those of them whose page is of this one's list
    paginated: bool
    is_later_page: bool
    has_next: bool
    gone_pages: Container[str] = ()  # those that are told as removed or moved


@dataclass(slots=True)
class Explained:
    """Blocks by their index, each with the reason why it does not count."""

    old: dict[int, str] = field(default_factory=dict)
    new: dict[int, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)  # the new pages among them, with the entry's words
    slid: set[str] = field(default_factory=set)  # the pages whose entries are on another page of the list


def explain(old: ListPage, new: ListPage, context: Context) -> Explained:
    """Find the blocks of both versions that only reflect new, removed and shifted entries."""
    found = Explained()
    was, now = old.lists, new.lists
    whole = [_without_unchanged_boxes(was.get(key, []), now.get(key, [])) for key in {**was, **now}]
    pairs = [_without_pinned(before, after, context) for before, after in whole]
    shown = {entry.targets[0] for entry in old.content if entry.targets}
    has_news = any(url in context.new_pages for entry in new.entries for url in entry.targets)
    demoted: set[str] = set()  # pages that were pushed out of one list, as a lead story is into the next
    for before, after in pairs:
        come, gone = _only_in(new, after, old, before), _only_in(old, before, new, after)
        slides = context.has_next and _slides(before, gone, after, come)
        # Columns of a fixed length hand entries to each other, both ways.
        moved = demoted | shown if has_news and len(before) == len(after) else demoted
        pushing = [e for e in come if _explain_arrival(e, new, context, moved, found) or slides]
        bumped = [entry for entry in gone if entry.digest in context.in_same_list]
        for entry in (*_pushed_out(before, gone, after, come, pushing, context), *bumped):
            found.old |= dict.fromkeys(entry.blocks, SHIFTED)
            demoted.update(entry.targets[:1])
            if (
                context.has_next
                or entry.digest in context.elsewhere
                or (context.paginated and not context.is_later_page)
            ):
                found.slid.update(entry.targets)
        for entry in gone:
            if any(url in context.gone_pages for url in entry.targets):
                found.old |= dict.fromkeys(entry.blocks, GONE_PAGE)
        if context.has_next and len(before) < 2 and len(pushing) == len(after) > 1:
            found.old |= dict.fromkeys(_lone_entry(old, new), SHIFTED)
    _explain_added_links(old, new, context, found)
    for index, block in enumerate(old.blocks) if context.gone_pages else ():
        if block.text not in new.texts and any(
            anchor.url in context.gone_pages for anchor in old.titles(index)
        ):
            found.old.setdefault(index, GONE_PAGE)
    if found.new or found.old or context.paginated:
        _explain_metadata(old, new, whole + pairs, context, found)
    return found


def remainder(listing: ListPage, explained: Collection[int]) -> Version:
    """The version without the explained blocks."""
    if not explained:
        return listing.version
    # A rank that has been taken out must not stay behind as its row's label.
    labels = {listing.blocks[index].text for index in explained}
    blocks = tuple(
        replace(block, row=block.link) if block.row in labels else block
        for index, block in enumerate(listing.blocks)
        if index not in explained
    )
    return replace(listing.version, blocks=blocks)


def as_edits(
    op: Op, listing: ListPage, reasons: Mapping[int, str | None], other: Container[str]
) -> list[Edit]:
    """An edit for each of these blocks, unless the other version has its text too."""
    edits = []
    for index, reason in sorted(reasons.items()):
        block = listing.blocks[index]
        if block.text not in other:
            before, after = (None, block.text) if op == "added" else (block.text, None)
            edits.append(Edit(op, " › ".join(block.section[-2:]) or None, before, after, block.link, reason))
    return edits


def _name(entry: Entry) -> str:
    return entry.targets[0] if entry.targets else entry.title


def _url_shape(entry: Entry) -> str | None:
    return shape_of(entry.targets[0]) if entry.targets else None


def _boxes(entries: list[Entry]) -> list[list[Entry]]:
    return [list(box) for _, box in groupby(entries, lambda entry: entry.element.getparent())]


def _without_unchanged_boxes(before: list[Entry], after: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The entries without unchanged boxes at either end: those are menus with the list's markup."""

    old, new = _boxes(before), _boxes(after)
    for end in (0, -1):
        while len(old) > 1 and len(new) > 1 and [*map(_name, old[end])] == [*map(_name, new[end])]:
            del old[end], new[end]
    return [entry for box in old for entry in box], [entry for box in new for entry in box]


def _without_pinned(
    before: list[Entry], after: list[Entry], context: Context
) -> tuple[list[Entry], list[Entry]]:
    """The entries without those that stay in place, such as a note, an advert or "All news"."""
    staying = {*map(_name, before)} & {*map(_name, after)}
    moving = [entry for entry in (*before, *after) if _name(entry) not in staying]
    shapes = set(map(_url_shape, moving))
    titles = Counter(entry.title for entry in after)

    def is_fixed(entry: Entry) -> bool:
        is_pinned = context.paginated and entry.digest in context.elsewhere and titles[entry.title] == 1
        return _name(entry) in staying and (
            _url_shape(entry) not in shapes
            or is_pinned
            or (len(entry.title) <= _LONGEST_POINTER and bool(TO_THE_REST.search(entry.title)))
        )

    return [e for e in before if not is_fixed(e)], [e for e in after if not is_fixed(e)]


def _slides(before: list[Entry], gone: list[Entry], after: list[Entry], come: list[Entry]) -> bool:
    """Whether as many left at the bottom as came at the top, which makes even paragraphs a list."""
    is_full = len(before) == len(after) >= _SHORTEST_PAGE
    return is_full and come == after[: len(come)] and gone == before[len(before) - len(come) :]


def _only_in(listing: ListPage, entries: list[Entry], other: ListPage, others: list[Entry]) -> list[Entry]:
    """The entries that the other version does not have, not even in an edited form."""
    targets = {entry.targets[0] for entry in others if entry.targets}
    # An entry that gains a link may take it for its main one.
    by_target = {url: entry for entry in others for url in entry.targets}
    texts = {other.blocks[index].text for entry in others for index in entry.blocks}

    def is_there(entry: Entry) -> bool:
        for twin in filter(None, map(by_target.get, entry.targets)):
            ours, theirs = listing.texts_of(entry), other.texts_of(twin)
            if {*entry.targets} != {*twin.targets} and (ours < theirs or theirs < ours):
                return True
        if not entry.targets:
            return entry.title in other.texts
        first = listing.blocks[entry.blocks[0]]
        is_named = entry.element.tag == "tr" or first.kind == "heading"
        names = [
            entry.title,
            *([first.text] if is_named and not GROUP_HEADING.fullmatch(first.text) else []),
        ]
        return entry.targets[0] in targets or any(
            name in texts and listing.texts[name] == other.texts[name] == 1 for name in names
        )

    return [entry for entry in entries if not is_there(entry)]


def _explain_arrival(
    entry: Entry, new: ListPage, context: Context, demoted: set[str], found: Explained
) -> bool:
    """Note why the entry has come. Returns whether it has pushed another one off the page."""
    if announced := [url for url in entry.targets if url in context.new_pages]:
        found.new |= dict.fromkeys(entry.blocks, NEW_PAGE)
        found.links[announced[0]] = entry.title
        return True
    if entry.targets and entry.targets[0] in demoted:
        found.new |= dict.fromkeys(entry.blocks, SHIFTED)
        return True
    if context.paginated and entry.digest in context.elsewhere:
        found.new |= dict.fromkeys(new.known_blocks(entry, context.elsewhere), SHIFTED)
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
    """The entries that arrivals pushed off the page: at the other end, and no more than came."""
    leaving, coming = set(gone), set(come)
    head = list(takewhile(leaving.__contains__, before))
    columns = _boxes(before)
    if [*map(len, columns)] != [*map(len, _boxes(after))] or len(columns) > _MOST_COLUMNS:
        columns = [before]
    tail = [entry for column in columns[::-1] for entry in takewhile(leaving.__contains__, reversed(column))]
    at_tail = set(takewhile(coming.__contains__, reversed(after))) if len(come) < len(after) else set()
    appended = [entry for entry in pushing if entry in at_tail]
    if context.has_next and not head:  # in a sorted list, a new page's place may be the last
        appended = [entry for entry in appended if not any(url in context.new_pages for url in entry.targets)]
    out = tail[: len(pushing) - len(appended)]
    if context.is_later_page:  # an entry was taken out of an earlier page, and the rest moved up
        return out + head[: len(appended)] + [entry for entry in head if entry.digest in context.elsewhere]
    return out + head[: sum(any(url in context.new_pages for url in entry.targets) for entry in appended)]


def _lone_entry(old: ListPage, new: ListPage) -> list[int]:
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


def _explain_added_links(old: ListPage, new: ListPage, context: Context, found: Explained) -> None:
    """Note each line that is just a link to a new page, in a box that was there before."""
    for index, block in enumerate(new.blocks):
        if index not in found.new and block.text not in old.texts:
            for anchor in new.titles(index):
                if (
                    anchor.url in context.new_pages
                    and anchor.url not in found.links
                    and not _was_linked(old, anchor.url)
                ):
                    found.new[index], found.links[anchor.url] = NEW_PAGE, block.text


def _was_linked(listing: ListPage, url: str) -> bool:
    return any(anchor.url == url for anchors in listing.anchors for anchor in anchors)


def _explain_metadata(
    old: ListPage,
    new: ListPage,
    pairs: list[tuple[list[Entry], list[Entry]]],
    context: Context,
    found: Explained,
) -> None:
    sizes: list[tuple[int, int]] = []
    stale: list[int] = []
    for before, after in pairs:
        reasons = [found.new[entry.blocks[0]] for entry in after if entry.blocks[0] in found.new]
        withdrawn = sum(found.old.get(entry.blocks[0]) == GONE_PAGE for entry in before)
        if len(after) != len(before) and -withdrawn <= len(after) - len(before) <= reasons.count(NEW_PAGE):
            sizes.append((len(before), len(after)))
        if reasons and context.paginated:
            sizes += list_metadata.totals(old, new, len(reasons))
        if reasons and not before:
            stale += list_metadata.placeholders(old, new)
    reworded = [*list_metadata.counts(old, new, sizes), *list_metadata.lost_badges(old, new)]
    stale += [*list_metadata.list_metadata_of(old, new, found.old), *(index for index, _ in reworded)]
    fresh = [*list_metadata.list_metadata_of(new, old, found.new), *(index for _, index in reworded)]
    found.old |= dict.fromkeys(stale, PAGER)
    found.new |= dict.fromkeys(fresh, PAGER)
