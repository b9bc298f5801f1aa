"""A page's text as one string, with the way back from any place in it to its element."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise

from lxml import etree
from lxml.etree import _Element as Element

from watcher.documents.html.hidden import hides
from watcher.documents.outline import shape
from watcher.documents.regions import regions_of
from watcher.documents.text import normalise
from watcher.prices.offers.cues import is_price_caption, name_cues
from watcher.prices.offers.money import SEAM, Money, plain_figures, scan
from watcher.prices.offers.styles import struck_by_styles

_UNSEEN = frozenset(
    {"head", "script", "style", "template", "noscript", "svg", "select", "textarea", "iframe"}
)
_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "data", "del", "em", "font", "i", "ins", "label", "mark", "meta", "s"}
    | {"small", "span", "strike", "strong", "sub", "sup", "u", "img", "link", "nobr", "wbr"}
)
_TAG_CUES = {**dict.fromkeys(("s", "del", "strike"), "struck"), "ins": "present"}
_REGION_CUES = {
    "teaser": {"others", "neighbours"},
    "carousel": {"others"},
    **{
        name: {"boilerplate"}
        for name in ("nav", "menu", "contentinfo", "footer", "dialog", "filter", "cookies")
    },
}
_NAMING = ("class", "id", "itemprop", "data-testid", "data-test", "data-qa", "data-price-type")
_CENTS_NAME = re.compile("fraction|decimal|cents?\\b|pence|penny", re.IGNORECASE)
_CONTROLS = ("a", "button", "label", "li", "option")
_SPACES = re.compile(r"[^\S\xa0\u202f\u2009]+")
_RANGE = re.compile(r"[.,]\d\d[\s\x01]{0,3}[-–—][\s\x01]{0,3}\d[\d\s.,]*[.,]\d\d\D+")  # 5,00 – 9,00 €
_INVISIBLE = re.compile("[\x00-\x08\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\xad]")


class FlatText:
    """A page's text. Lines end in a newline, and a SEAM stands between the texts of inline elements."""

    def __init__(self, root: Element, excluded: Collection[Element], local: str | None) -> None:
        self.root = root
        self.local = local
        self.spans: dict[Element, tuple[int, int]] = {}
        self._starts: list[int] = []
        self._owners: list[Element] = []
        self._cues: dict[Element, frozenset[str]] = {}
        self._struck = struck_by_styles(root)
        self.text = "".join(self._pieces(excluded))

    def _pieces(self, excluded: Collection[Element]) -> Iterator[str]:
        length, joint, spaced = 0, "\n", False
        walk = etree.iterwalk(self.root, events=("start", "end", "comment", "pi"))
        for event, element in walk:
            owner, text = element.getparent(), element.tail
            if event == "start":
                self.spans[element] = (length, length)
                if element.tag in _UNSEEN or element in excluded:
                    walk.skip_subtree()
                    continue
                is_button = element.tag == "input" and element.get("type") in ("submit", "button", "image")
                owner, text = element, element.get("value") if is_button else element.text
            elif event == "end":
                self.spans[element] = (self.spans[element][0], length)
            if event in ("start", "end") and element.tag not in _UNSEEN:
                joint = "\n" if element.tag not in _INLINE else joint or SEAM
            if not text or owner is None:
                continue
            text = _SPACES.sub(" ", plain_figures(_INVISIBLE.sub("", text)))
            spaced = spaced or text.startswith(" ")
            if words := text.strip(" "):
                piece = (" " if spaced and joint != "\n" else "") + joint + words
                self._starts.append(length)
                self._owners.append(owner)
                length += len(piece)
                joint, spaced = "", text.endswith(" ")
                yield piece

    @cached_property
    def money(self) -> list[Money]:
        """The amounts with a currency, and the bare numbers that a class or a caption calls a price."""
        found = list(scan(self.text, self.local, is_cents=self._is_cents))
        for n, (low, high) in enumerate(pairwise(found)):
            if high.marked and not low.marked and _RANGE.fullmatch(self.text, low.end - 3, high.end):
                found[n] = replace(low, currency=high.currency, marked=True)
        return [money for money in found if money.marked or self._is_named_price(money)]

    def _is_cents(self, whole: int, cents: int) -> bool | None:
        """Whether two digits are raised behind a number, or stand apart from it. None if nothing shows it."""
        first, second = self.element_at(whole), self.element_at(cents)
        near = [second, *islice(second.iterancestors(), 1)]
        if any(each.tag == "sup" or _CENTS_NAME.search(each.get("class", "")) for each in near):
            return True
        if any(each.tag in _CONTROLS and not self.holds(each, whole) for each in near):
            return False
        twin = second.getnext()
        if twin is not None and shape(twin) == shape(second) and self.words(twin).isdecimal():
            return False  # a row of sizes
        if "\n" not in self.text[whole:cents]:
            return None
        # Boxes of their own are one price only where a box holds them, and little else.
        box = next((each for each in (first, *first.iterancestors()) if self.holds(each, cents)), self.root)
        is_tight = self.length(box) < 25 and len(re.findall(r"\d+", self.words(box))) < 4
        return None if is_tight and first.tag != "p" else False

    def _is_named_price(self, money: Money) -> bool:
        if self._follows_caption(money):
            return True
        element = self.element_at(money.at)
        for holder in islice((element, *element.iterancestors()), 2 + (element.tag in _INLINE)):
            if "price" in self.cues(holder):
                start, end = self.spans[holder]
                rest = self.text[start : money.start] + self.text[money.end : end]
                return end - start < 40 and not re.search(r"[\d%(#]|\w{5}|(?i:sku|ref|art|ean)", rest)
        return False

    def _follows_caption(self, money: Money) -> bool:
        """Whether it stands as in "Price: 1200", where a style sheet draws the currency."""
        if self.text[money.end : money.end + 2].strip(f" {SEAM}")[:1] not in ("", "\n"):
            return False
        before = self.text[max(0, money.start - 30) : money.start].replace(SEAM, "").rstrip()
        return before.endswith((":", "：")) and is_price_caption(before[:-1].rpartition("\n")[2])

    def money_in(self, element: Element) -> list[Money]:
        start, end = self.spans.get(element, (0, 0))
        first = bisect_left(self.money, start, key=lambda money: money.at)
        return self.money[first : bisect_left(self.money, end, key=lambda money: money.at)]

    def element_at(self, position: int) -> Element:
        return self._owners[bisect_right(self._starts, position) - 1]

    def block_of(self, element: Element) -> Element:
        return next(
            (each for each in (element, *element.iterancestors()) if each.tag not in _INLINE), element
        )

    def length(self, element: Element) -> int:
        start, end = self.spans.get(element, (0, 0))
        return end - start

    def holds(self, element: Element, position: int) -> bool:
        start, end = self.spans.get(element, (0, 0))
        return start <= position < end

    def words(self, element: Element) -> str:
        return self.between(*self.spans.get(element, (0, 0)))

    def between(self, start: int, end: int) -> str:
        return normalise(self.text[start:end].replace(SEAM, ""))

    def lines(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """The runs of text in a stretch, each with its position."""
        for run in re.compile(f"[^\n{SEAM}]+").finditer(self.text, max(0, start), end):
            if words := normalise(run[0]):
                yield run.start(), words

    def cues(self, element: Element) -> frozenset[str]:
        """What the element's own tag, names and style say about it."""
        if (known := self._cues.get(element)) is None:
            known = name_cues(" ".join(filter(None, map(element.get, _NAMING))))
            known = known.union(*(_REGION_CUES.get(region, ()) for region in regions_of(element)))
            style = element.get("style", "")
            is_struck = "line-through" in style or element in self._struck
            if cue := "struck" if is_struck else _TAG_CUES.get(str(element.tag)):
                known |= {cue}
            if element.get("hidden") is not None or hides(style):
                known |= {"hidden"}
            self._cues[element] = known
        return known
