"""The trained judge of amounts. `watcher model train-prices` makes its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from watcher.documents.classifier.trees import Trees, unpack

# One part reads only an amount's own markup and words, as for a row of a list. The other reads the page too.
Part = Literal["words", "page"]


@dataclass(frozen=True, slots=True)
class Model:
    parts: Mapping[str, Trees]

    def chances(self, part: Part, cases: Sequence[Mapping[str, float]]) -> list[float]:
        """Each case's chance; zero before it is trained."""
        return self.parts[part].chances(cases) if cases and self.parts else [0.0] * len(cases)


@cache
def shipped() -> Model:
    return Model(unpack((files(__package__) / "prices.npz").read_bytes())[0])
