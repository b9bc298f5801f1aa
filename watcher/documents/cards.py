"""A page's items: the boxes of its repeated cards and rows.

A link that stands by itself, and recurs in the same markup, marks an item. Its box is the widest that holds
no other such link. Short boxes that repeat without links are items too.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from lxml.etree import _Element as Element

from watcher.documents.outline import Outline
from watcher.model.content import Anchor, Block

_MOST_BLOCKS, _LONGEST = 60, 1500  # a larger box is a part of the page, unless a linked heading opens it
_MOST_LEVELS = 13  # from a link up to its item
_MOST_LOOSE = 6  # blocks that follow an item's link where no box holds them together
_UNLINKED_BLOCKS, _UNLINKED_LENGTH = 14, 400
_ENTRY_TAGS = ("li", "tr", "article")
_SUBHEADINGS = ("h2", "h3", "h4")  # a lone one that links is a lead story, with its teaser below
_HALVES = ("tr", "dt", "dd")
_PAGE_TAGS = ("body", "main", "html")
_NO_ITEMS = frozenset({"td", "th", "p", "ul", "ol", "tbody", "table"})
_HEADING = "heading"


class Box(NamedTuple):
    element: Element
    blocks: range
    headed: bool = False  # by a linked heading


def find_boxes(page: Outline) -> list[Box]:
    """The boxes of a page's items, in page order. None overlaps another."""
    linked = _outermost(page, [*_around_links(page)])
    boxes = _outermost(page, [*linked, *_like_siblings(page, linked)])
    return _with_loose_blocks(page, list(_in_pairs(page, boxes)))


def stands_alone(anchor: Anchor, block: Block) -> bool:
    """Whether a link is a title, a button or a picture, and no remark in a sentence."""
    words, text = anchor.words, block.text
    if not words or block.linked >= len(text) - 2 or block.kind == "heading":
        return True
    if text.startswith(words[:12]):
        return len(words) >= 12 or 4 * len(words) >= len(text)
    if text.removesuffix(words).rstrip().endswith((".", "…", "。")) and text.endswith(words):
        return True  # "Read more"
    return text[-1] not in ".。:" and (len(words) >= 25 or 5 * len(words) >= len(text))


def _around_links(page: Outline) -> Iterator[Box]:
    """The boxes around links that stand alone and recur in the same markup."""
    slots: defaultdict[Hashable, list[tuple[int, Anchor]]] = defaultdict(list)
    for index, block in enumerate(page.blocks):
        for anchor in block.anchors:
            if stands_alone(anchor, block) and block.element is not None:
                slots[_slot(page, index, anchor)].append((index, anchor))
    shapes, title = page.shapes, page.titles[0] if page.titles else -1
    for slot, anchors in slots.items():
        headed = slot == _HEADING
        # A picture and a title that lead to one page are no rivals.
        runs = [list(run) for _, run in groupby(anchors, lambda pair: pair[1].address)]
        if headed or len(runs) > 1:
            bounds = [-1, *[run[end][0] for run in runs for end in (0, -1)], len(page.blocks)]
            boxes = [
                _widest(page, *run[0], range(bounds[2 * n] + 1, bounds[2 * n + 3]), headed)
                for n, run in enumerate(runs)
            ]
            kinds = [None, None, *[box and shapes[box.element] for box in boxes]]
            for n, box in enumerate(boxes):
                if box and (box.headed or kinds[n : n + 5].count(kinds[n + 2]) > 1):
                    yield box
        for index, anchor in anchors:  # these are entries by their tag, also alone
            entry = anchor.element.getparent()
            if entry is not None and entry.tag not in _ENTRY_TAGS:
                entry = next(entry.iterancestors(*_ENTRY_TAGS), None)
            if entry is not None and index in (blocks := page.span(entry)):
                is_small = len(blocks) <= _MOST_BLOCKS and page.size(blocks) <= _LONGEST
                if is_small and (headed or title not in blocks):
                    yield Box(entry, blocks, headed)


