"""The features of where an edit stands: its box, its part of the page, and its list."""

from functools import reduce
from itertools import islice
from operator import or_

from watcher.documents.listing import Card, Listing
from watcher.documents.regions import AROUND, regions_of
from watcher.noise.wording import Features
from watcher.words.senses import senses_of
from watcher.words.vocabulary import Sense

_KINDS = ("text", "heading", "item", "cell", "field", "option", "code")
_OF_BOXES = [
    (sense.name.lower(), sense.value)
    for sense in (
        Sense.TEASER,
        Sense.CONSENT,
        Sense.ADVERT,
        Sense.SHARING,
        Sense.PROMPT,
        Sense.RESULTS,
        Sense.RIGHTS,
        Sense.WARNING,
    )
]
_ALSO_OF_CARDS = ("header", "banner", "footer", "contentinfo")
_SHORT = 70  # characters of a heading or a label that says what a box is
_MOST_READ = 16  # blocks of a box


def label_of(page: Listing, index: int) -> str:
    """A cell's labels, or the short line that shares a box with the block."""
    block = page.blocks[index]
    if block.column or block.row:
        return (block.column or block.row or "").replace("_", " ")[:_SHORT]
    group = page.group(index)
    other = group.start + group.stop - 1 - index if group and len(group) == 2 else index - 1
    text = page.blocks[other].text if other >= 0 and block.element is not None else ""
    is_label = len(text) < 40 and (
        (group and len(group) == 2) or text.endswith((":", "：")) or page.blocks[other].kind == "heading"
    )
    return text if is_label and len(block.text) < _SHORT else ""


def block_features(page: Listing, index: int) -> Features:
    """The features that hold wherever the block stands."""
    block = page.blocks[index]
    # Only the block's own name, and those of its phrases: a counter is often a span.
    own = (
        ()
        if block.element is None
        else (block.element, *islice(block.element.iterdescendants("span", "a", "i", "time"), 6))
    )
    named = frozenset().union(*map(regions_of, own))
    return {
        "kind": _KINDS.index(block.kind),
        "block_length": len(block.text),
        "link_share": min(1, block.linked / len(block.text)),
        "has_document": bool(block.documents),
        "has_campaign": any("utm_" in anchor.element.get("href", "") for anchor in block.anchors),
        "has_column": block.column is not None,
        **{
            f"named_{name}": name in named
            for name in ("counter", "clock", "badge", "price", "advert", "control")
        },
    }


def place_features(page: Listing, index: int) -> Features:
    whole, main, card = page.everything, page.main, page.card_at.get(index)
    regions = {
        name: box
        for name, box in page.regions(index).items()
        if not (card and name in _ALSO_OF_CARDS and len(page.span(box)) < len(card.blocks))
    }
    title = next((k for k in page.titles if not main or k in main), page.titles[0] if page.titles else 0)
    before, after, length = range(index), range(index + 1, len(whole)), page.length
    found: Features = {
        "position": page.size(before) / length,
        "blocks_after": len(after),
        "collapsed": page.blocks[index].collapsed,
        "repeats": page.texts[page.blocks[index].text],
        "in_main": 0.5 if main is None else index in main,
        "main_share": page.size(main or whole) / length,
        "has_title": bool(page.titles),
        "from_title": index - title,
        "page_prose": page.prose(whole),
        "prose_share": page.prose(whole) / length,
        "prose_before": page.prose(before),
        "prose_after": page.prose(after),
        "prose_since_title": page.prose(range(min(title, index), index)),
    }
    for side, near in (("before", before[-6:]), ("after", after[:6])):
        found[f"links_{side}"], found[f"prose_just_{side}"] = (
            page.link_share(near or range(0)),
            page.prose(near or range(0)),
        )
    for name, box in regions.items():
        found["in_named_main" if name == "main" else f"in_{name}"] = page.side_score(box)
    found["regions_around"] = sum(page.side_score(box) for name, box in regions.items() if name in AROUND)
    boxes = list(
        dict.fromkeys(
            blocks for blocks in map(page.span, islice(page.ancestry(index), 30)) if len(blocks) > 1
        )
    )
    for level, around in enumerate([*boxes, whole, whole, whole][:3]):
        found |= {
            f"box{level}_blocks": len(around),
            f"box{level}_share": page.size(around) / length,
            f"box{level}_links": page.link_share(around),
            f"box{level}_prose": page.prose(around) / (page.prose(whole) + 1),
        }
    found["share_with_title"] = page.size(next((box for box in boxes if title in box), whole)) / length
    small = next(
        (box for box in reversed(boxes) if len(box) <= _MOST_READ and title not in box),
        range(index, index + 1),
    )
    said = reduce(
        or_, (senses_of(page.blocks[k].text) for k in small if len(page.blocks[k].text) < _SHORT), 0
    )
    heading = card.heading if card else "".join(page.blocks[index].section[-1:])
    above = page.blocks[(card.peers[0].blocks.start if card else index) - 1].text
    for name, bit in _OF_BOXES:
        found[f"box_{name}"] = bool(said & bit)
        found[f"heading_{name}"] = sum(
            len(text) < _SHORT and bool(senses_of(text) & bit) for text in (heading, above)
        )
    found["under_title"] = heading == page.blocks[title].text
    return found


def card_features(page: Listing, card: Card) -> Features:
    span = range(card.peers[0].blocks.start, card.peers[-1].blocks.stop)
    sizes = page.kind_sizes
    return {
        "peers": len(card.peers),
        "card_blocks": len(card.blocks),
        "card_length": page.size(card.blocks),
        "title_length": len(card.title.encode()),
        "card_links": page.link_share(card.blocks),
        "has_campaign": "utm_" in (card.link or ""),
        "card_documents": any(page.blocks[index].documents for index in card.blocks),
        "own_link": card.name.owns_link,
        "leads_away": bool(card.link) and (card.link or "").split("/")[2:3] != [page.usual_host],
        "list_share": page.size(span) / page.length,
        "kind_rank": sizes[card.kind] / max(sizes.values()),
        "list_to_prose": sizes[card.kind] / (sizes[card.kind] + page.own_prose),
    }
