"""Fitting trees with LightGBM, and turning them into watcher's own arrays."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import lightgbm
import numpy as np

from watcher.documents.classifier.forest import Forest
from watcher.documents.classifier.layout import Array
from watcher.documents.classifier.trees import Trees, as_rows

_COMMON = {
    "max_bin": 63,
    "feature_fraction": 0.25,
    "lambda_l2": 10,
    "num_threads": 1,
    "seed": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


def boost(rows: Array, labels: Array, weights: Array, options: dict[str, Any]) -> Forest:
    # A leaf must rest on many blocks, or it learns single pages; but a small corpus has few to give.
    options = _COMMON | {"min_data_in_leaf": min(100, 1 + len(rows) // 200)} | options
    data = lightgbm.Dataset(rows, labels, weight=weights / weights.mean(), params=options)
    return to_forest(lightgbm.train(options, data).dump_model())


def boosted(
    rows: Sequence[Mapping[str, float]],
    features: Iterable[str],
    labels: Array,
    weights: Array,
    options: dict[str, Any],
    directions: tuple[str, str],
) -> Trees:
    """`directions` match the features that may only raise the chance, and those that may only lower it."""
    names, (raising, lowering) = sorted(features), directions
    signs = [bool(re.fullmatch(raising, name)) - bool(re.fullmatch(lowering, name)) for name in names]
    forest = boost(as_rows(rows, names), labels, weights, options | {"monotone_constraints": signs})
    return Trees(names, forest)


def to_forest(dump: dict[str, Any]) -> Forest:
    nodes = [(tree["tree_structure"], 0) for tree in dump["tree_info"]]
    roots = np.arange(len(nodes)).reshape(-1, dump["num_tree_per_iteration"])
    left: list[int] = []
    for node, depth in nodes:  # grows as it goes
        if "split_feature" in node:
            left.append(len(nodes))
            nodes += [(node["left_child"], depth + 1), (node["right_child"], depth + 1)]
        else:
            left.append(len(left))
    exact = np.array([node.get("threshold", np.inf) for node, _ in nodes])
    # Rounded down, a threshold divides 32-bit features exactly as it did in training.
    rounded = exact.astype(np.float32)
    return Forest(
        roots=roots,
        feature=np.array([node.get("split_feature", 0) for node, _ in nodes]),
        threshold=np.where(rounded > exact, np.nextafter(rounded, -np.inf), rounded),
        left=np.array(left),
        value=np.array([node.get("leaf_value", 0) for node, _ in nodes], np.float32),
        depth=max(1, *(depth for _, depth in nodes)),
    )
