"""What a digest for people shows, cut to the room that a channel has."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from watcher.diff.words import Mark, mark
from watcher.model.events import Edit, Event, EventType
from watcher.notify.sample import is_sample

# For each type: its label, and what one and several of them are called.
_WORDS: dict[EventType, tuple[str, str, str]] = {
    "page.changed": ("Changed", "page changed", "pages changed"),
    "price.changed": ("Price", "price change", "price changes"),
    "stock.changed": ("Stock", "stock change", "stock changes"),
    "item.changed": ("Changed", "item changed", "items changed"),
    "item.added": ("New item", "new item", "new items"),
    "item.removed": ("Removed", "item removed", "items removed"),
    "page.added": ("New page", "new page", "new pages"),
    "page.removed": ("Removed", "page removed", "pages removed"),
    "page.moved": ("Moved", "page moved", "pages moved"),
    "page.flapping": ("Flapping", "page flapping", "pages flapping"),
    "page.failing": ("Failing", "page failing", "pages failing"),
    "page.recovered": ("Recovered", "page recovered", "pages recovered"),
}
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_CONTEXT = 120  # characters kept on each side of a change
_LONGEST = 600  # characters of one changed run
_MOST_ALIKE = 5
_LEAST_LINE = 4  # no event or edit takes less room, which bounds how many are tried


@dataclass(frozen=True)
class Line:
    """An edit as it is shown."""

    edit: Edit

    @cached_property
    def section(self) -> str:
        return one_line(self.edit.section or "", 150)

    @cached_property
    def link(self) -> str | None:
        return web_link(self.edit.link)

    @cached_property
    def marks(self) -> list[Mark]:
        """Its words, with long unchanged stretches folded so that the change itself shows."""
        edit = self.edit
        if edit.op == "moved":
            return [("same", one_line(edit.after or edit.before or "", 2 * _CONTEXT))]
        marks = mark(edit.before, edit.after)
        shown: list[Mark] = []
        for index, (kind, text) in enumerate(marks[:40]):
            if kind != "same":
                text = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
            elif len(text) > 2 * _CONTEXT:
                text = f"{text[:_CONTEXT] if index else ''}…{text[-_CONTEXT:] if marks[index + 1 :] else ''}"
            shown.append((kind, _CONTROLS.sub(" ", text)))
        return [*shown, ("same", "…")] if marks[40:] else shown

    def text(self, without: str) -> str:
        return " ".join("".join(text for kind, text in self.marks if kind != without).split())


@dataclass(frozen=True, slots=True)
class Item:
    """An event as it is shown."""

    event: Event
    label: str
    watch: str
    summary: str
    link: str | None
    lines: Sequence[Line]
    note: str | None  # about its edits that were left out
    details: str | None  # its page in `watcher serve`


@dataclass(frozen=True, slots=True)
class Digest:
    title: str
    items: Sequence[Item]
    note: str | None  # about the events that were left out
    web_url: str | None


def one_line(text: str, most: int) -> str:
    text = " ".join(_CONTROLS.sub(" ", text[: 4 * most]).split())
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def web_link(url: str | None) -> str | None:
    """Only a web address may become a link."""
    usable = url and len(url) <= 2000 and url.lower().startswith(("http://", "https://"))
    return _CONTROLS.sub("", url).replace(" ", "%20") if url and usable else None


def tally(events: Sequence[Event]) -> str:
    counts = Counter(event.type for event in events)
    return ", ".join(
        f"{count:,} {words[1 if count == 1 else 2]}"
        for type, words in _WORDS.items()
        if (count := counts[type])
    )


def subject(events: Sequence[Event]) -> str:
    if len(events) > 1:
        watches = list(dict.fromkeys(one_line(_bare(event.watch), 40) for event in events))
        return one_line(f"{tally(events)}: {', '.join(watches[:3])}{', …' if watches[3:] else ''}", 150)
    event = events[0]
    state = (
        ""
        if event.type.endswith((".changed", ".added", ".removed"))
        else f" ({_WORDS[event.type][0].lower()})"
    )
    return one_line(f"{one_line(_bare(event.watch), 60)}{state} – {event.summary}", 150)


def _bare(watch: str) -> str:
    return re.sub(r"^https?://(www\.)?", "", watch)


def fit(events: Sequence[Event], web_url: str | None, size: Callable[[Digest], int], room: int) -> Digest:
    """The fullest digest whose size is within `room`. Edits give way first, then whole events."""
    title, groups = tally(events), _grouped(events)
    events = [_speaking_for(group) for group in groups]
    events_at_most = min(len(events), room // (5 * _LEAST_LINE) + 1)
    lines = [[Line(edit) for edit in event.edits] for event in events[:events_at_most]]

    def cut(count: int, edits: int) -> Digest:
        items = [_item(event, lines[index][:edits], web_url) for index, event in enumerate(events[:count])]
        rest = [event for group in groups[count:] for event in group]
        note = f"Left out for lack of room: {tally(rest)}." if rest else None
        return Digest(title, items, note, web_url)

    def too_big(count: int, edits: int) -> bool:
        least = sum(min(len(own), edits) for own in lines[:count]) * _LEAST_LINE
        return least > room or size(cut(count, edits)) > room

    if events_at_most < len(events) or too_big(len(events), 0):
        return cut(bisect_left(range(1, events_at_most + 1), True, key=lambda count: too_big(count, 0)), 0)
    most = max(map(len, lines))
    if not too_big(len(events), most):
        return cut(len(events), most)
    return cut(len(events), bisect_left(range(1, most), True, key=lambda edits: too_big(len(events), edits)))


def _grouped(events: Sequence[Event]) -> list[list[Event]]:
    """An outage must not crowd out a change: it comes last, and a whole site's is told as one."""
    groups: list[list[Event]] = []
    outages: dict[tuple[str, str], list[Event]] = {}
    for event in events:
        if event.type in ("page.failing", "page.recovered"):
            outages.setdefault((event.watch, event.type), []).append(event)
        else:
            groups.append([event])
    for alike in outages.values():
        groups += [alike] if len(alike) > _MOST_ALIKE else [[event] for event in alike]
    return groups


