"""The inbox's rows. What one watch told in one go is edited as a digest is."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from watcher.api.browse import Entry
from watcher.notify.stories import page_names, stories
from watcher.web.screen import PER_SCREEN
from watcher.web.wording import headline

MOST_ENTRIES = 1000  # behind one screen
_ONE_GO = 3600.0  # seconds from one entry to the next


@dataclass(frozen=True, slots=True)
class Row:
    entry: Entry
    summary: str
    title: str | None  # of its page
    pages: Sequence[tuple[Entry, str]] = ()  # with their names, where many share its edit
    covers: Sequence[int] = ()  # the entries that have no other news


def screenful(fetch: Callable[[int], list[Entry]]) -> tuple[list[Row], Entry | None]:
    """The rows, and the last entry that they hold if more follow."""
    entries = fetch(PER_SCREEN + 1)
    rows, count = _rows(entries[:PER_SCREEN]), PER_SCREEN
    # Where entries fold into one row, the screen reaches on, so that the row has all of them.
    while len(entries) > count and count < MOST_ENTRIES and len(rows) <= 2 * PER_SCREEN:
        if not any(row.pages and row.entry.watch.id == entries[count].watch.id for row in rows):
            break
        count = min(2 * count, MOST_ENTRIES)
        entries = fetch(count + 1)
        rows = _rows(entries[:count])
    return rows, entries[count - 1] if len(entries) > count else None


def _rows(entries: Sequence[Entry]) -> list[Row]:
    return [row for burst in _bursts(entries) for row in _edited(burst)]


def _bursts(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Each stands where its newest entry does. Sites are crawled side by side, so their entries are mixed."""
    bursts: list[list[Entry]] = []
    latest: dict[tuple[int, bool], list[Entry]] = {}
    for entry in entries:
        burst = latest.get((entry.watch.id, entry.unread)) if entry.watch.kind == "site" else None
        if burst is None or abs(burst[-1].time - entry.time) > _ONE_GO:
            bursts.append(burst := [])
            latest[entry.watch.id, entry.unread] = burst
        burst.append(entry)
    return bursts


def _edited(burst: Sequence[Entry]) -> Iterator[Row]:
    if len(burst) == 1:
        yield Row(burst[0], headline(burst[0]), burst[0].row.title)
        return
    entries, events = {entry.id: entry for entry in burst}, [entry.event for entry in burst]
    found, names = stories(events), page_names(events)
    own = {story.event.id for story in found if story.kind == "own"}
    for story in found:
        if story.kind == "shared":
            pages = [(entries[event.id], names[event.id]) for event in story.pages]
            covers = [entries[event.id].number for event in story.events if event.id not in own]
            yield Row(entries[story.event.id], story.summary, None, pages, covers)
            continue
        for event in story.events:
            summary = story.summary if story.is_trimmed else headline(entries[event.id])
            yield Row(entries[event.id], summary, event.title and names[event.id])
