"""The parts of one page where an edit would not alert. They are found by putting such edits to the judge."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from watcher.diff.change import Change
from watcher.documents.listing import Listing
from watcher.model.content import Version
from watcher.model.items import Item
from watcher.model.watch import Watch
from watcher.noise.judge import MOST_JUDGED, Context, apply_rules, open_cases, weigh
from watcher.noise.rules.apply import covered
from watcher.noise.rules.places import Places
from watcher.noise.rules.rule import is_narrow, narrow_rules
from watcher.words.senses import steady

_SAMPLE = 9  # items that speak for their list, or paragraphs for their box
_PROSE = 120  # characters


def quiet_reasons(version: Version, watch: Watch, *, model_path: Path | None = None) -> list[str | None]:
    """For each block, why an edit there would not count."""
    page = Listing(version, watch.item)
    trials = [
        Change("changed", block.text, _edited(block.text), (k,), (k,), k, card=page.card_at.get(k))
        for k, block in enumerate(version.blocks)
    ]
    runs = _runs_of_prose(page)
    untried = {k for run in runs for k in set(run) - {*run[:: max(1, len(run) // _SAMPLE)], run[-1]}}
    _judge([trials[k] for k in page.everything if k not in untried], page, watch, model_path)
    doubtful = (k for run in runs if any(trials[k].reason for k in run) for k in run)
    _judge([trials[k] for k in doubtful if k in untried], page, watch, model_path)
    _apply_selectors(trials, page, watch)
    places = Places(page)
    for rule in (each for each in narrow_rules(watch.quiet) if each.edits == "any"):
        for blocks, _ in covered(rule, places, watch.last_silenced.get(rule.reason, ())):
            for trial in trials[blocks.start : blocks.stop]:
                trial.reason = None if trial.matters else rule.reason
    return [trial.reason.value if trial.reason else None for trial in trials]


def own_items(version: Version, watch: Watch, *, model_path: Path | None = None) -> tuple[Item, ...]:
    """The items of the lists in which a new one would alert, as against menus and teasers."""
    if version.items:
        return version.items
    page = Listing(version, watch.item)
    tried = [card for card in page.cards if card.position < _SAMPLE]
    trials = [
        Change("added", None, page.text_of(card), (), tuple(card.blocks), 0, card=card, whole=True)
        for card in tried
    ]
    _judge(trials, page, watch, model_path)
    _apply_selectors(trials, page, watch)
    quiet = Counter(card.peers[0] for card, trial in zip(tried, trials, strict=True) if trial.reason)
    own = (card for card in page.cards if 2 * quiet[card.peers[0]] < min(len(card.peers), _SAMPLE))
    found = [*((card.blocks, page.item(card)) for card in own), *(() if watch.item else page.rows())]
    return tuple(item for _, item in sorted(found, key=lambda pair: pair[0].start))


def _runs_of_prose(page: Listing) -> list[list[int]]:
    """Long paragraphs that share a box. Where edits count in a sample of them, the others are not tried."""
    runs = defaultdict(list)
    for index, block in enumerate(page.blocks):
        if block.element is not None and len(block.text) >= _PROSE and not block.linked:
            runs[block.element.getparent(), block.element.tag, *block.element.items()].append(index)
    return list(runs.values())


def _judge(trials: list[Change], page: Listing, watch: Watch, model_path: Path | None) -> None:
    if watch.noise != "off":
        # Each by itself, since it is evidence when a field moves in many items at once
        cases = [case for trial in trials[:MOST_JUDGED] for case in open_cases([trial], page, page, watch)]
        for case in cases:
            case.features["stays_elsewhere"] = False
        weigh(cases, page, watch, Context(model_path))


def _apply_selectors(trials: list[Change], page: Listing, watch: Watch) -> None:
    plain = tuple(value for value in watch.quiet if not is_narrow(value))
    apply_rules(trials, page, page, replace(watch, quiet=plain))


def _edited(text: str) -> str:
    """A short line with a clock or a counter ticks. Any other gets another word."""
    digits = [at for at, character in enumerate(text) if character.isdecimal()] if len(text) <= 60 else []
    if not digits or steady(text) == text:
        return f"{text} quay"
    last = digits[-1]
    return f"{text[:last]}{(int(text[last]) + 1) % 10}{text[last + 1 :]}"
