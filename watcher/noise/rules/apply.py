"""Which changes a narrow rule silences, and which blocks it stands for."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from watcher.diff import sentences
from watcher.diff.change import Change
from watcher.diff.reasons import Reason
from watcher.diff.words import words
from watcher.documents.listing import Listing
from watcher.model.events import Edit, Edits
from watcher.model.watch import Watch
from watcher.noise.rules import patterns, spots
from watcher.noise.rules.facts import new_facts
from watcher.noise.rules.places import Piece, Places
from watcher.noise.rules.rule import GONE, QuietRule, is_narrow, narrow_rules
from watcher.urls import canonical_url
from watcher.words.senses import steady


class Pair:
    """Two versions and what differs between them."""

    def __init__(self, changes: Sequence[Change], old: Listing, new: Listing) -> None:
        self.changes, self.old, self.new = changes, Places(old), Places(new)
        self.succession = cache(partial(spots.Succession, self.old, self.new))

    def side(self, change: Change) -> tuple[Places, int]:
        """The version that shows a change, and its first block there."""
        return (self.new, change.new[0]) if change.new else (self.old, change.old[0])

    def silenced_by(self, rule: QuietRule, last: Collection[int] = ()) -> list[Change]:
        if not holds_on(rule, self.new.page):
            return []
        if rule.unit == "box":
            was, now = self.old.box(rule), self.new.box(rule)
            inside = (
                c for c in self.changes if all(i in was for i in c.old) and all(j in now for j in c.new)
            )
            return [change for change in inside if self._suits_box(rule, change)]
        if rule.unit != "field" and rule.edits in ("changed", "any"):
            return list(self._at_spot(rule, last))
        if _has_namesake(rule, self.old) or _has_namesake(rule, self.new):
            return []
        return [
            change
            for change in self.changes
            if _is_of_kind(rule, change) and _is_in_place(rule, *self.side(change))
        ]

    def _suits_box(self, rule: QuietRule, change: Change) -> bool:
        before, after = change.before or "", change.after or ""
        if rule.edits == "entries" and change.op == "changed" and patterns.is_similar(before, after):
            return False
        places, index = self.side(change)
        if places.page.blocks[index].link:  # a teaser speaks of other things than the page
            return True
        is_stranger = rule.edits == "entries" and change.op == "added" and not places.has_link(index)
        return not is_stranger and not new_facts(f"{before} {after}", rule.examples)

    def _at_spot(self, rule: QuietRule, last: Collection[int]) -> Iterator[Change]:
        found, moves = spots.locate(rule, self.old, last), self.succession(rule.unit)
        if rule.edits == "any":
            yield from (
                c for c in self.changes if _comes_or_goes(rule, c) and _is_in_place(rule, *self.side(c))
            )
        if len(gone := [n for n in found if n in moves.gone]) != 1:
            return
        successor = moves.successor(gone[0], rule)
        if successor is None or not moves.kept_place(gone[0], successor):
            return
        was, now = moves.old[gone[0]], moves.new[successor]
        is_sure = len(found) == 1 and (
            (GONE not in last and spots.is_last(rule, was, last))
            or any(patterns.is_similar(was.text, e) for e in rule.examples)
        )
        is_flagged = self.new.flags(now) - self.old.flags(was)
        if not is_flagged and _may_follow(rule, was.text, now.text, is_sure):
            for change in self.changes:
                before, after = (
                    _without(was, change.old, change.before),
                    _without(now, change.new, change.after),
                )
                if before == after and change.op != "moved" and not change.relinked:
                    yield change


def silence(changes: Sequence[Change], old: Listing, new: Listing, watch: Watch) -> None:
    """Give the changes that the watch's narrow rules cover those rules as their reason."""
    pair = Pair(changes, old, new)
    for rule in narrow_rules(watch.quiet) if changes else ():
        for change in pair.silenced_by(rule, watch.last_silenced.get(rule.reason, ())):
            change.reason = rule.reason


def silence_fields(edits: Edits, watch: Watch) -> Edits:
    """For a spider's item, where an edit's section is its field, and a selector is a field's name."""

    def reason(edit: Edit) -> str | None:
        change = Change(edit.op, edit.before, edit.after, (), (), 0)
        for rule in narrow_rules(watch.quiet):
            if rule.field == edit.section and _is_of_kind(rule, change):
                return rule.reason.value
        is_named = edit.section in watch.quiet and not is_narrow(edit.section or "")
        return Reason.by_rule(edit.section or "").value if is_named else None

    return (
        tuple(replace(edit, ignored=edit.ignored or reason(edit)) for edit in edits) if watch.quiet else edits
    )


def was_made_from(rule: QuietRule, edit: Edit) -> bool:
    """As far as the edit's own words show, where its versions are not at hand."""
    change = Change(edit.op, edit.before, edit.after, (), (), 0)
    if rule.unit == "field" and not rule.at and rule.field == edit.section:
        return _is_of_kind(rule, change)
    shows_examples = all(text in f"{edit.before} {edit.after}" for text in rule.examples)
    return (
        bool(rule.examples)
        and shows_examples
        and rule.row in (edit.section or "")
        and _is_of_kind(rule, change)
    )


