"""Finding text in every version, with when it appeared and when it went."""

from __future__ import annotations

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
from watcher.store.versions import list_versions
from watcher.store.watches import get_watch
from watcher.watches.scope import EVERYTHING, Scope

MOST_WORDS = 100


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
) -> list[Hit]:
    """Search what is indexed (see `indexing.catch_up`). The page that changed last comes first.

    The query is a phrase, or with `any_order` words that one passage must all hold. With `each`,
    every passage has hits of its own.
    """
    needles = needles_of(query, any_order=any_order)
    hits = (
        hit
        for watch_id, found in index.pages_holding(connection, needles)
        if scope.has_page(watch_id, found)
        for hit in _hits(connection, found, needles, each)
    )
    return list(islice(hits, offset, offset + limit))


def needles_of(query: str, *, any_order: bool = False) -> list[str]:
    needles = list(dict.fromkeys(filter(None, map(fold, query.split() if any_order else [query]))))
    if not needles:
        raise UsageError("Give some text to search for.")
    if len(needles) > MOST_WORDS:
        raise UsageError(f"A search for words in any order takes at most {MOST_WORDS}.")
    return needles


def _hits(connection: Connection, page_id: int, needles: Sequence[str], each: bool) -> Iterator[Hit]:
    page = get_page(connection, page_id)
    stored = get_watch(connection, page.watch_id) if page else None
    if page is None or stored is None:
        return
    history = list_versions(connection, page_id)
    order = Order(info.number for info in history)
    held = [
        (text, span)
        for text, spans in index.passages_holding(connection, page_id, needles)
        for span in order.positions(spans)
    ]
    stretches = [(span, text, 1) for text, span in held] if each else _stretches(held)
    for (start, end), text, count in sorted(stretches, key=lambda stretch: -stretch[0][0]):
        went, last_held = (None, history[-1]) if end is None else (history[end], history[end - 1])
        place = stored.id, stored.watch.label, page.id, page.url, page.key
        yield Hit(*place, history[start], went, last_held, start == 0, excerpt(text, needles), count)


def _stretches(held: Sequence[tuple[str, Span]]) -> Iterator[tuple[Span, str, int]]:
    """Text stays while its paragraph is reworded around it, or while it moves to another one.

    Each stretch comes with a passage that held the text at its end, and the number of all that did.
    """
    waiting = sorted(held, key=lambda passage: passage[1][0])[::-1]
    for start, end in merged(span for _, span in held):
        inside = []
        while waiting and (end is None or waiting[-1][1][0] < end):
            inside.append(waiting.pop())
        last = next(text for text, span in inside if span[1] == end)
        yield (start, end), last, len({text for text, _ in inside})
