"""What can be measured of each block before anything is learned."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import get_args

import numpy as np

from watcher.documents.classifier.layout import (
    Array,
    Columns,
    Layout,
    group_total,
    groups,
    lay_out,
    shifted,
    window,
)
from watcher.documents.classifier.looks import look_features
from watcher.documents.classifier.names import name_features
from watcher.documents.classifier.wording import wording_features
from watcher.model.content import BlockKind, Version

KIND_CODES = {kind: code for code, kind in enumerate(get_args(BlockKind))}
_PAGE_TYPES = {
    "article": ("Article", "BlogPosting"),
    "news": ("NewsArticle",),
    "product": ("Product",),
    "forum": ("DiscussionForumPosting", "QAPage"),
    "list": ("CollectionPage", "ItemList"),
}
_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')
_LEVELS = 4


@dataclass(frozen=True, slots=True)
class Measures:
    """One page's features, with the groupings of its blocks that later stages average over."""

    layout: Layout
    texts: list[str]
    columns: Columns
    boxes: list[Array]  # for each block, the nodes around it, from the inside out
    peers: Array  # groups the blocks that are styled alike
    card: Array  # for each block, the closest box that has twins; 0 if none
    heading: Array  # the last heading at or before each block


def measure(version: Version) -> Measures:
    """The version must have blocks."""
    blocks = version.blocks
    layout, numbers = lay_out(blocks)
    metas, data = _metas(version), _structured_data(version)
    description = metas.get("og:description") or metas.get("description", "")
    columns = wording_features(blocks, metas.get("og:title") or version.title or "", description, data)
    words = columns["words"]
    columns["kind"] = np.array([KIND_CODES[block.kind] for block in blocks])
    columns["collapsed"] = np.array([block.collapsed for block in blocks])
    columns["has_link"] = np.array([block.link is not None for block in blocks])
    columns["heading_depth"] = np.array([len(block.section) for block in blocks])
    columns["prose"] = words * (1 - columns["link_density"]) * (words >= 10) * (columns["sentences"] > 0)
    columns |= name_features(layout, layout.total(words) / words.sum())
    columns |= look_features(version.tree, layout, numbers, words)

    is_heading = columns["kind"] == KIND_CODES["heading"]
    heading = np.maximum.accumulate(np.arange(len(blocks)) * is_heading)
    up = layout.parent[layout.owner]
    peers = groups(*(layout.makes[nodes] for nodes in (layout.owner, up, layout.parent[up])))
    twins = np.bincount(family := groups(layout.parent, layout.makes))[family]
    card = layout.nearest((twins > 1) & (layout.end - layout.start > 1))[layout.owner]
    found = Measures(
        layout, [b.text for b in blocks], columns, layout.ancestors(_LEVELS), peers, card, heading
    )
    columns |= _place(found)
    columns |= _neighbours(columns)
    columns |= _topic(found)
    columns |= _boxes(found, is_heading, twins)
    columns |= {name: np.full(len(blocks), value) for name, value in _page(metas, data, found).items()}
    return found


def _metas(version: Version) -> dict[str, str]:
    metas = () if version.tree is None else version.tree.iter("meta")
    return {meta.get("property") or meta.get("name", ""): meta.get("content", "") for meta in metas}


def _structured_data(version: Version) -> str:
    scripts = () if version.tree is None else version.tree.iter("script")
    texts = ((each.text or "")[:20_000] for each in scripts if each.get("type") == "application/ld+json")
    return " ".join(texts)[:60_000]


def _topic(page: Measures) -> Columns:
    """Whether the text around a block is about what the title names, or is declared as the page's own."""
    layout, words = page.layout, page.columns["words"]
    found: Columns = {}
    for name in ("title_words", "declared"):
        weighed = page.columns[name] * words
        of_nodes = layout.total(weighed) / layout.total(words)
        found |= {
            f"page_{name}": np.full(len(words), of_nodes[0]),
            f"box1_{name}": of_nodes[page.boxes[0]],
            f"box3_{name}": of_nodes[page.boxes[2]],
            f"peer_{name}": group_total(page.peers, weighed) / group_total(page.peers, words),
        }
    return found | {"heading_title_words": page.columns["title_words"][page.heading]}


