"""The narrowest rules that silence an edit, or a block, and the next edits of that kind."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from lxml.etree import _Element as Element

from watcher.diff import sentences
from watcher.diff.blocks import diff
from watcher.diff.change import Change
from watcher.diff.edits import as_edits
from watcher.diff.reasons import Reason
from watcher.diff.summary import shortened
from watcher.documents.listing import Listing, listings
from watcher.model.content import Version
from watcher.model.events import Edit
from watcher.model.watch import Watch
from watcher.noise.judge import Context, judge
from watcher.noise.rules import patterns, spots
from watcher.noise.rules.apply import Pair, link_words
from watcher.noise.rules.facts import examples_of
from watcher.noise.rules.places import Field, Piece, Places
from watcher.noise.rules.rule import EditKind, Pattern, QuietRule, Unit
from watcher.words.senses import senses_of, steady
from watcher.words.vocabulary import Sense

_LONGEST_NAME = 90
_PEERS = 30  # that speak for their list
_TICKING = (Reason.CLOCK, Reason.RELATIVE_TIME, Reason.COUNTER, Reason.TOKEN, Reason.BADGE)
_BESIDE_THE_CONTENT = (Reason.TEASER, Reason.ADVERT, Reason.SIDEBAR, Reason.WIDGET, Reason.OUTSIDE)
_FRAME = {"aside", "banner", "contentinfo", "nav"}


@dataclass(frozen=True, slots=True)
class Lesson:
    rule: QuietRule
    other: QuietRule | None = None  # for all rows or entries where `rule` is for one, or the other way round
    is_site_wide: bool = False  # such a place is noise on any page of a site


def learn(edit: Edit, old: Version, new: Version, watch: Watch) -> list[Lesson]:
    """Mostly one lesson; more for an edit that is made of several changes, and none if it is not found."""
    if watch.kind == "spider":
        return [Lesson(for_item_field(edit))] if edit.section else []
    pair = paired(old, new, watch)
    if watch.noise == "off" or edit.ignored:  # or else the judge has found no reason already
        judge(pair.changes, pair.old.page, pair.new.page, replace(watch, noise="auto", quiet=()), Context())
    lessons: list[Lesson] = []
    done: set[int] = set()
    for change in changes_of(edit, pair):
        for lesson in () if id(change) in done else _lessons(change, pair):
            if id(change) in (silenced := set(map(id, pair.silenced_by(lesson.rule)))):
                places, index = pair.side(change)
                is_frame = not _FRAME.isdisjoint(places.page.regions(index))
                is_wide = (
                    lesson.is_site_wide or is_frame or change.reason in (*_TICKING, *_BESIDE_THE_CONTENT)
                )
                lessons.append(replace(lesson, is_site_wide=is_wide))
                done |= silenced
                break
    return lessons


def paired(old: Version, new: Version, watch: Watch) -> Pair:
    was, now = listings(old, new, watch.item)
    return Pair(diff(was, now), was, now)


def changes_of(edit: Edit, pair: Pair) -> list[Change]:
    """Those that the edit was made of. Of twins, it takes the ones in the edit's place."""
    found = [c for c in pair.changes if (c.op, c.before, c.after) == (edit.op, edit.before, edit.after)] or [
        c
        for c in pair.changes
        if (c.before or "") in (edit.before or "") and (c.after or "") in (edit.after or "")
    ]
    if len(found) < 2:
        return found
    scores = []
    for change in found:
        (own,) = as_edits([change], pair.old.page, pair.new.page)
        scores.append(
            2 * ((own.section, own.link) == (edit.section, edit.link)) + (own.selector == edit.selector)
        )
    best = max(scores)
    return [change for change, score in zip(found, scores, strict=True) if score == best]


def for_item_field(edit: Edit) -> QuietRule:
    """For that field of all a spider's items."""
    field, text = edit.section or "", edit.after or edit.before or ""
    if edit.op != "changed":
        kind: EditKind = "moved" if edit.op == "moved" else "entries"
        return QuietRule(_name(field, "…"), "field", kind, field=field)
    pattern = patterns.generalise(edit.before or "", text)
    return QuietRule(_name(field, _said(pattern)), "field", "changed", text=pattern, field=field)


