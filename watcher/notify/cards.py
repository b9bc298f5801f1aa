"""A story as a digest shows it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from watcher.config.settings import Settings
from watcher.diff.words import Mark
from watcher.model.alerts import Alert
from watcher.model.events import Edit, EventType
from watcher.notify.language import language
from watcher.notify.sample import is_sample
from watcher.notify.stories import Story, bare
from watcher.notify.struck import mark_words
from watcher.notify.wording import CONTROLS, headline, label, one_line, tally, web_link
from watcher.times import zone_named

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_QUOTED = re.compile("([“«])([^“”«»]+)([”»])")
_CONTEXT = 120  # characters kept on each side of a change
_LONGEST = 600  # characters of one changed run
_PAGES_TO_AN_EDIT = 3  # they take about the same room
_MOST_SHARING = 30  # pages named for an edit that they share


@dataclass(frozen=True)
class Line:
    """An edit as it is shown."""

    edit: Edit
    label: str

    @cached_property
    def section(self) -> str:
        return one_line(self.edit.section or "", 150)

    @cached_property
    def link(self) -> str | None:
        return web_link(self.edit.link)

    @cached_property
    def marks(self) -> list[Mark]:
        """The edit's runs of words, with long unchanged ones shortened."""
        edit = self.edit
        if edit.op == "moved":
            return [("same", one_line(edit.after or edit.before or "", 2 * _CONTEXT))]
        marks = mark_words(edit.before, edit.after)
        shown: list[Mark] = []
        for index, (kind, text) in enumerate(marks[:40]):
            if kind != "same":  # not `one_line`: the spaces at a run's ends part it from the next
                text = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
            elif len(text) > 2 * _CONTEXT:
                text = f"{text[:_CONTEXT] if index else ''}…{text[-_CONTEXT:] if marks[index + 1 :] else ''}"
            shown.append((kind, CONTROLS.sub(" ", text)))
        return [*shown, ("same", "…")] if marks[40:] else shown

    def text(self, without: str) -> str:
        return " ".join("".join(text for kind, text in self.marks if kind != without).split())


@dataclass(frozen=True, slots=True)
class PageLink:
    title: str
    url: str | None


@dataclass(frozen=True, slots=True)
class Card:
    type: EventType
    label: str
    heading: str
    watch: str  # empty where the heading says it
    time: str
    summary: str
    model_summary: str
    link: str | None
    details: str | None  # its page in `watcher serve`
    lines: Sequence[Line] = ()
    note: str | None = None  # about its edits that were left out
    pages: Sequence[PageLink] = ()
    more_pages: str | None = None


class CardMaker:
    """Makes one story's card in more or less detail. Fitting a digest asks many times, so parts are kept."""

    def __init__(self, story: Story, names: Mapping[str, str], settings: Settings) -> None:
        self._story, self._names, self._settings = story, names, settings
        self._language = language(settings.language)
        self._lines: list[Line] = []
        self._pages = [] if story.kind == "own" else story.pages

    def card(self, detail: int) -> Card:
        """The card with at most `detail` edits."""
        story, words = self._story, self._language
        self._lines += [Line(edit, label(edit.op, words)) for edit in story.edits[len(self._lines) : detail]]
        lines, note = self._lines[:detail], None
        if rest := len(story.edits) - len(lines) + (story.event.more_edits if story.kind == "own" else 0):
            note = (
                words.ngettext("{count} more edit left out", "{count} more edits left out", rest)
                if lines
                else words.ngettext("{count} edit left out", "{count} edits left out", rest)
            )
        most = min(detail * _PAGES_TO_AN_EDIT, _MOST_SHARING if story.kind == "shared" else len(self._pages))
        pages = [PageLink(one_line(self._names[e.id], 100), web_link(e.url)) for e in self._pages[:most]]
        others = len(self._pages) - len(pages) if pages else 0
        more = words.ngettext("and {count} more page", "and {count} more pages", others) if others else None
        return replace(self._summary_card, lines=lines, note=note, pages=pages, more_pages=more)

    @cached_property
    def _summary_card(self) -> Card:
        story, words, settings = self._story, self._language, self._settings
        event, is_own = story.event, story.kind == "own"
        watches = list(dict.fromkeys(one.watch for one in story.events))
        watch = one_line(bare(event.watch) if len(watches) == 1 else bare(event.url).partition("/")[0], 120)
        heading, summary = self._texts(watch)
        if " → " in summary and _RIGHT_TO_LEFT.search(summary):  # else the sides swap, and the arrow stays
            summary = "\u200e" + summary.replace(" → ", "\u200e → \u200e")
        if words.is_right_to_left:  # or a quotation in another script tangles with the words around it
            summary = _QUOTED.sub("\\1\u2068\\2\u2069\\3", summary)
        has_page = settings.web_url and story.kind != "list" and not is_sample(event)
        return Card(
            event.type,
            label(event.type, words),
            heading,
            "" if watch == heading or (is_own and event.watch == event.url) else watch,
            words.time(event.time, zone_named(settings.timezone)),
            summary,
            one_line(event.model_summary or "", 400) if is_own and isinstance(event, Alert) else "",
            web_link(event.url) if is_own else None,
            f"{settings.web_url}/changes/{event.id}" if has_page else None,
        )

    def _texts(self, watch: str) -> tuple[str, str]:
        """The heading and the summary."""
        story, words = self._story, self._language
        event = story.event
        summary = one_line(headline(story, words), 300)
        if story.kind == "shared":
            count = len(self._pages)
            return words.ngettext("The same on {count} page", "The same on {count} pages", count), summary
        if story.kind == "list":
            return tally(self._pages, words), summary if event.type == "page.failing" else ""
        if event.key is not None:
            return watch, summary
        heading = one_line(self._names[event.id], 150)
        if event.title and summary == one_line(event.title, 300):  # a new or removed page's says no more
            return heading, one_line(event.text or "", 300) if event.type == "page.added" else ""
        return heading, summary
