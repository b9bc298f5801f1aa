"""Boosted trees that read named features, and the files that hold them."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from watcher.documents.classifier.forest import Forest
from watcher.documents.classifier.layout import Array


def as_rows(cases: Sequence[Mapping[str, float]], names: Sequence[str]) -> Array:
    """A feature that does not apply is -1."""
    return np.array([[case.get(name, -1) for name in names] for case in cases], np.float32).reshape(
        -1, len(names)
    )


@dataclass(frozen=True, slots=True)
class Trees:
    """Boosted trees, and the features that they read."""

    features: Sequence[str]
    forest: Forest

    def chances(self, cases: Sequence[Mapping[str, float]]) -> list[float]:
        found: list[float] = self.forest.probability(as_rows(cases, self.features)).tolist()
        return found


def pack(parts: Mapping[str, Trees], about: Mapping[str, Any]) -> bytes:
    """A NumPy archive of plain arrays and one JSON text."""
    described = {
        name: {"features": each.features, "depth": each.forest.depth} for name, each in parts.items()
    }
    arrays = {key: array for name, each in parts.items() for key, array in each.forest.arrays(name).items()}
    archive, text = io.BytesIO(), json.dumps({**about, "parts": described}).encode()
    np.savez_compressed(archive, about=np.frombuffer(text, np.uint8), **arrays)
    return archive.getvalue()


def unpack(data: bytes) -> tuple[dict[str, Trees], dict[str, Any]]:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        about = json.loads(archive["about"].tobytes())
        parts = {
            name: Trees(each["features"], Forest.from_arrays(archive, name, each["depth"]))
            for name, each in about["parts"].items()
        }
    return parts, about
