"""Groups and ranks events for a reader: an edit that many pages share stands once."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from heapq import nlargest
from typing import Literal
from urllib.parse import unquote

from watcher.diff.summary import rough_weight, summarise_ranked, weight
from watcher.diff.words import words
from watcher.model.events import Edit, Edits, Event

_SAME_EDIT, _SAME_WORD = 3, 5  # pages, from which on it is the site's edit and not theirs
_MOST_ALIKE = 5  # new, removed, moved, failing or recovered pages that get a story each
_MOST_WEIGHED = 100  # edits that are weighed in full, at about a millisecond each
_LISTED = ("page.added", "page.removed", "page.moved", "page.failing", "page.recovered")
# On the scale of diff.summary.weight, where a new item is 7 and a changed comma 0.
_WEIGHTS = {
    "page.removed": 9.5,
    "page.added": 9.0,
    "item.added": 7.0,
    "price.changed": 7.0,
    "stock.changed": 7.0,
    "item.removed": 5.0,
    "page.moved": 2.0,
    "page.flapping": 1.0,
    "page.failing": -10.0,
    "page.recovered": -11.0,
}
_SHARED = -5.0  # after each page's own news, and before outages
_TITLE_MARK = re.compile(r" [—–|·•»-] | :: |[｜_](?=[^\x00-\x7f])")


@dataclass(frozen=True, slots=True)
class Story:
    """One page's `own` news, edits `shared` by many pages, or a `list` of pages with one event type."""

    kind: Literal["own", "shared", "list"]
    events: Sequence[Event]
    edits: Edits = ()

    @property
    def event(self) -> Event:
        return self.events[0]

    @property
    def is_trimmed(self) -> bool:
        """Whether it holds other edits than its event, whose summary then does not fit."""
        return self.kind == "shared" or (self.kind == "own" and len(self.edits) < len(self.event.edits))

    @property
    def summary(self) -> str:
        return summarise_ranked(self.edits) if self.is_trimmed and self.edits else self.event.summary

    def as_event(self) -> Event:
        return replace(self.event, summary=self.summary, edits=self.edits)

    @property
    def pages(self) -> list[Event]:
        return list({event.url: event for event in self.events}.values())


def stories(events: Sequence[Event]) -> list[Story]:
    """The stories, weightiest first. Every event is in one at least, and a page's keep their order."""
    keys = _shared_keys(events)
    shared: dict[Hashable, tuple[Edit, dict[str, Event]]] = {}
    alike: dict[tuple[str, str], list[Event]] = defaultdict(list)
    found = []
    for event in events:
        if event.type in _LISTED and not event.edits:
            alike[event.watch, event.type].append(event)
            continue
        own = []
        for edit, key in zip(event.edits, keys.get(event.id) or [None] * len(event.edits), strict=True):
            if key is None:
                own.append(edit)
            else:
                first, holders = shared.setdefault(key, (edit, {}))
                holders[event.id] = event
                # One page's heading would mislead about the rest.
                if first.section not in (None, edit.section):
                    shared[key] = replace(first, section=None), holders
        if own or event.more_edits or not event.edits:
            found.append(Story("own", (event,), tuple(own)))
    for group in alike.values():
        found += [Story("list", group)] if group[_MOST_ALIKE:] else [Story("own", (one,)) for one in group]
    together: dict[tuple[str, ...], tuple[list[Event], list[Edit]]] = {}
    for edit, holders in shared.values():
        together.setdefault(tuple(holders), ([*holders.values()], []))[1].append(edit)
    found += [Story("shared", holders, tuple(edits)) for holders, edits in together.values()]
    return _ranked(found, {event.id: place for place, event in enumerate(events)})


def _shared_keys(events: Sequence[Event]) -> dict[str, list[Hashable | None]]:
    """For each edit of a changed page: what it has in common with many other pages of its host, or None."""
    hosts: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        if event.type == "page.changed":
            hosts[event.url.partition("//")[2].partition("/")[0]].append(event)
    keys: dict[str, list[Hashable | None]] = {}
    for host, changed in hosts.items():
        if len(changed) < _SAME_EDIT:
            continue
        pages: dict[Hashable, set[str]] = defaultdict(set)
        both = {
            e.id: [(_replaced_word(edit.before, edit.after), _edit_key(edit)) for edit in e.edits]
            for e in changed
        }
        for event in changed:
            for word, whole in both[event.id]:
                pages[word].add(event.url)
                pages[whole].add(event.url)
        common = {key for key, urls in pages.items() if key and len(urls) >= _SAME_WORD}
        for id, pairs in both.items():
            keys[id] = [
                (host, word) if word in common else (host, whole) if len(pages[whole]) >= _SAME_EDIT else None
                for word, whole in pairs
            ]
    return keys