def _speaking_for(group: Sequence[Event]) -> Event:
    first, *others = group
    return replace(first, summary=f"{first.summary} (and {len(others):,} more pages)") if others else first


def _item(event: Event, lines: Sequence[Line], web_url: str | None) -> Item:
    rest = len(event.edits) - len(lines) + event.more_edits
    note = f"{rest:,}{' more' if lines else ''} edit{'' if rest == 1 else 's'} left out" if rest else None
    label, watch = _WORDS[event.type][0], one_line(_bare(event.watch), 120)
    summary = one_line(event.summary.removeprefix(f"{label}: "), 300)
    if _RIGHT_TO_LEFT.search(summary):  # else the two sides change places, and the arrow does not turn
        summary = "\u200e" + summary.replace(" → ", "\u200e → \u200e")
    details = f"{web_url}/changes/{event.id}" if web_url and not is_sample(event) else None
    return Item(event, label, watch, summary, web_link(event.url), lines, note, details)


def as_text(digest: Digest, quote: Callable[[str], str] = str, link: Callable[[str], str] = str) -> str:
    """`quote` and `link` disarm what comes from pages, for services that would read it as markup."""
    paragraphs = ["\n".join(_item_lines(item, quote, link)) for item in digest.items]
    if digest.note:
        paragraphs.append(digest.note)
    if digest.web_url:
        paragraphs.append(f"All changes: {digest.web_url}")
    return "\n\n".join(paragraphs)


def _item_lines(item: Item, quote: Callable[[str], str], link: Callable[[str], str]) -> list[str]:
    # No line starts with a page's own words, so none can pass for a command, a heading or a quotation.
    shown = [f"{item.label}: {quote(item.watch)}", f"» {quote(item.summary)}"]
    if item.link:
        shown.append(link(item.link))
    section = ""
    for line in item.lines:
        if line.section != section:
            section = line.section
            shown.append(f"  § {quote(section) or 'Elsewhere'}")
        if line.edit.op == "changed":
            shown += [f"  Was: {quote(line.text('added'))}", f"  Now: {quote(line.text('removed'))}"]
        else:
            shown.append(f"  {line.edit.op.capitalize()}: {quote(line.text(''))}")
        if line.link:
            shown.append(f"  {link(line.link)}")
    if item.note:
        shown.append(f"  ({item.note})")
    return [*shown, f"Details: {item.details}"] if item.details else shown
