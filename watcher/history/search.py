"""Finding text in every version, with when it appeared and when it went."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sqlalchemy import Connection

from watcher.documents.folding import fold
from watcher.documents.passages import Excerpt, excerpt
from watcher.errors import UsageError
from watcher.model.events import iso_time
from watcher.model.pages import VersionInfo
from watcher.model.spans import Order, Span, merged
from watcher.store import search as index
from watcher.store.pages import get_page
from watcher.store.search import Passage
from watcher.store.versions import list_versions
from watcher.store.watches import get_watch
from watcher.watches.scope import EVERYTHING, Scope

MOST_WORDS = 100
_DOUBLE, _SINGLE = '"“”„‟«»「」『』《》〝〞〟＂', "'‘’‚‛‹›`＇"
# A single mark is an apostrophe too, so such a phrase runs to the last one that ends a word.
_QUOTED = re.compile(rf"(?<!\S)(?:[{_DOUBLE}](.+?)[{_DOUBLE}]|[{_SINGLE}](.+)[{_SINGLE}])(?!\w)")


@dataclass(frozen=True, slots=True)
class Hit:
    """A stretch of time in which a page held the text."""

    watch_id: int
    watch: str  # its label
    page_id: int
    url: str
    key: str | None  # an item's
    appeared: VersionInfo
    went: VersionInfo | None  # the first version without it; None if the newest has it
    last_held: VersionInfo
    from_the_start: bool  # the oldest stored version has it, so it may be older still
    excerpt: Excerpt  # from `last_held`
    passages: int  # how many different passages held it in this time
    left_out: bool  # the excerpt is text that the watch's rules leave out

    def as_json(self) -> dict[str, Any]:
        return {
            "watch": self.watch,
            "url": self.url,
            "text": "".join(text for text, _ in self.excerpt),
            "appeared": iso_time(self.appeared.time),
            "appeared_version": self.appeared.number,
            "went": iso_time(self.went.time) if self.went else None,
            "went_version": self.went.number if self.went else None,
            "from_the_start": self.from_the_start,
            "passages": self.passages,
            "left_out": self.left_out,
        } | ({} if self.key is None else {"key": self.key})


def search(
    connection: Connection,
    query: str,
    limit: int = 50,
    offset: int = 0,
    *,
    scope: Scope = EVERYTHING,
    any_order: bool = False,
    each: bool = False,
    whole: bool = False,
) -> list[Hit]:
    """Search what is indexed (see `indexing.catch_up`). The page that changed last comes first.

    The query is a phrase, or with `any_order` words that one passage must all hold. With `each`,
    every passage has hits of its own. With `whole`, what the watches' rules leave out is searched too.
    """
    needles = needles_of(query, any_order=any_order)
    hits = (
        hit
        for watch_id, found in index.pages_holding(connection, needles, whole=whole)
        if scope.has_page(watch_id, found)
        for hit in _hits(connection, found, needles, each, whole)
    )
    return list(islice(hits, offset, offset + limit))


def needles_of(query: str, *, any_order: bool = False) -> list[str]:
    """The folded phrases that one passage must hold. What stands in quotation marks is one."""
    pieces = _QUOTED.split(query)
    phrases = [*filter(None, pieces[1::3] + pieces[2::3])]
    for unquoted in pieces[::3]:
        phrases += unquoted.split() if any_order else [unquoted]
    needles = list(dict.fromkeys(filter(None, map(fold, phrases))))
    if not needles:
        raise UsageError("Give some text to search for.")
    if len(needles) > MOST_WORDS:
        raise UsageError(f"A search for words in any order takes at most {MOST_WORDS}.")
    return needles


def _hits(
    connection: Connection, page_id: int, needles: Sequence[str], each: bool, whole: bool
) -> Iterator[Hit]:
    page = get_page(connection, page_id)
    stored = get_watch(connection, page.watch_id) if page else None
    if page is None or stored is None:
        return
    history = list_versions(connection, page_id)
    order = Order(info.number for info in history)
    held = [
        (passage, span)
        for passage in index.passages_holding(connection, page_id, needles, whole=whole)
        for span in order.positions(passage.spans)
    ]
    stretches = [(span, passage, 1) for passage, span in held] if each else _stretches(held)
    for (start, end), passage, count in sorted(stretches, key=lambda stretch: -stretch[0][0]):
        went, last_held = (None, history[-1]) if end is None else (history[end], history[end - 1])
        place = stored.id, stored.watch.label, page.id, page.url, page.key
        found = excerpt(passage.text, needles), count, passage.left_out
        yield Hit(*place, history[start], went, last_held, start == 0, *found)


def _stretches(held: Sequence[tuple[Passage, Span]]) -> Iterator[tuple[Span, Passage, int]]:
    """The spans in which any passage held the text, merged, so that a rewording or move ends none.

    Each comes with a passage that held the text at its end, a watched one if any did, and the number of
    all such passages.
    """
    waiting = sorted(held, key=lambda passage: passage[1][0])[::-1]
    for start, end in merged(span for _, span in held):
        inside = []
        while waiting and (end is None or waiting[-1][1][0] < end):
            inside.append(waiting.pop())
        last = min((passage for passage, span in inside if span[1] == end), key=lambda one: one.left_out)
        yield (start, end), last, len({one.text for one, _ in inside if one.left_out == last.left_out})