def for_blocks(page: Listing, unwanted: Collection[int]) -> list[Lesson]:
    """For any edit in these blocks. A box that holds no others is taken as a whole."""
    places, lessons, done = Places(page), [], set[int]()
    holders = {
        element for index in page.everything if index not in unwanted for element in page.ancestry(index)
    }
    for index in sorted(unwanted):
        if index in done:
            continue
        block, field = page.blocks[index], places.field(index)
        boxes = [each for each in page.ancestry(index) if each not in holders and len(page.span(each)) > 1]
        if boxes and boxes[-1].tag != "tr" and (rule := _for_box(places, boxes[-1], "any")):
            done.update(page.span(boxes[-1]))
        elif field and block.kind in ("cell", "field"):
            name = "" if field.row else field.name
            rule = QuietRule(
                _name(field.row or name, "…"), "field", "any", field.at, (), name, field.row, field.under
            )
        else:
            rule = _at_spot(places, "block", index, "any", ((block.text,),))
        lessons.append(Lesson(rule, is_site_wide=not _FRAME.isdisjoint(page.regions(index))))
    return list(dict.fromkeys(lessons))


def _lessons(change: Change, pair: Pair) -> Iterator[Lesson]:
    """The likeliest first. The caller takes the first that does silence the change."""
    places, index = pair.side(change)
    text, heading = change.after or change.before or "", places.heading(index)
    unit: Unit = "item" if index in places.page.card_at else "sentence"
    at = places.of_entry(index)
    if change.op == "moved":
        yield Lesson(QuietRule(_name(heading, text), unit, "moved", at, under=heading))
        return
    if change.relinked:
        words = link_words(text)
        yield Lesson(
            QuietRule(_name(words or heading or text), unit, "relinked", at, ((words,),), under=heading)
        )
        return
    if not change.whole and (field := places.field(index)):
        yield from _for_field(change, field, pair)
    box, come, count = _list_of(change, pair)
    entries = [] if box is None else [Lesson(r) for r in [_for_box(places, box, "entries")] if r]
    is_aside = change.reason in _BESIDE_THE_CONTENT
    if come >= 2 and (is_aside or come == count > 2):
        yield from entries
    yield from map(Lesson, _for_replacement(change, pair))
    if is_aside:
        yield from entries
    if change.op != "changed":
        at, unit = (at, unit) if change.whole else (places.of_block(index), "sentence")
        rule = QuietRule(_name(text), unit, "presence", at, ((text,),), under=heading)
        yield Lesson(rule, entries[0].rule if entries else None)


def _for_field(change: Change, field: Field, pair: Pair) -> Iterator[Lesson]:
    """For all rows where that is likely to be meant, and else for this one."""
    places, index = pair.side(change)
    page, before, after = places.page, change.before or "", change.after or ""
    card, column = page.card_at.get(index), page.blocks[index].column or ""
    title = card.title if card and card.element is not None else None
    is_retitled = title and title in page.blocks[index].text and not (title in before and title in after)
    if is_retitled and steady(before) != steady(after):
        return  # a title is no field: the others' titles are what the list is for
    is_changed = change.op == "changed"
    pattern = patterns.generalise(before, after) if is_changed else ((after or before,),)

    def rule(text: Pattern, row: str) -> QuietRule:
        said = _said(text) if is_changed and (column or row or patterns.is_worded(text)) else after or before
        return QuietRule(
            _name(", ".join(filter(None, (shortened(row, 40), column))), said),
            "field",
            "changed" if is_changed else "presence",
            field.at,
            text,
            field.name if column or not patterns.is_worded(text) else "",
            row,
            field.under if row or not card else "",
        )

    own = rule(pattern, field.row)
    peers = [k for k in page.everything if k != index and _is_peer(places.field(k), field, places, k)]
    if not field.row or not peers:
        yield Lesson(rule(pattern, "") if card and not _is_price(column, after) else own)
        return
    texts = [page.blocks[k].text for k in peers[:_PEERS]]
    shared = max(patterns.shortenings(pattern), key=lambda each: sum(patterns.fits(each, t) for t in texts))
    every = rule(shared, "")
    moving = len(pair.silenced_by(every))
    is_listed = card is not None and (
        bool(card.key) or card.element is None or "." in field.at.rpartition("*")[2]
    )
    is_ticking = change.reason in _TICKING or steady(f"{column} {before}") == steady(f"{column} {after}")
    # Two figures in a column may move on one day by chance, and two times hardly.
    fewest = 2 if senses_of(after) & (Sense.TIME | Sense.DATE) else 3
    is_common = is_listed or is_ticking or moving >= max(fewest, 0.75 * (len(peers) + 1))
    if is_common and not _is_price(column, after):
        yield Lesson(every, own, is_site_wide=is_listed)
    yield Lesson(own, every)


def _is_peer(other: Field | None, field: Field, places: Places, index: int) -> bool:
    is_near = index in places.page.card_at or places.is_under(index, field.under)
    return other is not None and (other.at, other.name) == (field.at, field.name) and is_near


