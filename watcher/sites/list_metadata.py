"""A list's pager, counts, ranks and badges, which change whenever it gains an entry."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable

from watcher.sites.entries import ListPage
from watcher.sites.wording import (
    BADGE,
    COUNT,
    GROUP_HEADING,
    NOTHING_YET,
    TOTAL,
    is_paging_word,
    states_position,
)

_TALLY = re.compile(r"(.{1,60}?) ?\(\d+\)")  # "January (12)"
_RANK = re.compile(r"#?(\d{1,6})[.)]?")
_LONGEST_COUNT = 100


def list_metadata_of(listing: ListPage, other: ListPage, explained: Container[int]) -> Iterable[int]:
    """The blocks of the pager, the ranks, the tallies, and the dates that head new entries."""
    yield from listing.pager
    yield from _ranks(listing)
    for index, block in enumerate(listing.blocks):
        if block.text in other.texts or index in explained:
            continue
        heads_group = (
            block.kind == "heading" and index + 1 in explained and GROUP_HEADING.fullmatch(block.text)
        )
        is_tally = listing.titles(index) and _TALLY.fullmatch(block.text)
        is_bare_pager = (
            other.pager and not listing.pager and (block.text == "1" or is_paging_word(block.text))
        )
        if heads_group or is_tally or is_bare_pager or (not block.link and states_position(block.text)):
            yield index


def counts(old: ListPage, new: ListPage, sizes: Iterable[tuple[int, int]]) -> Iterable[tuple[int, int]]:
    """The lines that say how long a list is, by their places in both versions. `sizes` are its lengths."""
    lengths = {(str(before), str(after)) for before, after in sizes}
    places = {block.text: index for index, block in enumerate(new.blocks) if block.text not in old.texts}
    for index, text in _short_lines(old, new):
        for found in COUNT.pattern.finditer(text):
            for before, after in lengths:
                counted = text[: found.start()] + after + text[found.end() :]
                if found[0] == before and counted in places:
                    yield index, places[counted]


def totals(old: ListPage, new: ListPage, arrivals: int) -> list[tuple[int, int]]:
    """The lengths that a list of many pages states, where they have grown by what this page has gained."""
    shown = max(map(len, old.lists.values()), default=0)

    def stated(listing: ListPage, other: ListPage) -> set[int]:
        matches = (TOTAL.fullmatch(text) for _, text in _short_lines(listing, other))
        return {int(found[1] or found[2]) for found in matches if found}

    return [
        (before, after)
        for before in stated(old, new)
        for after in stated(new, old)
        if before >= shown and (after - before == arrivals or after - before > arrivals >= shown)
    ]


def placeholders(old: ListPage, new: ListPage) -> Iterable[int]:
    """What stood in for the entries of an empty list."""
    return (index for index, text in _short_lines(old, new) if NOTHING_YET.search(text))


def lost_badges(old: ListPage, new: ListPage) -> Iterable[tuple[int, int]]:
    """Entries that are no longer marked as new, by their places in both versions."""
    places = {block.text: index for index, block in enumerate(new.blocks) if block.text not in old.texts}
    for index, block in enumerate(old.blocks):
        bare = BADGE.pattern.sub("", block.text) if old.anchors[index] else ""
        if bare in places and all(anchor.words in bare for anchor in old.anchors[index]):
            yield index, places[bare]


def _short_lines(listing: ListPage, other: ListPage) -> Iterable[tuple[int, str]]:
    return (
        (index, block.text)
        for index, block in enumerate(listing.blocks)
        if len(block.text) <= _LONGEST_COUNT and block.text not in other.texts
    )


def _ranks(listing: ListPage) -> Iterable[int]:
    """The numbers with which a list counts its own entries."""
    for entries in listing.lists.values():
        firsts = [entry.blocks[0] for entry in entries if len(entry.blocks) > 1]
        numbers = [int(found[1]) for i in firsts if (found := _RANK.fullmatch(listing.blocks[i].text))]
        if numbers and numbers == list(range(numbers[0], numbers[0] + len(firsts))):
            yield from firsts