def _edit_key(edit: Edit) -> Hashable:
    """What makes two pages' edits the same. A short one, such as a cell's, needs the same heading too."""
    is_short = len(edit.after or edit.before or "") < 20
    return edit.op, edit.before, edit.after, edit.link, edit.section if is_short else None


def _replaced_word(before: str | None, after: str | None) -> tuple[str, str] | None:
    """The one word that took another's place, as a release's number does in sentences that differ by page."""
    if not before or not after or len(before) > 400 or abs(len(before) - len(after)) > 20:
        return None
    old, new = before.split(), after.split()
    if len(old) != len(new):
        return None
    differing = {pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]}
    return _replaced_token(*differing.pop(), len(old) - 1) if len(differing) == 1 else None


@lru_cache(1000)
def _replaced_token(before: str, after: str, beside: int) -> tuple[str, str] | None:
    """The one word that differs between two unspaced runs, which in Chinese are whole sentences."""
    was, now = words(before), words(after)
    swaps = {pair for pair in zip(was, now, strict=False) if pair[0] != pair[1]}
    if len(was) != len(now) or beside + len(was) < 3 or len(swaps) != 1:
        return None
    (pair,) = swaps
    return pair if min(map(len, pair)) >= 3 else None  # small figures agree by chance


def _ranked(found: list[Story], places: dict[str, int]) -> list[Story]:
    # An event's edits are stored with the weightiest first.
    rough = {story.edits[0]: rough_weight(story.edits[0]) for story in found if story.edits}
    weighed = rough | {edit: weight(edit) for edit in nlargest(_MOST_WEIGHED, rough, key=rough.__getitem__)}
    weights: dict[Hashable, float] = {}
    subjects = [(s.event.url, s.event.key) if s.kind == "own" else n for n, s in enumerate(found)]
    for story, subject in zip(found, subjects, strict=True):
        if story.kind == "shared":
            score = _SHARED + weighed[story.edits[0]] / 10
        elif story.event.type in _WEIGHTS:
            score = _WEIGHTS[story.event.type]
        else:
            score = (
                weighed[story.edits[0]] + min(math.log2(len(story.edits)) / 3, 1.5) if story.edits else 4.0
            )
        score += 10 * any(edit.matters for edit in story.edits)
        weights[subject] = max(score, weights.get(subject, score))
    order = sorted(range(len(found)), key=lambda n: (-weights[subjects[n]], places[found[n].event.id]))
    return [found[n] for n in order]


def page_names(events: Sequence[Event]) -> dict[str, str]:
    """By event id: its page's title without the site's name; else its watch or, among several, its path."""
    titles: dict[str, dict[str, str]] = defaultdict(dict)
    urls: dict[str, set[str]] = defaultdict(set)
    for event in events:
        urls[event.watch].add(event.url)
        if event.title:
            titles[event.watch][event.url] = event.title
    names = {(watch, url): bare(watch) for watch, (url, *others) in urls.items() if not others}
    for watch, by_url in titles.items():
        parts = {url: _TITLE_MARK.split(title) for url, title in by_url.items()}
        often = Counter(part for split in parts.values() for part in {split[0], split[-1]})
        many = max(_SAME_EDIT, len(by_url) / 2)
        for url, split in parts.items():
            own = [part for part in split if often[part] < many]
            names[watch, url] = by_url[url] if own == split else " – ".join(own)
    return {event.id: names.get((event.watch, event.url)) or path_of(event.url) for event in events}


def bare(watch: str) -> str:
    """A watch's label without its scheme and www."""
    return re.sub(r"^https?://(www\.)?", "", watch)


def path_of(url: str) -> str:
    host, _, path = url.partition("://")[2].partition("/")
    return unquote(f"/{path}") if path else host