def _is_price(column: str, text: str) -> bool:
    return bool(senses_of(f"{column.replace('_', ' ')} {text}") & Sense.MONEY)


def _for_replacement(change: Change, pair: Pair) -> Iterator[QuietRule]:
    """For the sentence, block or item that another has replaced."""
    units: tuple[Unit, ...] = ("item",) if change.whole else ("sentence", "block")
    for unit in units:
        for i, j in _replacements(change, pair, unit):
            before, after = pair.old.pieces(unit)[i].text, pair.new.pieces(unit)[j].text
            is_one = unit == "item" or max(len(sentences.split(text)) for text in (before, after)) == 1
            pattern = patterns.generalise(before, after) if is_one else ((before, after),)
            if is_one or not patterns.is_similar(before, after):
                yield _at_spot(pair.new, unit, j, "changed", pattern)


def _replacements(change: Change, pair: Pair, unit: Unit) -> Iterator[tuple[int, int]]:
    """The positions of an old piece and of its successor, of which one holds the change."""
    moves = pair.succession(unit)

    def holding(pieces: Sequence[Piece], blocks: Sequence[int], text: str | None) -> list[int]:
        return [
            n
            for n, piece in enumerate(pieces)
            if text and blocks[0] in piece.blocks and (piece.is_whole or piece.text in text)
        ]

    was, now = holding(moves.old, change.old, change.before), holding(moves.new, change.new, change.after)
    places, index = pair.side(change)
    probe = QuietRule(
        "", unit, "changed", places.of_entry(index) if unit == "item" else places.of_block(index), (("",),)
    )
    probe = replace(probe, alone=len(spots.candidates(probe, pair.old)) == 1)
    for i in was or sorted(moves.gone & set(spots.candidates(probe, pair.old)))[:_PEERS]:
        if (j := moves.successor(i, probe)) is not None and (not now or j in now):
            yield i, j
    if change.op == "changed":  # the differ may know better, where more came beside it
        yield from ((i, j) for i in was for j in now if i in moves.gone)


def _at_spot(places: Places, unit: Unit, position: int, edits: EditKind, pattern: Pattern) -> QuietRule:
    piece = places.pieces(unit)[position]
    rule = QuietRule(
        _name(patterns.in_words(pattern, piece.text)),
        unit,
        edits,
        piece.at,
        pattern,
        under=places.heading(piece.blocks.start),
        around=places.around(unit, position),
    )
    # A plain paragraph is alone only by chance, unless its words single it out.
    is_named = (
        not patterns.is_whole(pattern) or any(sign in piece.at for sign in ".#") or piece.at.endswith("quote")
    )
    return replace(rule, alone=is_named and len(spots.candidates(rule, places)) == 1)


def _list_of(change: Change, pair: Pair) -> tuple[Element | None, int, int]:
    """The list of links that a change stands in, how many of its entries differ, and how many it has."""
    places, index = pair.side(change)
    page = places.page
    card = page.card_at.get(index)
    entry = card.element if card else next((each for each in page.ancestry(index) if each.tag == "li"), None)
    box = None if entry is None else entry.getparent()
    if box is None or not any(page.blocks[k].link or page.blocks[k].linked for k in page.span(box)):
        return None, 0, 0
    other = (pair.old if change.new else pair.new).page
    entries = [span for span in map(page.span, box) if span]
    fresh = (any(page.blocks[k].text not in other.texts for k in span) for span in entries)
    touched = {k for c in pair.changes if c.whole or not c.card for k in (c.new if change.new else c.old)}
    return box, sum(f and span.start in touched for f, span in zip(fresh, entries, strict=True)), len(entries)


def _for_box(places: Places, box: Element, edits: EditKind) -> QuietRule | None:
    """None where another box could be taken for it."""
    at, label, span = places.of_element(box), places.box_label(box), places.page.span(box)
    texts = [places.page.blocks[k].text for k in span]
    examples = examples_of(texts)
    first = next((text for text in texts if text != label), "")
    rule = QuietRule(
        _name(label, f"{shortened(first, 50)}, …"),
        "box",
        edits,
        at,
        (examples,) if examples else (),
        under=label,
        alone=len(places.boxes(at)) == 1,
    )
    return rule if places.box(rule) == span else None


def _said(pattern: Pattern) -> str:
    return patterns.in_words(pattern, "…")


def _name(*parts: str) -> str:
    return shortened(": ".join(filter(None, parts)), _LONGEST_NAME)
