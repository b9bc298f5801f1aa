"""One small decision tree: the baseline for the boosted ones, and a summary that a person can read."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from watcher.documents.classifier.features import Measures
from watcher.documents.classifier.layout import Array
from watcher.documents.classifier.model import CLASSES, as_rows
from watcher.training.corpus import Example
from watcher.training.sample import draw_sample

_LEAVES = 24


class SingleTree:
    def __init__(self, examples: Sequence[Example]) -> None:
        sample = draw_sample(examples)
        # Rare classes get some extra weight, or no leaf would be spent on them.
        weights = sample.counts / np.bincount(sample.labels, sample.counts)[sample.labels] ** 0.3
        self._names = list(examples[0].page.columns)
        self._tree = DecisionTreeClassifier(max_leaf_nodes=_LEAVES, random_state=1)
        self._tree.fit(sample.rows(as_rows(each.page.columns) for each in examples), sample.labels, weights)

    def classify(self, page: Measures) -> Array:
        """A row for each block, with the probability of each of CLASSES."""
        chances = np.zeros((len(page.texts), len(CLASSES)))
        chances[:, self._tree.classes_] = self._tree.predict_proba(as_rows(page.columns))
        return chances

    def describe(self) -> str:
        return "\n".join(self._lines(0))

    def _lines(self, node: int) -> list[str]:
        nodes = self._tree.tree_
        if nodes.children_left[node] < 0:
            return [CLASSES[self._tree.classes_[nodes.value[node].argmax()]]]
        low, high = self._lines(nodes.children_left[node]), self._lines(nodes.children_right[node])
        if low == high:
            return low
        lines = []
        test = f"if {self._names[nodes.feature[node]]} <= {nodes.threshold[node]:.3g}:"
        for head, branch in ((test, low), ("else:", high)):
            lines += (
                [f"{head} {branch[0]}"] if len(branch) == 1 else [head, *(f"  {line}" for line in branch)]
            )
        return lines
