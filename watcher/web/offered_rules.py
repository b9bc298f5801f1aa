"""What is offered beside each edit of a change: to ignore it, to make it count, or to take a rule back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from watcher.diff.reasons import Reason, is_by_rule
from watcher.diff.rules import insisting_rule
from watcher.model.content import Version
from watcher.model.events import Edit
from watcher.model.pages import Page, rules_for
from watcher.model.watch import StoredWatch
from watcher.noise.rules.apply import Pair, was_made_from
from watcher.noise.rules.learn import changes_of, paired
from watcher.noise.rules.rule import id_of, name_of, narrow_rules
from watcher.watches.rules import is_in_file


@dataclass(frozen=True, slots=True)
class Offer:
    anchor: str  # its button's id, which stays through a click
    edit: str  # its id
    key: Literal["quiet", "matters"]
    value: str | None = None  # a narrow rule is learned only when it is asked for
    in_force: tuple[str, ...] = ()  # the ids of the rules that already do it
    in_file: bool = False


def edit_id(edit: Edit) -> str:
    return id_of(repr((edit.op, edit.section, edit.before, edit.after, edit.link, edit.selector)))


class OfferedRules:
    """`sides` are the old and the new version, or none where they were not read."""

    def __init__(self, stored: StoredWatch, page: Page, sides: Sequence[Version]) -> None:
        self._stored, self._page, self._sides = stored, page, sides
        self._watch = rules_for(stored.watch, page)
        self._by_reason = {Reason.by_rule(name_of(value)).value: value for value in self._watch.quiet}

    def __call__(self, edit: Edit) -> Offer | None:
        """The offer to overturn the verdict on this edit."""
        watch = self._watch
        if watch.kind == "price" or (
            watch.kind == "spider" and not (self._page.role == "item" and edit.section)
        ):
            return None
        offer = Offer(f"edit-{self._page.id}-{edit_id(edit)}", edit_id(edit), "quiet")
        if edit.ignored in self._by_reason:
            return self._in_force(offer, [self._by_reason[edit.ignored]])
        if edit.matters and (own := insisting_rule(edit)) and own.value in watch.matters:
            return self._in_force(replace(offer, key="matters"), [own.value])
        if not edit.ignored or is_by_rule(edit.ignored):
            return None if edit.matters else self._in_force(offer, self._silencing(edit))
        if (rule := insisting_rule(edit)) is None:
            return None
        offer = replace(offer, key="matters", value=rule.value)
        return self._in_force(offer, [rule.value] * (rule.value in watch.matters))

    def _in_force(self, offer: Offer, values: Sequence[str]) -> Offer:
        in_file = any(is_in_file(self._stored, offer.key, value) for value in values)
        return replace(offer, in_force=tuple(map(id_of, values)), in_file=in_file)

    def _silencing(self, edit: Edit) -> list[str]:
        """The narrow rules that would silence all of this edit today."""
        rules = narrow_rules(self._watch.quiet)
        if not (rules and self._sides):
            return [str(rule) for rule in rules if was_made_from(rule, edit)]
        found = [self._silenced.get(id(change)) for change in changes_of(edit, self._pair)]
        return list(dict.fromkeys(filter(None, found))) if all(found) else []

    @cached_property
    def _pair(self) -> Pair:
        return paired(self._sides[0], self._sides[1], self._watch)

    @cached_property
    def _silenced(self) -> dict[int, str]:
        rules = narrow_rules(self._watch.quiet)
        return {id(change): str(rule) for rule in rules for change in self._pair.silenced_by(rule)}
