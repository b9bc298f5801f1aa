"""Lists that gain entries at one end and lose their oldest at the other."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from typing import NamedTuple

from lxml.etree import _Element as Element

from watcher.diff.change import Change
from watcher.diff.reasons import Reason
from watcher.documents.listing import Listing
from watcher.documents.outline import shape
from watcher.words.senses import senses_of
from watcher.words.vocabulary import Sense

_MOST_CHANGES = 2000  # a page that was rewritten further than this did not just roll on
_FULL_LIST = 8  # entries
_WHEN = Sense.DATE | Sense.TIME | Sense.MONTH | Sense.AGE | Sense.DAY


class _Place(NamedTuple):
    kind: Hashable
    list: Hashable
    ends: tuple[int, int]  # how many entries stand before it, and after it
    is_dated: bool
    topic: str = ""  # its list's heading, unless that may only divide one list by time


def mark_rolled_off(changes: Sequence[Change], old: Listing, new: Listing) -> None:
    """Silence the entries that left from one end, if entries came elsewhere; no more than came."""
    removed = [change for change in changes if change.op == "removed"]
    if new.version.format in ("feed", "calendar"):
        today = datetime.now(UTC).date().isoformat()
        for change in removed:
            # An event that goes before its day is cancelled.
            fields = {old.blocks[k].column: old.blocks[k].text for k in change.old}
            is_over = "Repeats" not in fields and fields.get("End", fields.get("Start", today)) < today
            if change.whole and (is_over or new.version.format == "feed"):
                change.reason = Reason.ROLLED_OFF
        return
    if len(changes) > _MOST_CHANGES or not removed:
        return
    places = partial(_place, positions=cache(_positions))
    added = (places(new, change) for change in changes if change.op == "added")
    come = dict.fromkeys(filter(None, added))
    gone: defaultdict[Hashable, defaultdict[_Place, list[Change]]] = defaultdict(lambda: defaultdict(list))
    for change in removed if come else ():
        if place := places(old, change):
            gone[place.list][place].append(change)
    for leaving in gone.values():
        own = next(iter(leaving))
        arrivals = [place for place in come if place.kind == own.kind]
        if own.topic in new.texts:  # what comes under another topic pushes nothing off this one
            arrivals = [place for place in arrivals if place.topic in ("", own.topic)]
        for end in (1, 0):
            run, replacing = _run_at(list(leaving), end), _run_at(arrivals, end)
            lengths = Counter(place.list for place in replacing)
            is_all_new = any(2 < lengths[place.list] == sum(place.ends) + 1 for place in replacing)
            # A list that may be cut to a length is pushed from anywhere, and any other from its far end.
            is_cut = end == 1 and run and (run[0].is_dated or sum(run[0].ends) + 1 >= _FULL_LIST)
            pushing = arrivals if is_cut else _run_at(arrivals, 1 - end)
            if run and (count := len(pushing if is_all_new else {*pushing} - {*replacing})):
                for change in (change for place in run[:count] for change in leaving[place]):
                    change.reason = Reason.ROLLED_OFF
                break


def _place(
    page: Listing, change: Change, positions: Callable[[Element], dict[Element, int]]
) -> _Place | None:
    """An entry's place in its list. None if it has neither link nor date: a rule that goes always counts."""
    text, card = change.after or change.before or "", change.card
    is_dated = senses_of(text) & _WHEN and (change.whole or text[-1] not in ".。")
    if card:
        ends = card.position, len(card.peers) - 1 - card.position
        is_timeline = is_dated or senses_of(card.heading) & (_WHEN | Sense.WEEKDAY | Sense.NUMBER)
        place = _Place(card.kind, card.peers[0], ends, bool(is_dated), "" if is_timeline else card.heading)
        return place if change.whole and (card.key or is_dated) else None
    entry = next(
        (each for each in page.ancestry((change.new or change.old)[0]) if each.tag in ("li", "tr")), None
    )
    if entry is None or not is_dated or (parent := entry.getparent()) is None:
        return None
    before, count = positions(parent).get(entry, 0), len(positions(parent))
    return _Place((str(entry.tag), shape(parent)), parent, (before, count - 1 - before), True)


def _positions(parent: Element) -> dict[Element, int]:
    entries = (each for each in parent if each.tag == "li" or each.find("td") is not None)
    return {entry: position for position, entry in enumerate(entries)}


def _run_at(places: list[_Place], end: int) -> list[_Place]:
    """The places that form an unbroken run from that end of their list: 0 is the top, 1 the bottom."""
    run, lengths = [], Counter[Hashable]()
    for place in sorted(places, key=lambda place: place.ends[end]):
        if place.ends[end] == lengths[place.list]:
            run.append(place)
            lengths[place.list] += 1
    return run
