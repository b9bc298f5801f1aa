"""Which changes count. Every one does, unless there is evidence that it is noise."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from watcher.diff.change import Change
from watcher.diff.prose import squeezed
from watcher.diff.reasons import Reason
from watcher.diff.rolling import mark_rolled_off
from watcher.documents.listing import Listing
from watcher.model.watch import Watch
from watcher.noise import guards
from watcher.noise.evidence import Case, add_scores, gather
from watcher.noise.explain import explain
from watcher.noise.rules import apply, selectors
from watcher.noise.rules.rule import is_narrow

_TEMPLATE_NOISE = 0.3
MOST_JUDGED = 3000  # a page with more changes was rewritten, and the rest simply count


@dataclass(frozen=True, slots=True)
class Context:
    """What is known beyond the two versions."""

    model_path: Path | None = None  # of the user's own block classifier
    repeated: Callable[[str], bool] | None = None  # whether the site shows a text on other pages too
    past: Container[str] = ()  # the texts and links of the page's earlier edits


def judge(changes: Sequence[Change], old: Listing, new: Listing, watch: Watch, context: Context) -> None:
    """Set the `reason` of the changes that do not count."""
    if watch.noise == "off":
        for change in changes:
            change.reason = None
        if new.version.format in ("feed", "calendar"):  # that old entries leave is how these work
            mark_rolled_off(changes, old, new)
    else:
        weigh(open_cases(changes, old, new, watch, context.past), new, watch, context)
        mark_rolled_off([change for change in changes if change.reason is None], old, new)
        _mark_repeats(changes, new)
    if watch.noise != "off" or watch.quiet:
        apply_rules(changes, old, new, watch)


def weigh(cases: Sequence[Case], new: Listing, watch: Watch, context: Context) -> None:
    """Give each change its probability of being noise, and a reason where that is high enough."""
    if not cases:
        return
    from watcher.noise.model import is_unsure, load_judge  # NumPy is loaded at the first edit

    model, selected = load_judge(), guards.Selected(new, watch.select)
    chances = model.noise([case.features for case in cases])
    if unsure := [n for n, case in enumerate(cases) if case.is_placed and is_unsure(chances[n])]:
        add_scores([cases[n] for n in unsure], context.model_path)
        for n, noise in zip(unsure, model.noise([cases[n].features for n in unsure]), strict=True):
            chances[n] = noise
    for case, noise in zip(cases, chances, strict=True):
        change, is_noise = case.change, noise >= model.threshold
        change.noise = noise
        if not is_noise and not (noise >= _TEMPLATE_NOISE and _is_template(case, context.repeated)):
            continue
        is_bare = len(new.blocks) == 1 or (watch.select and selected.is_bare(change))
        if not (guards.is_own_fact(case) or guards.warns(case) or is_bare):
            change.reason, change.box = explain(case) if is_noise else (Reason.TEMPLATE, None)


def apply_rules(changes: Sequence[Change], old: Listing, new: Listing, watch: Watch) -> None:
    """The user's `quiet` and `matters`. Where both apply, the edit counts."""
    selectors.silence(changes, old, new, [value for value in watch.quiet if not is_narrow(value)])
    apply.silence(changes, old, new, watch)
    selectors.insist(changes, old, new, watch.matters)


def open_cases(
    changes: Sequence[Change], old: Listing, new: Listing, watch: Watch, past: Container[str] = ()
) -> list[Case]:
    """Settle what needs no judgement, and gather the evidence on the rest."""
    is_html, unsettled = old.version.format == new.version.format == "html", []
    for change in changes:
        change.reason = change.reason or _certain(change, old, new, past)
        # An entry of a feed or a data file is what that file is for, and a calendar has no other fields.
        is_entry = (
            (change.whole or change.op == "moved") and not is_html
        ) or new.version.format == "calendar"
        if change.reason is None and not is_entry and not _is_reindented(change, new):
            unsettled.append(change)
    return gather(unsettled[:MOST_JUDGED], old, new, placed=is_html and not watch.select, past=past)


def _is_reindented(change: Change, new: Listing) -> bool:
    before, after = change.before or "", change.after or ""
    return (
        change.op == "changed"
        and before.lstrip() == after.lstrip()
        and new.blocks[change.new[0]].kind == "code"
    )


def _certain(change: Change, old: Listing, new: Listing, past: Container[str]) -> Reason | None:
    """The reason why a change is noise, where that needs no model."""
    page, index = (new, change.new[0]) if change.new else (old, change.old[0])
    block, other = page.blocks[index], old if change.new else new
    if change.relinked or change.op == "moved":
        return None
    if change.before and change.after:
        is_same = block.kind not in ("field", "code") and _spelling(change.before, new) == _spelling(
            change.after, new
        )
        return Reason.SPACING if is_same else None
    if change.whole:  # a feed's cache gave a stale or an empty reply
        is_known = change.after in past and (block.link is None or block.link in past)
        return Reason.RETURNED if new.version.format == "feed" and is_known else None
    # Page builders write a text once for each width of screen.
    if (
        block.kind in ("text", "heading")
        and block.element is not None
        and len(block.text) >= 15
        and block.text in other.texts
    ):
        near = page.blocks[max(0, index - 1) : index + 2]
        if sum((each.text, each.link) == (block.text, block.link) for each in near) > 1:
            return Reason.DUPLICATE
    return None


def _spelling(text: str, page: Listing) -> str:
    if page.version.format == "pdf":  # a word may be hyphenated at the end of any line
        text = re.sub(r"(?<=[^\W\d])- ?(?=[^\W\d])", "", text)
    return squeezed(text)


def _is_template(case: Case, repeated: Callable[[str], bool] | None) -> bool:
    """Whether a text is outside the main part, and the site shows it on other pages too."""
    is_outside = case.features.get("in_main", 1) < 1
    return bool(repeated and is_outside and repeated(case.page.blocks[case.index].text))


def _mark_repeats(changes: Sequence[Change], new: Listing) -> None:
    """Silence the copies of an item that a page shows twice. It is new once, and gone when all are."""
    met: set[tuple[str, str]] = set()
    for change in changes:
        if change.whole and (card := change.card) and change.reason is None and card.key and card.link:
            others = new.cards_linking.get(card.link, ()) if change.op == "removed" else ()
            if (change.op, card.key) in met or any(other.title == card.title for other in others):
                change.reason = Reason.DUPLICATE
            met.add((change.op, card.key))
