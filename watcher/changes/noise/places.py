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

from watcher.changes.change import Change
from watcher.changes.noise import guards
from watcher.changes.noise.body import Body, find_body
from watcher.changes.noise.furniture import Furnished, Furniture, is_teaser_heading
from watcher.changes.reasons import Reason
from watcher.errors import PageError
from watcher.model.offers import Offer
from watcher.model.watch import Watch

# A suspect block is noise only if the classifier's score for content is below this.
CERTAIN = 1.1  # it need not be asked
STATED = 0.8
NAMED = 0.5
OUTSIDE = 0.2
FRINGE = 0.03

_NEVER_CONTENT = (Reason.COOKIES, Reason.ADVERT, Reason.SHARING, Reason.COUNTER)
_MAY_HOLD_FACTS = (Reason.HEADER, Reason.SIDEBAR, Reason.WIDGET, Reason.OUTSIDE, Reason.TEMPLATE)


@dataclass(frozen=True, slots=True)
class Suspicion:
    reason: Reason
    below: float


class Side:
    """One of the two versions, as a place where edits stand."""

    def __init__(self, page: Furnished, watch: Watch, repeated: Callable[[str], bool] | None) -> None:
        self.page = page
        self._watch = watch
        self._repeated = repeated

    def suspicion(self, index: int, change: Change) -> Suspicion | None:
        if self.page.blocks[index].element is None:
            return None
        furniture = self.page.furniture(index)
        found = self._furnished(index, furniture, change) or self._teaser(index) or self._outlying(index)
        return None if found is None or self._guarded(index, change, found, furniture) else found

    def _furnished(self, index: int, furniture: list[Furniture], change: Change) -> Suspicion | None:
        block, inside = self.page.blocks[index], self.page.in_main(index)
        found = []
        for piece in furniture:
            if piece.reason is Reason.CLOCK and not _only_ticks(change):
                continue
            if piece.reason is Reason.COUNTER and not guards.only_figures_differ(change):
                continue
            if piece.reason is Reason.SIDEBAR and not block.link and self._within_content(index, piece):
                continue  # a fact box, a note or a shop's buy box
            if piece.reason in _NEVER_CONTENT or piece.reason is Reason.CLOCK:
                below = CERTAIN
            elif piece.stated and piece.reason in (Reason.MENU, Reason.FOOTER) and not inside:
                below = CERTAIN if self.page.main is not None or block.linked else STATED
            else:
                below = STATED if piece.stated else NAMED
            found.append(Suspicion(piece.reason, below))
        if not found:
            return None
        # The most telling name, with the strongest case.
        reason = min((each.reason for each in found), key=lambda reason: reason in _MAY_HOLD_FACTS)
        return Suspicion(reason, max(each.below for each in found))

    def _within_content(self, index: int, piece: Furniture) -> bool:
        return self.page.in_main(index) or next(piece.element.iterancestors("article"), None) is not None

    def _teaser(self, index: int) -> Suspicion | None:
        """A link under a heading such as "You may also like", with no box around the two."""
        block = self.page.blocks[index]
        if (
            len(block.section) > 1
            and block.link
            and not block.documents
            and 2 * block.linked > len(block.text)
        ):
            if is_teaser_heading(block.section[-1]):
                return Suspicion(Reason.TEASER, NAMED)
        return None

    def _outlying(self, index: int) -> Suspicion | None:
        page, block = self.page, self.page.blocks[index]
        inside = page.in_main(index)
        if (inside and not block.linked and len(block.text) > 40) or self._follows_title(index):
            return None
        if page.main is not None and not inside and page.size(page.everything) > 0 and self._main_is_content:
            below = OUTSIDE
        elif self._body is None:
            below = FRINGE if page.titles and index < page.titles[0] and block.linked and not inside else 0
        elif index in self._body.text:
            return None
        elif index in self._body.box:
            below = FRINGE
        else:
            below = FRINGE if inside else OUTSIDE
        if self._repeated and not inside and self._repeated(block.text):
            return Suspicion(Reason.TEMPLATE, NAMED if below == OUTSIDE else OUTSIDE if below else FRINGE)
        return Suspicion(Reason.OUTSIDE, below) if below else None

    def _follows_title(self, index: int) -> bool:
        """The title, and the text that opens the page below it."""
        blocks = self.page.blocks
        if blocks[index].linked == len(blocks[index].text):
            return False
        return any(
            0 <= index - title <= (1 if len(blocks[index].text) < 40 else 3) for title in self.page.titles[:3]
        )

    def _guarded(self, index: int, change: Change, found: Suspicion, furniture: list[Furniture]) -> bool:
        block = self.page.blocks[index]
        text = (
            change.after
            if change.new and self.page.blocks[index].text.find(change.after or "") >= 0
            else change.before
        ) or ""
        if found.reason in _NEVER_CONTENT:
            return False
        names = " ".join(each.get("class", "") for each in islice(self.page.line(index), 3))
        price = guards.is_price(text, names) and (guards.figures_differ(change) or change.op != "changed")
        if found.reason in _MAY_HOLD_FACTS:
            if block.documents or self._follows_title(index):
                return True
            if 2 * block.linked < len(block.text) and not block.link and change.op != "moved":
                if change.op == "changed" and (price or guards.is_stock(text)):
                    return True
                if guards.is_deadline(text) and guards.figures_differ(change):
                    return True
                if (
                    block.kind == "cell"
                    and found.reason is not Reason.WIDGET
                    and guards.figures_differ(change)
                ):
                    return True
        elif self._follows_title(index) and len(block.text) > 40 and found.reason is not Reason.FOOTER:
            return True
        return price and any(
            offer.price and guards.states_amount(text, offer.price) for offer in self._own_offer
        )

    @cached_property
    def _body(self) -> Body | None:
        return find_body(self.page)

    @cached_property
    def _main_is_content(self) -> bool:
        """Some pages put `main` around a hero, or around next to nothing."""
        page = self.page
        return self._body is None or page.in_main(self._body.text[len(self._body.text) // 2])

    @cached_property
    def _own_offer(self) -> Sequence[Offer]:
        try:
            from watcher.documents.offers.find import find_offers
        except ImportError:
            return ()
        try:
            return find_offers(self.page.version, self._watch)[:1]
        except PageError:
            return ()


def _only_ticks(change: Change) -> bool:
    return change.op == "changed" and not guards.is_deadline(change.after or "")


def judge_places(changes: Sequence[Change], old: Side, new: Side, model_path: Path | None) -> None:
    """Give a reason to each change whose every block, on both sides, stands in noise."""
    cases: list[tuple[Change, dict[Side, list[tuple[int, Suspicion]]]]] = []
    for change in changes:
        case: dict[Side, list[tuple[int, Suspicion]]] = {new: [], old: []}
        for side, index in [*((new, j) for j in change.new), *((old, i) for i in change.old)]:
            if (suspicion := side.suspicion(index, change)) is None:
                break
            case[side].append((index, suspicion))
        else:
            cases.append((change, case))
    for side in (new, old):
        asked = sorted({index for _, case in cases for index, each in case[side] if each.below < CERTAIN})
        scores = dict(zip(asked, _scores(side, asked, model_path), strict=True))
        cases = [
            (change, case)
            for change, case in cases
            if all(scores.get(index, 0) < each.below for index, each in case[side])
        ]
    for change, case in cases:
        change.reason = (case[new] or case[old])[0][1].reason


def _scores(side: Side, indexes: list[int], model_path: Path | None) -> list[float]:
    if not indexes:
        return []
    try:
        from watcher.documents.classifier.model import load_model

        load_model(model_path)
    except Exception:
        return [0.1] * len(indexes)
    return load_model(model_path).content_scores(side.page.version, indexes)