def _slot(page: Outline, index: int, anchor: Anchor) -> Hashable:
    """Equal for the links that play the same part in different items."""
    if wrapped := page.spans.get(anchor.element):
        if any(page.blocks[k].kind == "heading" for k in wrapped[:_MOST_BLOCKS]):
            return _HEADING
    elif anchor.words and page.blocks[index].kind == "heading":
        return _HEADING
    # A link that is laid over a whole card repeats the card's heading, for screen readers.
    twins = page.headings.get(words := anchor.words.strip())
    if twins and len(words) > 20 and bisect_left(twins, index - 8) < bisect_left(twins, index + 3):
        return _HEADING
    slot: list[Hashable] = []
    element: Element | None = anchor.element
    while element is not None and len(slot) < 4:
        slot.append(page.shapes[element])
        element = element.getparent()
    return tuple(slot)


def _widest(page: Outline, index: int, anchor: Anchor, room: range, headed: bool) -> Box | None:
    """The widest box around a link that stays in `room`, the blocks between its rivals."""
    spans, title = page.spans, page.titles[0] if page.titles else -1
    widest, held = None, range(0)
    element: Element | None = anchor.element
    for _ in range(_MOST_LEVELS):
        if element is None:
            break
        if blocks := spans.get(element):
            if blocks.start < room.start or blocks.stop > room.stop:
                if widest is None and anchor.words and index in room:  # lines that only <br> keeps apart
                    return Box(element, range(index, index + 1))
                break
            if len(blocks) > _MOST_BLOCKS or element.tag in _PAGE_TAGS:
                break
            if not headed:
                if blocks != held and (title in blocks or page.size(blocks) > _LONGEST):
                    break
            elif widest is not None and (widest.tag in _ENTRY_TAGS or _gains_heading(page, held, blocks)):
                break
            widest, held = element, blocks
        element = element.getparent()
    return None if widest is None else Box(widest, held, headed)


def _gains_heading(page: Outline, inner: range, outer: range) -> bool:
    """Whether `outer` adds an h1 or h2 above `inner`: the heading of the list or of the page."""
    above = [
        page.blocks[k].element for k in range(outer.start, inner.start) if page.blocks[k].kind == "heading"
    ]
    return any(element is not None and element.tag in ("h1", "h2") for element in above)


def _outermost(page: Outline, boxes: Sequence[Box]) -> list[Box]:
    """The boxes without overlaps. The outer of two is the item, unless it is mostly a list of others."""
    by_blocks: dict[range, Box] = {}
    for box in boxes:
        twin = by_blocks.setdefault(box.blocks, box)
        if box.headed > twin.headed:
            by_blocks[box.blocks] = Box(twin.element, twin.blocks, True)
    chosen: list[Box] = []
    for box in sorted(by_blocks.values(), key=lambda box: (box.blocks.stop, -box.blocks.start)):
        first = len(chosen)
        while first and chosen[first - 1].blocks.stop > box.blocks.start:
            first -= 1
        if not (inner := chosen[first:]):
            chosen.append(box)
        elif not _is_list_of(page, box, inner):
            chosen[first:] = [Box(box.element, box.blocks, box.headed or any(each.headed for each in inner))]
    return chosen


def _is_list_of(page: Outline, box: Box, inner: Sequence[Box]) -> bool:
    if sum(each.headed for each in inner) > 1:
        return True
    inner = [each for each in inner if each.element.tag not in ("td", "th")]
    covered = sum(page.size(each.blocks) for each in inner)
    are_tags = covered < 25 * len(inner) and (box.headed or box.element.tag in ("tr", "article"))
    alike = max((len([*run]) for _, run in groupby(inner, lambda each: page.shapes[each.element])), default=0)
    return alike >= 2 + (covered < 60 * len(inner)) and covered > 0.6 * page.size(box.blocks) and not are_tags