def covered(rule: QuietRule, places: Places, last: Collection[int] = ()) -> list[tuple[range, str]]:
    """The blocks and the texts that a rule stands for in one version."""
    page = places.page
    if not holds_on(rule, page) or _has_namesake(rule, places):
        return []
    if rule.unit != "field" and rule.unit != "box" and rule.edits in ("changed", "any"):
        pieces = places.pieces(rule.unit)
        return [(pieces[n].blocks, pieces[n].text) for n in spots.locate(rule, places, last)]
    if rule.edits == "presence" and rule.unit != "field":
        pieces = [piece for piece in places.pieces(rule.unit) if _is_example(rule, piece.text)]
        return [(each.blocks, each.text) for each in pieces if _is_in_place(rule, places, each.blocks.start)]
    indexes = (
        places.box(rule)
        if rule.unit == "box"
        else [k for k in page.everything if _is_in_place(rule, places, k) and _could_suit(rule, page, k)]
    )
    return [(range(k, k + 1), page.blocks[k].text) for k in indexes]


def holds_on(rule: QuietRule, page: Listing) -> bool:
    return not rule.page or rule.page == canonical_url(page.version.url)


def link_words(text: str | None) -> str:
    """The words of a link whose file changed, which the edit gives before its address."""
    return (text or "").partition("(http")[0].strip()


def _is_in_place(rule: QuietRule, places: Places, index: int) -> bool:
    if rule.unit != "field":
        at = places.of_entry(index) if rule.unit == "item" else places.of_block(index)
        return at == rule.at and (rule.edits == "any" or places.is_under(index, rule.under))
    found = places.field(index)
    return (
        found is not None
        and found.at == rule.at
        and rule.field in ("", found.name)
        and rule.row in ("", found.row)
        and places.is_under(index, rule.under)
        # A place that holds one field here may hold several there, and then only words tell them apart.
        and (bool(rule.field) or not found.name or rule.edits != "changed" or patterns.is_worded(rule.text))
    )


def _has_namesake(rule: QuietRule, places: Places) -> bool:
    """Whether a rule for one row could mean two of one name. A mere copy of the row does no harm."""
    if not rule.row or rule.edits != "changed":
        return False
    page = places.page
    meant = (k for k in places.in_rows(rule.row) if _is_in_place(rule, places, k))
    return len({page.blocks[k].text for k in meant if _could_suit(rule, page, k)}) > 1


def _is_of_kind(rule: QuietRule, change: Change) -> bool:
    before, after = change.before or "", change.after or ""
    match rule.edits:
        case "changed":
            return (
                change.op == "changed" and not change.relinked and patterns.varies(rule.text, before, after)
            )
        case "presence":
            return _comes_or_goes(rule, change)
        case "moved":
            return change.op == "moved"
        case "relinked":
            return change.relinked and link_words(after) in rule.examples
        case "entries":
            return change.op != "changed" or not patterns.is_similar(before, after)
    return True


def _could_suit(rule: QuietRule, page: Listing, index: int) -> bool:
    block = page.blocks[index]
    match rule.edits:
        case "changed":
            return patterns.fits(rule.text, block.text)
        case "presence":
            return _is_example(rule, block.text)
        case "relinked":
            return any(label in rule.examples for label, _ in block.documents)
    return True


def _comes_or_goes(rule: QuietRule, change: Change) -> bool:
    return change.op in ("added", "removed") and _is_example(rule, change.after or change.before or "")


def _is_example(rule: QuietRule, text: str) -> bool:
    """It may be one of an example's sentences, and its clock may have moved on."""
    known = (each for example in rule.examples for each in (example, *sentences.split(example)))
    return steady(text) in map(steady, known)


def _may_follow(rule: QuietRule, before: str, after: str, is_sure: bool) -> bool:
    """Whether one text replaces the other in the way that the rule is for."""
    if not patterns.is_whole(rule.text):
        return patterns.varies(rule.text, before, after)
    before, after = patterns.differing(before, after)
    old, new = words(before), words(after)
    is_edited = patterns.is_similar(before, after)
    longest = max(len(old), len(words(rule.examples[0])) if rule.edits == "any" else 0)
    if (is_edited or old[:3] == new[:3]) and len(new) > longest + 2:
        return False
    # A writer's edit leaves most of a text standing, and rotation does not.
    if is_edited and not (is_sure and patterns.is_similar(rule.examples[0], rule.examples[-1])):
        return False
    return bool(before and after) and patterns.varies(rule.text, before, after)


def _without(piece: Piece, blocks: Sequence[int], text: str | None) -> str:
    """What is left of one side of a change without this piece."""
    if text is None or not all(index in piece.blocks for index in blocks):
        return text or ""
    return "" if piece.is_whole or text in piece.text else text.replace(piece.text, "", 1).strip()
