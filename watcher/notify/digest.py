"""A digest for people, cut to the room that a channel has."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from watcher.diff.summary import REWRITE
from watcher.model.events import Edit, Event, EventType
from watcher.notify.cards import Card, CardMaker, PageLink
from watcher.notify.language import Language, language
from watcher.notify.payload import Payload
from watcher.notify.stories import page_names, stories
from watcher.notify.wording import health, label, one_line, subject, tally, web_link
from watcher.times import zone_named

_DETAIL = 3  # edits that the leading cards show before further cards get room
_LEADING_SHARE = 2 / 3  # of the room, where not all cards fit
_OVERVIEW_FROM, _OVERVIEW_NAMES = 5, 5  # stories, and pages of each type


@dataclass(frozen=True, slots=True)
class OverviewLine:
    """A line of the overview that a long letter begins with."""

    type: EventType
    label: str
    pages: Sequence[PageLink]
    more: str


@dataclass(frozen=True, slots=True)
class Digest:
    language: Language
    title: str
    subject: str
    overview: Sequence[OverviewLine]
    cards: Sequence[Card]
    note: str | None  # about the events that were left out
    health: str | None  # of a heartbeat
    failures: Sequence[PageLink]  # with the reason as their title
    web_url: str | None


class DigestBuilder:
    """Makes a payload's digest in as much detail as fits."""

    def __init__(self, payload: Payload) -> None:
        self._parcel, self.language = payload, language(payload.settings.language)
        self.stories, self._names = stories(payload.events), page_names(payload.events)
        self._maker = cache(lambda n: CardMaker(self.stories[n], self._names, payload.settings))
        # A shared edit stands last, but it covers many pages, so it is among the last to be cut.
        shared = [n for n, story in enumerate(self.stories) if story.kind == "shared"][:2]
        self._by_priority = list(
            dict.fromkeys([*range(len(self.stories))[:3], *shared, *range(len(self.stories))])
        )
        self._titles = tally(payload.events, self.language), subject(payload.events, self.language)
        self._overview = self._overview_lines() if len(self.stories) >= _OVERVIEW_FROM else []

    def fit(self, size: Callable[[Digest], int], room: int) -> Digest:
        """The fullest digest whose size is within `room`. The weightiest cards keep their edits longest."""
        total = len(self.stories)

        def fits(count: int, detailed: int, detail: int, share: float = 1.0) -> bool:
            return size(self._cut(count, detailed, detail)) <= room * share

        if _largest_fitting(lambda n: fits(n, n, _DETAIL), total) == total:
            longest = max((len(story.edits) + len(story.events) for story in self.stories), default=0)
            return self._cut(
                total, total, _DETAIL + _largest_fitting(lambda n: fits(total, total, _DETAIL + n), longest)
            )
        detail = _DETAIL if fits(min(total, 3), 3, _DETAIL, _LEADING_SHARE) else 1
        detailed = _largest_fitting(lambda n: fits(n, n, detail, _LEADING_SHARE), total)
        count = detailed + _largest_fitting(lambda n: fits(detailed + n, detailed, detail), total - detailed)
        return self._cut(
            count,
            detailed + _largest_fitting(lambda n: fits(count, detailed + n, detail), count - detailed),
            detail,
        )

    def _cut(self, count: int, detailed: int, detail: int) -> Digest:
        """The digest with `count` cards, of which the first `detailed` show `detail` edits."""
        payload, words = self._parcel, self.language
        details = {n: detail if rank < detailed else 0 for rank, n in enumerate(self._by_priority[:count])}
        cards = [self._maker(n).card(details[n]) for n in sorted(details)]
        rest = {event.id: event for n in self._by_priority[count:] for event in self.stories[n].events}
        note = (
            words.gettext("Left out for lack of room: {tally}.", tally=tally([*rest.values()], words))
            if rest
            else None
        )
        said, failures = None, []
        if beat := payload.heartbeat:
            said = health(beat, words.time(beat.since, zone_named(payload.settings.timezone)), words)
            shown = beat.failures[: detail if detailed or not self.stories else 0]
            failures = [PageLink(one_line(failure.reason, 120), web_link(failure.url)) for failure in shown]
        return Digest(
            words, *self._titles, self._overview, cards, note, said, failures, payload.settings.web_url
        )

    def _overview_lines(self) -> list[OverviewLine]:
        lines: dict[tuple[EventType, str], dict[str, Event]] = {}
        for story in self.stories:
            if story.kind == "shared" or story.event.key is not None:
                continue
            type = story.event.type
            is_rewritten = type == "page.changed" and _is_rewrite(story.edits)
            words = self.language.gettext("Rewritten") if is_rewritten else label(type, self.language)
            lines.setdefault((type, words), {}).update((event.url, event) for event in story.events)
        return [
            OverviewLine(
                type,
                words,
                [*map(self._link, islice(pages.values(), _OVERVIEW_NAMES))],
                self._more(len(pages)),
            )
            for (type, words), pages in lines.items()
        ]

    def _link(self, event: Event) -> PageLink:
        return PageLink(one_line(self._names[event.id], 60), web_link(event.url))

    def _more(self, pages: int) -> str:
        return self.language.gettext("and {count} more", count=pages - _OVERVIEW_NAMES) * (
            pages > _OVERVIEW_NAMES
        )


