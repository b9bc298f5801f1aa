"""Second-stage features: what the first stage made of a block's neighbours, boxes and look-alikes."""

from __future__ import annotations

import numpy as np

from watcher.documents.classifier.features import Measures
from watcher.documents.classifier.layout import Array, Columns, group_total, shifted, window


def context_features(page: Measures, first: Array) -> Columns:
    """`first` is the first stage's probability that each block is main content."""
    layout, words = page.layout, page.columns["words"]
    content = first * words
    whole = content.sum() + 1
    node_content, node_words = layout.total(content), layout.total(words)
    mean = node_content / node_words
    index = np.arange(len(first))
    columns = {
        "first": first,
        "first_against_best": first - first.max(),
        "page_content": np.full(len(first), whole),
        "page_certainty": np.full(len(first), (content * first).sum() / whole),
        "content_before": (np.cumsum(content) - content) / whole,
        "content_after": (whole - 1 - np.cumsum(content)) / whole,
        "peer_first": group_total(page.peers, content) / group_total(page.peers, words),
        "peer_content": group_total(page.peers, content) / whole,
        "section_first": group_total(page.heading, content) / group_total(page.heading, words),
        "heading_first": first[page.heading],
        "card_first": mean[page.card],
        "card_list_first": mean[layout.parent[page.card]],
        "worst_box_first": layout.along_path(np.minimum, np.where(node_content < whole / 2, mean, 1))[
            page.boxes[0]
        ],
    }
    for by in (-2, -1, 1, 2):
        columns[f"neighbour{by:+}_first"] = shifted(first, by)
    for name, reach in (
        ("before", (4, 0)),
        ("after", (0, 4)),
        ("long_before", (15, 0)),
        ("long_after", (0, 15)),
    ):
        columns[f"first_{name}"] = (window(content, *reach) - content) / (window(words, *reach) - words + 1)
    for level, box in enumerate(page.boxes, 1):
        columns[f"box{level}_first"] = mean[box]
        columns[f"box{level}_content"] = node_content[box] / whole
    # The one box, and the one run of blocks, that would make the best extract.
    best = int(np.argmax(node_content / (node_words + whole)))
    columns["outside_best_box"] = _outside(index, layout.start[best], layout.end[best])
    columns["best_box_fit"] = np.full(len(first), 2 * node_content[best] / (node_words[best] + whole))
    gain = np.concatenate(([0], np.cumsum(content - words / 2)))
    end = int(np.argmax(gain - np.minimum.accumulate(gain)))
    columns["outside_best_run"] = _outside(index, int(np.argmin(gain[: end + 1])), end)
    joint = layout.nearest(node_content > whole / 2)[layout.owner]
    branch = layout.nearest(node_content[layout.parent] > whole / 2)[layout.owner]
    columns["joint_first"], columns["branch_first"] = mean[joint], mean[branch]
    columns["branch_content"] = node_content[branch] / whole
    return columns


def _outside(index: Array, start: int, end: int) -> Array:
    """How many blocks before (negative) or after a range each block stands; 0 inside it."""
    distance: Array = np.minimum(index - start, 0) + np.maximum(index - end + 1, 0)
    return distance
