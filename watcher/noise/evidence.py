"""All that the judge is shown of each edit."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from watcher.diff.cards import slot_of
from watcher.diff.change import Change
from watcher.documents.listing import Listing
from watcher.noise.places import block_features, card_features, label_of, place_features
from watcher.noise.wording import Difference, Features, wording_features

SCORE = "score"
_NEAR = 2  # blocks
_OPS = {"changed": 0, "added": 1, "moved": 1, "removed": 2}


@dataclass(frozen=True, slots=True)
class Case:
    change: Change
    page: Listing  # the newer version, unless the text has gone
    index: int
    words: Difference
    label: str
    features: Features  # one that does not apply is left out

    @property
    def is_placed(self) -> bool:
        return "position" in self.features


def gather(
    changes: Sequence[Change], old: Listing, new: Listing, *, placed: bool, past: Container[str] = ()
) -> list[Case]:
    """Without `placed`, all is content wherever it stands. `past` has the texts of earlier edits."""
    turnover = Counter((change.card.kind, change.op) for change in changes if change.whole and change.card)
    growth = {turnover[kind, "added"] - turnover[kind, "removed"] for kind, _ in turnover} | set(
        turnover.values()
    )
    sides = [(new, change.new[0]) if change.new else (old, change.old[0]) for change in changes]
    slots = [_slot(change, *side) for change, side in zip(changes, sides, strict=True)]
    moving, cases = Counter(slots), []
    # A notice comes as a heading, a sentence and a link, and no one of them says that it is one.
    added = {index for change in changes if change.op == "added" and not change.whole for index in change.new}
    fresh = {index: max(0, len(new.blocks[index].text) - new.blocks[index].linked) for index in added}
    for change, (page, index), slot in zip(changes, sides, slots, strict=True):
        # A text that has moved is judged as if it were new where it now stands.
        words = Difference(None if change.op == "moved" else change.before, change.after)
        label, card = "" if change.whole else label_of(page, index), page.card_at.get(index)
        features = wording_features(words, label) | block_features(page, index)
        steps = [
            int(now) - int(was)
            for was, now in words.numbers()
            if (was + now).isdecimal() and len(was + now) < 20
        ]
        features |= {
            "op": _OPS[change.op],
            "whole": change.whole,
            "relinked": change.relinked,
            "in_data": page.version.format not in ("html", "text", "pdf", "office")
            or page.blocks[index].kind == "field",
            "stays_elsewhere": words.text in (old if change.op == "added" else new).texts
            and change.op in ("added", "removed"),
            "returns": words.text in past,
            "slot_moves": moving[slot],
            "turnover": turnover.total(),
            "counts_turnover": any(step in growth for step in steps),
        }
        if card:
            features |= card_features(page, card)
            features["is_title"] = not change.whole and card.title in words.text
            features["slot_share"] = moving[slot] / len(card.peers)
        if placed:
            features["added_prose"] = sum(fresh.get(index + step, 0) for step in range(-_NEAR, _NEAR + 1)) * (
                page is new
            )
            features |= place_features(page, index)
        cases.append(Case(change, page, index, words, label, features))
    return cases


def _slot(change: Change, page: Listing, index: int) -> Hashable:
    """Equal for the same field of different items, and for items of one kind that came or went."""
    kind = change.card.kind if change.card else None
    return (kind, change.op) if change.whole else (kind, slot_of(page, index))


def add_scores(cases: Sequence[Case], model_path: Path | None = None) -> None:
    """The block classifier's view of each place. It costs as much as reading the page twice."""
    from watcher.documents.classifier.model import load_model

    wanted: defaultdict[Listing, list[tuple[Case, dict[str, range]]]] = defaultdict(list)
    for case in cases:
        if case.is_placed:
            own, card = range(case.index, case.index + 1), case.page.card_at.get(case.index)
            near = range(max(0, case.index - 4), min(case.index + 5, len(case.page.blocks)))
            wanted[case.page].append(
                (case, {SCORE: own, f"{SCORE}_near": near, f"{SCORE}_item": card.blocks if card else own})
            )
    for page, asked in wanted.items():
        indexes = sorted({index for _, spans in asked for span in spans.values() for index in span})
        scores = dict(zip(indexes, load_model(model_path).content_scores(page.version, indexes), strict=True))
        for case, spans in asked:
            case.features[f"{SCORE}_known"] = True
            case.features.update(
                {name: fmean(scores[index] for index in span) for name, span in spans.items()}
            )