def _place(page: Measures) -> Columns:
    columns, layout = page.columns, page.layout
    words, prose = columns["words"], columns["prose"]
    index = np.arange(len(words))
    is_h1 = np.array([tag == "h1" for tag in layout.tags])[layout.owner]
    is_heading = columns["kind"] == KIND_CODES["heading"]
    headline = int(np.argmax(is_h1 + np.minimum(columns["title_match"], 1) * (0.6 + is_heading)))
    read, read_prose = np.cumsum(words), np.cumsum(prose)
    with_headline = layout.nearest((layout.start <= headline) & (headline < layout.end))[layout.owner]
    depth = layout.along_path(np.add, np.minimum(np.arange(len(layout.tags)), 1))
    return {
        "share_of_page": words / read[-1],
        "position": index / len(words),
        "words_before": (read - words) / read[-1],
        "prose_before": (read_prose - prose) / (read_prose[-1] + 1),
        "prose_after": read_prose[-1] - read_prose,
        "blocks_from_headline": index - headline,
        "words_from_headline": read - read[headline],
        "share_with_headline": layout.total(words)[with_headline] / read[-1],
        "levels_from_headline": depth[layout.owner[headline]] - depth[with_headline],
        "depth": depth[layout.owner] - np.average(depth[layout.owner], weights=prose + 0.01),
        "blocks_from_heading": index - page.heading,
        "heading_tag": columns["tag"][page.heading],
        "heading_link_density": columns["link_density"][page.heading],
        "section_prose": group_total(page.heading, prose),
        "section_link_density": group_total(page.heading, words * columns["link_density"])
        / group_total(page.heading, words),
    }


def _neighbours(columns: Columns) -> Columns:
    words, prose = columns["words"], columns["prose"]
    linked = words * columns["link_density"]
    found = {
        f"{side}_{name}": shifted(columns[name], by)
        for side, by in (("previous", -1), ("next", 1))
        for name in ("words", "link_density", "tag")
    }
    for side, reach in (("before", (5, 0)), ("after", (0, 5)), ("around", (15, 15))):
        found[f"prose_just_{side}"] = window(prose, *reach) - prose
        found[f"link_density_{side}"] = window(linked, *reach) / window(words, *reach)
    return found


def _boxes(page: Measures, is_heading: Array, twins: Array) -> Columns:
    columns, layout = page.columns, page.layout
    words, prose = columns["words"], columns["prose"]
    linked = words * columns["link_density"]
    all_words, all_linked, all_prose = layout.total(words), layout.total(linked), layout.total(prose)
    size = layout.end - layout.start
    of_nodes = {
        "share": all_words / words.sum(),
        "prose_share": all_prose / (prose.sum() + 1),
        "link_density": all_linked / all_words,
        "blocks": size,
        "words_a_block": all_words / size,
    }
    found = {
        f"box{level}_{name}": values[nodes]
        for level, nodes in enumerate(page.boxes, 1)
        for name, values in of_nodes.items()
    }
    owner, box, card, peers = layout.owner, page.boxes[0], page.card, page.peers
    own_words, own_linked = layout.own(words)[owner], layout.own(linked)[owner]
    sibling_prose = np.bincount(box, prose, len(size))
    peer_words = group_total(peers, words)
    peer_count = np.bincount(peers)[peers]
    return found | {
        "element_share": of_nodes["share"][owner],
        "element_link_density": of_nodes["link_density"][owner],
        "element_linked_to_unlinked": (all_linked / (1 + all_words - all_linked))[owner],
        "own_share": own_words / words.sum(),
        "own_link_density": own_linked / own_words,
        "own_linked_to_unlinked": own_linked / (1 + own_words - own_linked),
        "place_in_box": (np.arange(len(words)) - layout.start[box]) / size[box],
        "blocks_left_in_box": layout.end[box] - np.arange(len(words)),
        "sibling_prose": sibling_prose[box] / (sibling_prose.max() + 1),
        "best_sibling_prose": layout.along_path(np.maximum, sibling_prose)[owner] / (sibling_prose.max() + 1),
        "peers": peer_count,
        "peer_share": peer_words / words.sum(),
        "peer_words": peer_words / peer_count,
        "peer_link_density": group_total(peers, linked) / peer_words,
        "peer_sentences": group_total(peers, columns["ends_sentence"]) / peer_count,
        "peer_cut_short": group_total(peers, columns["cut_short"]) / peer_count,
        "peer_repeats": group_total(peers, columns["repeats"] > 1) / peer_count,
        "card_twins": twins[card] * (card > 0),
        "card_words": all_words[card],
        "card_link_density": of_nodes["link_density"][card],
        "card_linked_headings": layout.total(is_heading & columns["has_link"])[card],
        "card_prices": layout.total(columns["currency_signs"] > 0)[card] / size[card],
        "card_list_share": of_nodes["share"][layout.parent[card]],
    }


def _page(metas: dict[str, str], data: str, page: Measures) -> dict[str, float]:
    columns = page.columns
    words = columns["words"]
    types = {*_SCHEMA_TYPE.findall(data), metas.get("og:type", "").title()}
    return {
        "page_words": words.sum(),
        "page_prose_share": columns["prose"].sum() / words.sum(),
        "page_prices": (columns["currency_signs"] > 0).mean(),
        "page_has_main": columns["in_main"].max(),
        "page_has_article": columns["in_article"].max(),
        "page_is_dated": "article:published_time" in metas or "datePublished" in data,
        **{f"page_is_{name}": not types.isdisjoint(marks) for name, marks in _PAGE_TYPES.items()},
    }