def _largest_fitting(fits: Callable[[int], bool], at_most: int) -> int:
    """The largest number that fits, or 0. It doubles first, so nothing far larger is ever tried."""
    high = 1
    while high <= at_most and fits(high):
        high *= 2
    low = high // 2
    return low + bisect_left(range(low + 1, min(high, at_most + 1)), True, key=lambda n: not fits(n))


def as_text(digest: Digest, quote: Callable[[str], str] = str, link: Callable[[str], str] = str) -> str:
    """The digest as text. `quote` and `link` escape what comes from pages, for services with markup."""
    paragraphs = ["\n".join(_card_lines(card, digest.language, quote, link)) for card in digest.cards]
    if digest.note:
        paragraphs.append(digest.note)
    if digest.health:
        paragraphs.append(
            "\n".join([digest.health, *(_page_line(page, quote, link) for page in digest.failures)])
        )
    if digest.web_url:
        paragraphs.append(f"{digest.language.gettext('All changes')}: {digest.web_url}")
    return "\n\n".join(paragraphs)


def _page_line(page: PageLink, quote: Callable[[str], str], link: Callable[[str], str]) -> str:
    is_path = page.url and page.title.startswith("/")
    return "  · " + " ".join(
        filter(None, ("" if is_path else quote(page.title), page.url and link(page.url)))
    )


def _card_lines(
    card: Card, words: Language, quote: Callable[[str], str], link: Callable[[str], str]
) -> list[str]:
    # No line starts with a page's own words, so none can pass for a command, a heading or a quotation.
    _ = words.gettext
    shown = [f"{card.label}: {quote(card.heading)}" + (f" ({quote(card.watch)})" if card.watch else "")]
    if card.summary:
        shown.append(f"» {quote(card.summary)}")
    if card.model_summary:
        shown.append(f"» {_('Written by a language model')}: {quote(card.model_summary)}")
    if card.link:
        shown.append(link(card.link))
    section = ""
    for line in card.lines:
        if line.section != section:
            section = line.section
            shown.append(f"  § {quote(section) or _('Elsewhere')}")
        if line.edit.op == "changed":
            was, now = _("Was"), _("Now")
            shown += [f"  {was}: {quote(line.text('added'))}", f"  {now}: {quote(line.text('removed'))}"]
        else:
            shown.append(f"  {line.label}: {quote(line.text(''))}")
        if line.link:
            shown.append(f"  {link(line.link)}")
    if card.note:
        shown.append(f"  ({card.note})")
    shown += [_page_line(page, quote, link) for page in card.pages]
    if card.more_pages:
        shown.append(f"  · {card.more_pages}")
    return [*shown, f"{_('Details')}: {card.details}"] if card.details else shown


def _is_rewrite(edits: Sequence[Edit]) -> bool:
    """Whether many sentences changed. Small edits, such as footnote numbers, do not count."""
    sentences = (
        edit
        for edit in edits
        if edit.op != "changed" or abs(len(edit.before or "") - len(edit.after or "")) > 10
    )
    return sum(len(edit.after or edit.before or "") > 40 for edit in sentences) >= REWRITE
