"""Which blocks are trained on, and how much each weighs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from watcher.documents.classifier.layout import Array
from watcher.documents.classifier.model import HEADLINE, INFO, MAIN
from watcher.training.corpus import FOLDS, Example, split_by_site
from watcher.training.labels import UNKNOWN

_BLOCKS_A_PAGE = 150


@dataclass(frozen=True, slots=True)
class Sample:
    """The blocks that are trained on, page after page."""

    indexes: list[Array]
    labels: Array
    weights: Array  # by words, as extraction is scored
    counts: Array  # how many blocks each stands for
    folds: Array
    page_folds: list[int]

    def rows(self, pages: Iterable[Array]) -> Array:
        return np.vstack([rows[indexes] for rows, indexes in zip(pages, self.indexes, strict=True)])


def draw_sample(examples: Sequence[Example]) -> Sample:
    """Draw some blocks of each page to stand for the rest: most are menu entries that weigh little."""
    generator = np.random.default_rng(1)
    indexes, labels, weights, counts = [], [], [], []
    for example in examples:
        words = example.page.columns["words"]
        weight = (np.minimum(words, 150) + 2) * (example.labels != UNKNOWN)
        weight /= max(words[example.labels == MAIN].sum(), 150) ** 0.85
        chance = np.minimum(np.sqrt(weight) / (np.sqrt(weight).sum() or 1) * _BLOCKS_A_PAGE, 1)
        chance[np.isin(example.labels, (HEADLINE, INFO))] = 1
        drawn = np.flatnonzero(generator.random(len(chance)) < chance)
        drawn_weight = weight[drawn] / chance[drawn]
        indexes.append(drawn)
        labels.append(example.labels[drawn])
        weights.append(drawn_weight * min(1, 10 / (drawn_weight.sum() or 1)))  # no page may outweigh the rest
        counts.append(np.minimum(1 / chance[drawn], 5))
    folds = split_by_site(examples, FOLDS)
    of_rows = np.repeat(folds, list(map(len, indexes)))
    return Sample(
        indexes, np.concatenate(labels), np.concatenate(weights), np.concatenate(counts), of_rows, folds
    )
