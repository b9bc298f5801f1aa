"""Where a page's product stands: its headline, its buy buttons, and the parts that are about other things."""

from __future__ import annotations

import re
import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from lxml.etree import _Element as Element

from watcher.prices.offers.flat_text import FlatText
from watcher.prices.offers.stock import BUY, stated_availability
from watcher.words.senses import senses_of
from watcher.words.vocabulary import Sense

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BUTTON = re.compile("btn|button|buy|add.?to", re.IGNORECASE)
_LIKE_TITLE = 0.5
_STOCK_REACH = 1500  # characters after the headline


def likeness(one: str, other: str) -> float:
    """The share of the shorter name's trigrams that the other has too; it needs no spaces."""
    first, second = _trigrams(one), _trigrams(other)
    return len(first & second) / max(min(len(first), len(second)), 3)


def _trigrams(text: str) -> set[str]:
    letters = re.sub(r"\W+", " ", text[:300].casefold()).strip()
    return {letters[n : n + 3] for n in range(len(letters) - 2)}


class Landmarks:
    def __init__(self, flat: FlatText, titles: Sequence[str]) -> None:
        self.flat = flat
        self.headline = self._find_headline(titles)
        self.name = flat.words(self.headline) if self.headline is not None else None
        self.is_titled = any(likeness(self.name or "", title) >= _LIKE_TITLE for title in titles)
        self.start, self.end = flat.spans[self.headline] if self.headline is not None else (0, 0)
        self._around = set(self.headline.iterancestors()) if self.headline is not None else set()
        self._zones: dict[Element, frozenset[str]] = {}

    def _find_headline(self, titles: Sequence[str]) -> Element | None:
        def fitness(heading: Element) -> float:
            words = self.flat.words(heading)
            fit = max((likeness(words, title) for title in titles), default=0) * min(1, len(words) / 20)
            cues = {cue for each in (heading, *heading.iterancestors()) for cue in self.flat.cues(each)}
            return fit + 0.6 * (heading.tag == "h1") - 0.2 * ("hidden" in cues) - 0.3 * _is_link(heading)

        headings = [h for h in self.flat.root.iter(*HEADINGS[:3]) if 1 < self.flat.length(h) < 400]
        best = max(headings[:200], key=lambda heading: round(fitness(heading), 1), default=None)
        if best is not None and any(likeness(self.flat.words(best), t) >= _LIKE_TITLE for t in titles):
            return best if fitness(best) >= 0.3 + 0.3 * (best.tag != "h1") else None
        if (line := self._title_line(titles)) is not None:
            return line
        return best if best is not None and best.tag == "h1" else None

    def _title_line(self, titles: Sequence[str]) -> Element | None:
        """The element that repeats the title: older shops put a product's name in a cell, not a heading."""
        for position, line in islice(self.flat.lines(0, len(self.flat.text)), 5000):
            if any(len(title) / 2 <= len(line) < 200 and likeness(line, title) > 0.9 for title in titles):
                element = self.flat.element_at(position)
                is_plain = element.tag != "a" and not _is_link(element) and len(line) > 8
                if is_plain and self.flat.length(element) < 400:
                    return element
        return None

    def surrounds_headline(self, element: Element) -> bool:
        return element in self._around or element.tag in ("body", "html")

    def branch(self, element: Element) -> Iterator[Element]:
        """The element and its ancestors, short of those that hold the headline too."""
        for each in (element, *element.iterancestors()):
            if self.surrounds_headline(each):
                return
            yield each

    def zone(self, element: Element) -> frozenset[str]:
        """The cues of everything around the element, short of what holds the headline too."""
        unknown = []
        cues: frozenset[str] = frozenset()
        for each in self.branch(element):
            if each in self._zones:
                cues = self._zones[each]
                break
            unknown.append(each)
        for each in reversed(unknown):
            cues |= self.flat.cues(each)
            if self._is_about_others(each):
                cues |= {"others", "titled others"}
            self._zones[each] = cues
        return cues

    def _is_about_others(self, element: Element) -> bool:
        """Whether it opens with, or follows, a heading such as "You may also like"."""
        before = element.getprevious()
        for heading in (element[0] if len(element) else None, before):
            if heading is not None and 0 < self.flat.length(heading) < 80:
                if heading is before and self.flat.money_in(heading):
                    continue  # a card with a badge, such as "Recommended"
                is_heading = next(heading.iter(*HEADINGS[1:]), None) is not None
                if is_heading and senses_of(self.flat.words(heading)) & Sense.TEASER:
                    return True
        return False

    def is_aside(self, element: Element) -> bool:
        return not self.zone(element).isdisjoint(("others", "boilerplate", "hidden"))

    @cached_property
    def _buttons(self) -> dict[int, bool]:
        """The place of each buy button, and whether it can be pressed."""
        found: dict[int, bool] = {}
        end = 0  # of the last one
        for element in self.flat.root.iter("button", "input", "a", "div", "span"):
            if (at := self._icon_button_at(element)) is not None:
                found.setdefault(at, not _is_disabled(element))
            if not 0 < self.flat.length(element) < 60 or self.flat.spans[element][0] < end:
                continue
            is_named = element.tag in ("button", "input") or _BUTTON.search(element.get("class", ""))
            is_wrapper = (
                element.tag in ("div", "span")
                and next(element.iter("button", "input", "a"), None) is not None
            )
            label = self.flat.words(element) if (is_named or element.tag == "a") and not is_wrapper else ""
            if (is_named or len(label) > 8) and BUY.search(label.lower()) and not self.is_aside(element):
                start, end = self.flat.spans[element]
                found[start] = not _is_disabled(element)
        return dict(sorted(found.items()))

    def _icon_button_at(self, element: Element) -> int | None:
        """The place of a buy button that has a label but no text, within the text of its box."""
        spans = self.flat.spans
        if element.tag != "button" or element not in spans or self.flat.length(element):
            return None
        label = element.get("aria-label") or element.get("title") or ""
        box = next((each for each in element.iterancestors() if self.flat.length(each)), None)
        if box is None or not BUY.search(label.lower()) or self.is_aside(element):
            return None
        return min(spans[element][0], spans[box][1] - 1)

    @cached_property
    def buy_buttons(self) -> list[int]:
        """The positions of the buy buttons."""
        return list(self._buttons)

    @cached_property
    def _box_start(self) -> int:
        """The position of the headline, or of a box with a buy button that stands before it."""
        for at in self.buy_buttons:
            if self.start - 2 * _STOCK_REACH < at < self.start:
                boxes = [
                    each
                    for each in self.branch(self.flat.element_at(at + 1))
                    if "product" in self.flat.cues(each)
                ]
                if boxes:
                    return self.flat.spans[boxes[-1]][0]
        return self.start

    def can_buy(self, start: int | None = None, end: int | None = None) -> bool | None:
        """Whether the buy button of a stretch, by default the product's, is enabled. None without one."""
        if start is None or end is None:
            start, end = self._box_start, self.end + 2 * _STOCK_REACH
        first = bisect_left(self.buy_buttons, start)
        return next((self._buttons[at] for at in self.buy_buttons[first : first + 1] if at < end), None)

    def availability(self, start: int | None = None, end: int | None = None) -> str | None:
        """What the page states in a stretch; by default, near its headline."""
        is_near_headline = start is None
        if start is None:
            start, end = self._box_start, min(end or sys.maxsize, self.end + _STOCK_REACH)
        for position, line in self.flat.lines(start, end or start):
            if line.endswith(":") and stated_availability(line):  # the answer stands apart
                answers = self.flat.lines(position, position + len(line) + 20)
                line = " ".join(words for _, words in islice(answers, 2))
            if found := stated_availability(line):
                element = self.flat.element_at(position)
                zone = self.zone(element)
                is_linked = any(each.tag in ("a", "label") for each in self.branch(element))
                if "hidden" in zone or (is_near_headline and (self.is_aside(element) or is_linked)):
                    continue
                # Themes keep a "Sold out" badge in every page, and a size may be all that is gone.
                is_spare = "unseen" in zone or any(e.tag == "button" for e in self.branch(element))
                can_buy = self.can_buy() if is_near_headline else self.can_buy(start, end)
                if not (found == "OutOfStock" and is_spare and can_buy):
                    return found
        return None


def _is_disabled(button: Element) -> bool:
    is_named = re.search(r"(?:^|[\s_-])disabled(?:\s|$)", button.get("class", ""))
    is_off = any(each.get("disabled") is not None for each in (button, *button.iterancestors("fieldset")))
    return is_off or button.get("aria-disabled") == "true" or bool(is_named)


def _is_link(heading: Element) -> bool:
    return heading.find(".//a") is not None or next(heading.iterancestors("a"), None) is not None
