"""The trained judge of amounts. `watcher model train-prices` makes its file."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np

from watcher.documents.classifier.forest import Forest

# One part reads only an amount's own markup and words, as for a row of a list. The other reads the page too.
Part = Literal["words", "page"]


@dataclass(frozen=True, slots=True)
class Model:
    parts: Mapping[str, tuple[Sequence[str], Forest]]  # each with the features that it reads

    def chances(self, part: Part, cases: Sequence[Mapping[str, float]]) -> list[float]:
        """Each case's chance; zero before it is trained. A feature that does not apply is -1."""
        if not (cases and self.parts):
            return [0.0] * len(cases)
        names, forest = self.parts[part]
        rows = np.array([[case.get(name, -1) for name in names] for case in cases], np.float32)
        found: list[float] = forest.probability(rows).tolist()
        return found


@cache
def shipped() -> Model:
    with np.load(io.BytesIO((files(__package__) / "prices.npz").read_bytes()), allow_pickle=False) as archive:
        parts = json.loads(archive["about"].tobytes())["parts"].items()
        return Model(
            {name: (p["features"], Forest.from_arrays(archive, name, p["depth"])) for name, p in parts}
        )
