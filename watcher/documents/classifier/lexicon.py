"""Learned weights for the words in class names and in short texts, summed into a few features."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from watcher.documents.classifier.features import Measures
from watcher.documents.classifier.layout import Columns, group_total, shifted
from watcher.documents.classifier.names import node_tokens
from watcher.documents.classifier.wording import words_of

_OPENING = 70  # characters; what marks boilerplate ("Read more", "Sign up for") comes first


def text_tokens(text: str) -> list[str]:
    return words_of(text[:_OPENING])


@dataclass(frozen=True, slots=True)
class Lexicon:
    """Log odds of being main content. An unknown word, as in a language never seen, weighs nothing."""

    names: Mapping[str, float] = field(default_factory=dict)
    words: Mapping[str, float] = field(default_factory=dict)

    def features(self, page: Measures) -> Columns:
        layout = page.layout
        nodes = list(zip(layout.tags, layout.names, strict=True))
        weights = {node: sum(filter(None, map(self.names.get, node_tokens(*node)))) for node in set(nodes)}
        named = np.array([0.0, *map(weights.__getitem__, nodes[1:])])
        worded = np.array([sum(filter(None, map(self.words.get, text_tokens(text)))) for text in page.texts])
        path = layout.along_path(np.add, named)[layout.owner]
        words = page.columns["words"]
        box_wording = layout.total(worded) / (layout.end - layout.start)
        return {
            "names": path,
            "names_against_page": path - np.average(path, weights=words),
            "names_against_best": path - path.max(),
            "own_name": named[layout.owner],
            "parent_name": named[layout.parent[layout.owner]],
            "worst_name": layout.along_path(np.minimum, named)[layout.owner],
            "best_name": layout.along_path(np.maximum, named)[layout.owner],
            "wording": worded,
            "previous_wording": shifted(worded, -1),
            "next_wording": shifted(worded, 1),
            "heading_wording": worded[page.heading],
            "peer_wording": group_total(page.peers, worded) / page.columns["peers"],
            **{f"box{level}_wording": box_wording[box] for level, box in enumerate(page.boxes[:2], 1)},
            **{
                f"box{level}_opening": worded[layout.start[box]]
                for level, box in enumerate(page.boxes[:3], 1)
            },
        }