def _like_siblings(page: Outline, linked: Sequence[Box]) -> Iterator[Box]:
    """The boxes beside linked items that look like them, and runs of short boxes without any link."""
    siblings: defaultdict[Element | None, list[Element]] = defaultdict(list)
    for element, blocks in page.spans.items():
        if 2 <= len(blocks) <= _MOST_BLOCKS and element.tag not in _NO_ITEMS:
            siblings[element.getparent()].append(element)
    known = {box.element for box in linked}
    families: defaultdict[Hashable, list[Box]] = defaultdict(list)
    for parent, elements in siblings.items():
        if len(elements) >= 3 or not known.isdisjoint(elements):
            for element in elements:
                families[parent, page.shapes[element]].append(Box(element, page.spans[element]))
    taken = {index for box in linked for index in box.blocks}
    for family in families.values():
        free = [box for box in family if taken.isdisjoint(box.blocks) and page.size(box.blocks) <= _LONGEST]
        if not free:
            continue
        if 2 * sum(box.element in known for box in family) >= len(family):
            yield from (box for box in free if box.element.tag != "tr" or box.element.find("td") is not None)
        elif len(free) == len(family) >= 3 and free[0].element.tag != "tr":
            sizes = [(len(box.blocks), page.size(box.blocks)) for box in free]
            is_flat = all(page.blocks[k].kind != "cell" for box in free for k in box.blocks)
            if is_flat and all(
                count <= _UNLINKED_BLOCKS and size <= _UNLINKED_LENGTH for count, size in sizes
            ):
                yield from free


def _in_pairs(page: Outline, boxes: Sequence[Box]) -> Iterator[Box]:
    """The boxes, joined in twos where a list gives each item two rows, or a term and its definition."""
    for parent, group in groupby(boxes, lambda box: box.element.tag in _HALVES and box.element.getparent()):
        if parent is False:
            yield from group
            continue
        run = list(group)
        forms = [
            (box.element.tag, [bool(page.span(cell)) for cell in box.element.findall("td")]) for box in run
        ]
        pairs = next(
            (n for n in range(len(run) // 2) if forms[2 * n : 2 * n + 2] != forms[:2]), len(run) // 2
        )
        if pairs < 3 or forms[0] == forms[1] or 2 * pairs < len(run) - 1:
            pairs = 0
        for first, second in zip(run[: 2 * pairs : 2], run[1 : 2 * pairs : 2], strict=True):
            yield first._replace(blocks=range(first.blocks.start, second.blocks.stop))
        yield from run[2 * pairs :]


def _with_loose_blocks(page: Outline, boxes: list[Box]) -> list[Box]:
    """The boxes, widened by the like runs of blocks that stand between each item and the next."""
    found: list[Box] = []
    for (parent, _), group in groupby(boxes, lambda box: (box.element.getparent(), page.shapes[box.element])):
        run = list(group)
        gaps = [range(a.blocks.stop, b.blocks.start) for a, b in pairwise(run)]
        is_regular = all(len(gap) <= _MOST_LOOSE for gap in gaps) and 4 * sum(map(bool, gaps)) >= 3 * len(
            gaps
        )
        if parent is None or not (is_regular if gaps else run[0].element.tag in _SUBHEADINGS):
            found += run
            continue
        room, first, last = page.span(parent), run[0].blocks.start, run[-1].blocks.stop
        above = range(max(room.start, found[-1].blocks.stop if found else 0), first)
        below = range(last, min(room.stop, last + (len(gaps[-1]) if gaps else 1)))
        lead = 0 if run[0].headed else _leading(page, above, next(filter(None, gaps), range(0)), below)
        cuts = [
            first - lead,
            *(max(gap.start, gap.stop - lead) for gap in gaps),
            max(last, min(below.stop, last + len(gaps[-1]) - lead) if gaps else below.stop),
        ]
        found += [box._replace(blocks=range(*ends)) for box, ends in zip(run, pairwise(cuts), strict=True)]
    # The last of a run may have reached into the next item.
    starts = [*(box.blocks.start for box in found[1:]), len(page.blocks)]
    return [
        box._replace(blocks=box.blocks[: start - box.blocks.start]) if box.blocks.stop > start else box
        for box, start in zip(found, starts, strict=False)
    ]


def _leading(page: Outline, above: range, gap: range, below: range) -> int:
    """How many blocks of a gap lead up to the next item, as a date does. The list's two ends show it."""
    fitting = (
        lead
        for lead in range(min(len(gap), len(above)) + 1)
        if _shapes(page, [*below[: len(gap) - lead], *above[len(above) - lead :]]) == _shapes(page, gap)
    )
    return next(fitting, 0)


def _shapes(page: Outline, blocks: Sequence[int]) -> list[object]:
    elements = (page.blocks[k].element for k in blocks)
    return [element is not None and page.shapes[element] for element in elements]
