"""The trained judges of edits and of error pages, and the files that hold them."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from watcher.documents.classifier.forest import Forest
from watcher.documents.classifier.layout import Array

_SURE = 0.2, 0.98  # beyond these, the scores turned no verdict on 8,741 edits of real histories


def is_unsure(noise: float) -> bool:
    """Whether a first look, without the costly scores, calls for a second with them."""
    return _SURE[0] < noise < _SURE[1]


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


@dataclass(frozen=True, slots=True)
class Judge:
    """A clock is noise on any page, so one part reads only the words. The other reads their place too."""

    by_words: Trees
    by_place: Trees
    threshold: float  # an edit is noise from this probability on
    credit: str = ""

    def noise(self, cases: Sequence[Mapping[str, float]]) -> list[float]:
        return list(map(max, self.by_words.chances(cases), self.by_place.chances(cases)))

    def to_bytes(self) -> bytes:
        parts = {"words": self.by_words, "place": self.by_place}
        return pack(parts, {"threshold": self.threshold, "credit": self.credit})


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


@cache
def load_judge() -> Judge:
    parts, about = unpack((files(__package__) / "judge.npz").read_bytes())
    return Judge(parts["words"], parts["place"], about["threshold"], about["credit"])


@cache
def load_error_judge() -> Trees:
    return unpack((files(__package__) / "error_pages.npz").read_bytes())[0]["errors"]
