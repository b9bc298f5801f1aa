"""The inbox's rows. A burst of one watch's events is grouped as in a digest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from watcher.api.browse import Entry
from watcher.model.events import Edits, EventType
from watcher.notify.stories import page_names, stories
from watcher.web.screen import PER_SCREEN
from watcher.web.wording import headline, link, path

MOST_ENTRIES = 1000  # behind one screen
BURSTING_KINDS = ("site", "spider")
_BURST_GAP = 3600.0  # seconds from one entry to the next
_MOST_ROWS = 3 * PER_SCREEN
_MOST_ALIKE = 5  # entries of one type that get a row each
MANY: dict[EventType, str] = {
    "page.added": "new pages",
    "page.removed": "pages removed",
    "page.moved": "pages moved",
    "item.added": "new items",
    "item.changed": "items changed",
    "item.removed": "items removed",
    "page.failing": "pages are failing",
    "page.recovered": "pages work again",
}


@dataclass(frozen=True, slots=True)
class Row:
    entry: Entry
    summary: str
    title: str | None  # of its page
    pages: Sequence[tuple[Entry, str]] = ()  # with their names, where it stands for many
    covers: Sequence[int] = ()  # the entries that have no other news
    edits: Edits = ()  # that those pages share
    span: tuple[int, int] | None = None  # the first and last number of the entries that came with them

    def address(self, **query: object) -> str:
        if self.span is None:
            return link(f"/changes/{self.entry.id}", **query)
        first, last = self.span
        return link(
            "/together", watch=self.entry.watch.id, type=self.entry.type, first=first, last=last, **query
        )


def screenful(fetch: Callable[[int], list[Entry]]) -> tuple[list[Row], Entry | None]:
    """The rows, and the last entry that they hold if more follow."""
    entries = fetch(PER_SCREEN + 1)
    rows, count = _rows(entries[:PER_SCREEN]), PER_SCREEN
    folded = {(row.entry.watch.id, row.entry.unread) for row in rows if row.pages}
    # Where entries fold into one row, the screen reaches on, so that the row has all of them.
    if any((entry.watch.id, entry.unread) in folded for entry in entries[count:]):
        entries = fetch(MOST_ENTRIES + 1)
        others = [n for n, entry in enumerate(entries) if (entry.watch.id, entry.unread) not in folded]
        count = max(count, min([*others[PER_SCREEN:], MOST_ENTRIES]))
        while len(rows := _rows(entries[:count])) > _MOST_ROWS and count > PER_SCREEN:
            count = max(PER_SCREEN, count // 3)
    return rows, entries[count - 1] if len(entries) > count else None


def row_for(entry: Entry, beside: Sequence[Entry]) -> Row:
    """The row that has all its news, among these entries of its watch."""
    return next((row for row in _rows(beside) if entry.number in row.covers), _alone(entry))


def many(type: EventType, count: int) -> str:
    """A count of events in words, such as "12 new pages"."""
    return f"{count:,} {MANY[type]}"


def edited(burst: Sequence[Entry]) -> Iterator[Row]:
    """A row for each page's own news, and one for the edits that many pages share."""
    entries, events = {entry.id: entry for entry in burst}, [entry.event for entry in burst]
    found, names = stories(events), page_names(events)
    own = {story.event.id for story in found if story.kind == "own"}
    for story in found:
        if story.kind == "shared":
            pages = [(entries[event.id], names[event.id]) for event in story.pages]
            covers = [entries[event.id].number for event in story.events if event.id not in own]
            yield Row(entries[story.event.id], story.summary, None, pages, covers, story.edits, _span(burst))
            continue
        for event in story.events:
            summary = story.summary if story.is_trimmed else headline(entries[event.id])
            yield Row(entries[event.id], summary, event.title and names[event.id])


def _rows(entries: Sequence[Entry]) -> list[Row]:
    return [row for burst in _bursts(entries) for row in _folded(burst)]


def _bursts(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Each site's or spider's entries that came close together, in the order of their newest."""
    bursts: list[list[Entry]] = []
    latest: dict[tuple[int, bool], list[Entry]] = {}
    for entry in entries:
        burst = latest.get((entry.watch.id, entry.unread)) if entry.watch.kind in BURSTING_KINDS else None
        if burst is None or abs(burst[-1].time - entry.time) > _BURST_GAP:
            bursts.append(burst := [])
            latest[entry.watch.id, entry.unread] = burst
        burst.append(entry)
    return bursts


def _folded(burst: Sequence[Entry]) -> Iterator[Row]:
    counts = Counter(entry.type for entry in burst)
    frequent = [type for type in MANY if counts[type] > _MOST_ALIKE]
    for type in frequent:
        alike = [entry for entry in burst if entry.type == type]
        named = [(entry, entry.row.key or path(entry.url)) for entry in alike]
        numbers = [entry.number for entry in alike]
        yield Row(alike[0], many(type, len(alike)), None, named, numbers, span=_span(alike))
    rest = [entry for entry in burst if entry.type not in frequent]
    yield from edited(rest) if len(rest) > 1 and rest[0].watch.kind == "site" else map(_alone, rest)


def _alone(entry: Entry) -> Row:
    return Row(entry, headline(entry), entry.row.title)


def _span(entries: Sequence[Entry]) -> tuple[int, int]:
    numbers = [entry.number for entry in entries]
    return min(numbers), max(numbers)
