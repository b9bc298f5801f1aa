"""Judging an edit by where it stands on an HTML page.

The markup makes the case that a place is noise, and the classifier can overrule it. The weaker the
markup's case, the surer the classifier must be. Inside the content, the classifier is never asked.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from lxml.etree import _Element as Element

from watcher.diff.change import Change
from watcher.diff.reasons import Reason
from watcher.diff.volatile import is_weekday_date
from watcher.errors import PageError
from watcher.model.offers import Offer
from watcher.model.watch import Watch
from watcher.noise import boxes, guards, wording
from watcher.noise.body import Body, find_body
from watcher.noise.boilerplate import Boilerplate, Regions
from watcher.noise.names import recommends, warns
from watcher.noise.unboxed import unboxed

# A suspect block is noise only if the classifier's score for content is below this.
CERTAIN = 1.1  # it need not be asked
STATED = 0.8
NAMED = 0.5
OUTSIDE = 0.2
FRINGE = 0.03

_DEEPEST = 250  # levels; below them the markup is broken, and says nothing of a place
_FEW_TEASERS = 24  # blocks
_NEVER_CONTENT = (Reason.COOKIES, Reason.ADVERT, Reason.SHARING, Reason.COUNTER, Reason.CLOCK)
_MAY_HOLD_FACTS = (Reason.HEADER, Reason.SIDEBAR, Reason.WIDGET, Reason.OUTSIDE, Reason.TEMPLATE)


@dataclass(frozen=True, slots=True)
class Suspicion:
    reason: Reason
    below: float
    box: Element | None = None


class Side:
    """One of the two versions, as a place where edits stand."""

    def __init__(self, page: Regions, watch: Watch, repeated: Callable[[str], bool] | None) -> None:
        self.page = page
        self._watch = watch
        self._repeated = repeated

    def suspicion(self, index: int, text: str, change: Change) -> Suspicion | None:
        """The case against a change, of which `text` stands in this block."""
        if not 0 < len(self.page.line(index)) <= _DEEPEST:
            return None
        found = self._in_boilerplate(index, change)
        if found is None or found.below < CERTAIN:
            found = self._worded(index, text, change) or found or self._outlying(index)
        return None if found is None or self._guarded(index, text, change, found.reason) else found

    def _in_boilerplate(self, index: int, change: Change) -> Suspicion | None:
        pieces = [piece for piece in self.page.boilerplate(index) if self._explains(piece, index, change)]
        if not pieces:
            return None
        # The most telling name, with the strongest case.
        telling = min(
            pieces, key=lambda piece: (piece.reason in _MAY_HOLD_FACTS, piece.reason is Reason.SIDEBAR)
        )
        return Suspicion(telling.reason, max(self._bar(piece, index) for piece in pieces), telling.element)

    def _explains(self, piece: Boilerplate, index: int, change: Change) -> bool:
        match piece.reason:
            case Reason.CLOCK:
                return guards.may_be_clock(change)
            case Reason.COUNTER:
                return guards.may_be_counter(change)
            case Reason.ADVERT if guards.only_figures_differ(change) and self.page.amid_content(index):
                # Adverts lead somewhere, and take turns. What sponsors pay is a price.
                return self.page.link_share(piece.blocks) > 0 or bool(self.page.blocks[index].link)
            case Reason.MENU if change.op == "added" and self.page.in_main(index):
                return not self.page.blocks[index].documents
            case Reason.FOOTER if change.op == "changed" and self.page.in_main(index):
                return not boxes.is_small_print(self.page, piece.blocks)
            case Reason.TEASER if guards.only_figures_differ(change):
                # One card that is marked "recommended" is a plan among others, and a dose is no teaser.
                held = self.page.blocks[piece.blocks.start : piece.blocks.stop][:80]
                return len({block.link for block in held} - {None}) > 1 or self._is_announced(piece, index)
            case Reason.TEASER if not self.page.link_share(piece.blocks) and self.page.amid_content(index):
                return not guards.is_reworded(change)
            case Reason.SIDEBAR if not self.page.blocks[index].link:
                # Within the content it is a fact box, a note or a shop's buy box.
                return (
                    not self.page.in_main(index)
                    and next(piece.element.iterancestors("article"), None) is None
                )
            case _:
                return True

    def _is_announced(self, piece: Boilerplate, index: int) -> bool:
        first = self.page.blocks[piece.blocks.start]
        return bool(self.page.blocks[index].link) and wording.is_teaser_heading(first.text) and not first.link

    def _bar(self, piece: Boilerplate, index: int) -> float:
        if piece.reason in _NEVER_CONTENT:
            return CERTAIN
        if piece.reason is Reason.TEASER and (piece.stated or recommends(piece.element)):
            # A long run of them may be a shop's whole range.
            return CERTAIN if piece.stated or len(piece.blocks) <= _FEW_TEASERS else NAMED
        if piece.reason in (Reason.MENU, Reason.FOOTER) and not self.page.in_main(index):
            # Two of three agree: a landmark, a main part elsewhere, and a link.
            has_main = self.page.main is not None
            if piece.stated + has_main + bool(self.page.blocks[index].linked) >= 2:
                return CERTAIN
        return STATED if piece.stated else NAMED

    def _worded(self, index: int, text: str, change: Change) -> Suspicion | None:
        if reason := unboxed(self.page, index, text, change):
            return Suspicion(reason, CERTAIN)
        block = self.page.blocks[index]
        if change.op == "changed" and self._is_above_content(index) and is_weekday_date(block.text):
            return Suspicion(Reason.CLOCK, CERTAIN)
        is_last = index >= len(self.page.blocks) - 5 and not self.page.boilerplate(index)
        if is_last and len(block.text) < 150 and wording.COPYRIGHT_LINE.match(block.text):
            return Suspicion(Reason.FOOTER, NAMED)
        return None

    def _is_above_content(self, index: int) -> bool:
        page = self.page
        return page.main is not None and not page.in_main(index) and index < min(page.titles, default=0) - 1

    def _outlying(self, index: int) -> Suspicion | None:
        page, block = self.page, self.page.blocks[index]
        inside = page.in_main(index)
        is_text = block.kind == "code" or (inside and not block.linked and len(block.text) > 40)
        if is_text or self._opens_page(index) or self._precedes_title(index) or self._is_notice(index):
            return None
        if page.main is not None and not inside and self._main_is_content:
            below = OUTSIDE
        elif self._body is None:
            below = FRINGE if page.titles and index < page.titles[0] and block.linked and not inside else 0
        elif index in self._body.text:
            return None
        else:
            below = FRINGE if inside or index in self._body.box else OUTSIDE
        if self._repeated and below and not inside and self._repeated(block.text):
            return Suspicion(Reason.TEMPLATE, NAMED if below == OUTSIDE else OUTSIDE)
        return Suspicion(Reason.OUTSIDE, below) if below else None

    def _is_notice(self, index: int) -> bool:
        """A closure or a recall is put above the content so that nobody misses it."""
        block = self.page.blocks[index]
        if not 30 <= len(block.text) <= 1000 or 2 * block.linked > len(block.text):
            return False
        return any(map(warns, islice(self.page.line(index), 3))) and not wording.TECHNICAL.search(block.text)

    def _precedes_title(self, index: int) -> bool:
        """A note on the whole text may stand right above its title."""
        block = self.page.blocks[index]
        is_sentence = len(block.text) > 40 and 2 * block.linked < len(block.text) and block.text[-1] in ".。"
        return is_sentence and index + 1 in self.page.titles[:3]

    def _opens_page(self, index: int) -> bool:
        """The title, and the text right below it."""
        page, block = self.page, self.page.blocks[index]
        is_sentence = len(block.text) > 40 and block.text[-1] in ".!?。"
        if block.linked == len(block.text) and not is_sentence:
            return False
        return any(
            0 <= index - title <= (3 if is_sentence else 1)
            and all(piece.reason not in (Reason.WIDGET, Reason.COOKIES) for piece in page.boilerplate(title))
            for title in page.titles[:3]
        )

    def _guarded(self, index: int, text: str, change: Change, reason: Reason) -> bool:
        block = self.page.blocks[index]
        if reason in _NEVER_CONTENT:
            return False
        if self._opens_page(index) and (reason in _MAY_HOLD_FACTS or len(block.text) > 40):
            return True
        names = " ".join(each.get("class", "") for each in islice(self.page.line(index), 3))
        figures = guards.figures_differ(change)
        price = guards.is_price(text, names) and (figures or change.op in ("added", "removed"))
        if reason in _MAY_HOLD_FACTS and block.documents:
            return True
        unlinked = 2 * block.linked < len(block.text)
        if figures and reason in (Reason.MENU, Reason.FOOTER) and self.page.amid_content(index):
            return price or (unlinked and reason is Reason.FOOTER and not block.link)
        if reason is Reason.SIDEBAR and unlinked and not block.link and guards.is_stated_figure(change):
            return True
        if reason in _MAY_HOLD_FACTS and change.op == "changed" and unlinked:
            fact = (
                price
                or guards.is_stock(text)
                or (figures and (block.kind == "cell" or guards.is_hours(text)))
            )
            if not block.link and (fact or (figures and guards.is_deadline(text))):
                return True
        if any(piece.reason is Reason.TEASER and piece.stated for piece in self.page.boilerplate(index)):
            return False  # on a page that sells nothing itself, the first offer is a teaser's
        return price and any(
            offer.price and guards.states_amount(text, offer.price) for offer in self._own_offer
        )

    @cached_property
    def _body(self) -> Body | None:
        return find_body(self.page)

    @cached_property
    def _main_is_content(self) -> bool:
        """Some pages put `main` around a hero, or around next to nothing."""
        return self._body is None or self.page.in_main(self._body.text[len(self._body.text) // 2])

    @cached_property
    def _own_offer(self) -> Sequence[Offer]:
        from watcher.prices.offers.find import find_offers

        try:
            return find_offers(self.page.version, self._watch)[:1]
        except PageError:
            return ()


def judge_places(changes: Sequence[Change], old: Side, new: Side, model_path: Path | None) -> None:
    """Give a reason to each change whose every block, on both sides, stands in noise."""
    cases: list[tuple[Change, dict[Side, list[tuple[int, Suspicion]]]]] = []
    for change in changes:
        case: dict[Side, list[tuple[int, Suspicion]]] = {new: [], old: []}
        for side, index in [*((new, j) for j in change.new), *((old, i) for i in change.old)]:
            text = change.after if side is new else change.before
            if (suspicion := side.suspicion(index, text or "", change)) is None:
                break
            case[side].append((index, suspicion))
        else:
            cases.append((change, case))
    for side in (new, old):
        # Classifying a page is dear, and a text that was reworded where it stands has one place.
        doubtful = (case[side] for change, case in cases if side is new or change.op != "changed")
        asked = sorted({index for blocks in doubtful for index, each in blocks if each.below < CERTAIN})
        scores = dict(zip(asked, _scores(side, asked, model_path), strict=True))
        cases = [
            (change, case)
            for change, case in cases
            if all(scores.get(index, 0) < each.below for index, each in case[side])
        ]
    for change, case in cases:
        _, suspicion = (case[new] or case[old])[0]
        change.reason, change.box = suspicion.reason, suspicion.box


def _scores(side: Side, indexes: list[int], model_path: Path | None) -> list[float]:
    if not indexes:
        return []
    from watcher.documents.classifier.model import load_model

    return load_model(model_path).content_scores(side.page.version, indexes)
