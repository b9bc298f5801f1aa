"""Gradient-boosted trees as plain arrays, so that using them takes only NumPy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from watcher.documents.classifier.layout import Array

_ROWS_AT_ONCE = 128  # keeps the working arrays in the processor's cache
_STORED_AS = {
    "roots": np.int32,
    "feature": np.int16,
    "threshold": np.float32,
    "left": np.int32,
    "value": np.float32,
}


@dataclass(frozen=True, slots=True)
class Forest:
    """All trees' nodes in one table. A node's children are adjacent; a leaf is its own left child."""

    roots: Array  # a row for each round of boosting, a column for each output
    feature: Array
    threshold: Array  # infinite at a leaf
    left: Array
    value: Array
    depth: int

    def arrays(self, name: str) -> dict[str, Any]:
        return {f"{name}.{part}": getattr(self, part).astype(kind) for part, kind in _STORED_AS.items()}

    @classmethod
    def from_arrays(cls, archive: Mapping[str, Array], name: str, depth: int) -> Forest:
        kinds = {part: np.float32 if kind is np.float32 else np.intp for part, kind in _STORED_AS.items()}
        return cls(
            depth=int(depth), **{part: archive[f"{name}.{part}"].astype(kind) for part, kind in kinds.items()}
        )

    def margins(self, rows: Array) -> Array:
        """For each row of features, each output's log odds."""
        margins = np.zeros((len(rows), self.roots.shape[1]))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            chunk = rows[start : start + _ROWS_AT_ONCE]
            values, offsets = chunk.ravel(), np.arange(len(chunk))[:, None] * rows.shape[1]
            nodes = self.roots.reshape(1, -1)
            for _ in range(self.depth):
                goes_right = values.take(self.feature.take(nodes) + offsets) > self.threshold.take(nodes)
                nodes = self.left.take(nodes) + goes_right
            leaves = self.value.take(nodes).reshape(-1, *self.roots.shape)
            margins[start : start + len(chunk)] = leaves.sum(axis=1)
        return margins

    def probability(self, rows: Array) -> Array:
        """For a forest that answers yes or no."""
        chance: Array = 0.5 + 0.5 * np.tanh(self.margins(rows)[:, 0] / 2)
        return chance

    def probabilities(self, rows: Array) -> Array:
        """For a forest that chooses among its outputs."""
        margins = self.margins(rows)
        odds = np.exp(margins - margins.max(axis=1, keepdims=True))
        chances: Array = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def is_sound(self, features: int) -> bool:
        """Whether every walk stays inside the table."""
        count = len(self.left)
        if any(each.shape != (count,) for each in (self.feature, self.threshold, self.value)):
            return False
        reach = self.left + np.isfinite(self.threshold)
        return bool(
            self.roots.ndim == 2
            and 0 < self.depth <= 64
            and 0 <= self.roots.min() <= self.roots.max() < count
            and 0 <= self.left.min() <= reach.max() < count
            and 0 <= self.feature.min() <= self.feature.max() < features
            and self.threshold.min() > -np.inf
            and np.isfinite(self.value).all()
        )
