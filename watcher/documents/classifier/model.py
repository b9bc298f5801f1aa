"""The block classifier, and the file that holds it."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from watcher.documents.classifier.context import context_features
from watcher.documents.classifier.features import Measures, measure
from watcher.documents.classifier.forest import Forest
from watcher.documents.classifier.layout import Array, Columns
from watcher.documents.classifier.lexicon import Lexicon
from watcher.errors import UsageError
from watcher.model.content import Block, Version

CLASSES = ("irrelevant", "main", "headline", "info")
IRRELEVANT, MAIN, HEADLINE, INFO = range(4)
_FORESTS = ("first", "second", "roles")


def as_rows(columns: Columns) -> Array:
    return np.array(list(columns.values()), np.float32).T.copy()


@dataclass(frozen=True, slots=True)
class Model:
    """`first` looks at every block, `second` decides with that in view, and `roles` names the rest.

    `first` and `second` tell a page's text (with its headline) from all else.
    """

    lexicon: Lexicon
    first: Forest
    second: Forest
    roles: Forest  # among the blocks: an ordinary one, the headline, or information about the article
    credit: str = ""

    def content_scores(self, version: Version, indexes: Sequence[int]) -> list[float]:
        """For these blocks of the version, the probability that each is not irrelevant."""
        if not len(indexes):
            return []
        scores: list[float] = (1 - self.classify(measure(version), indexes)[:, IRRELEVANT]).tolist()
        return scores

    def classify(self, page: Measures, indexes: Sequence[int] | None = None) -> Array:
        """A row for each block, with the probability of each of CLASSES."""
        rows = as_rows(page.columns | self.lexicon.features(page))
        context = as_rows(context_features(page, self.first.probability(rows)))
        chosen = slice(None) if indexes is None else list(indexes)
        rows = np.hstack((rows[chosen], context[chosen]))
        is_text = self.second.probability(rows)
        ordinary, headline, info = self.roles.probabilities(rows).T
        return np.column_stack((ordinary * (1 - is_text), ordinary * is_text, headline, info))

    def to_bytes(self) -> bytes:
        """A NumPy archive of plain arrays and one JSON text."""
        forests: dict[str, Forest] = {name: getattr(self, name) for name in _FORESTS}
        about = {
            "features": feature_names(),
            "credit": self.credit,
            "depths": {name: forest.depth for name, forest in forests.items()},
            "names": self.lexicon.names,
            "words": self.lexicon.words,
        }
        arrays = {
            key: array for name, forest in forests.items() for key, array in forest.arrays(name).items()
        }
        archive = io.BytesIO()
        np.savez_compressed(archive, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
        return archive.getvalue()


@lru_cache(maxsize=4)
def load_model(path: Path | None = None) -> Model:
    """The model in this file, or the one that ships with watcher."""
    source = path or files("watcher.documents.classifier") / "blocks.npz"
    try:
        return _from_bytes(source.read_bytes())
    except OSError as error:
        raise UsageError(f"The model {source} cannot be read: {error.strerror or error}") from error
    except Exception as error:  # the archive, NumPy and JSON raise a dozen kinds between them
        raise UsageError(
            f"{source} is not a model for this version of watcher. Make one with `watcher model train`."
        ) from error


def _from_bytes(data: bytes) -> Model:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        about = json.loads(archive["about"].tobytes())
        first, second, roles = (Forest.from_arrays(archive, name, about["depths"][name]) for name in _FORESTS)
    names = feature_names()
    if about["features"] != names:
        raise ValueError("other features")
    sound = (
        first.is_sound(names.index("first")) and second.is_sound(len(names)) and roles.is_sound(len(names))
    )
    if not sound or roles.roots.shape[1] != 3:
        raise ValueError("damaged trees")
    weights = [{word: float(weight) for word, weight in about[key].items()} for key in ("names", "words")]
    if not all(np.isfinite(sum(each.values())) for each in weights):
        raise ValueError("damaged weights")
    return Model(Lexicon(*weights), first, second, roles, about["credit"])


def feature_names() -> list[str]:
    page = measure(Version("", "html", "", (Block("Any text"),)))
    return [*page.columns, *Lexicon().features(page), *context_features(page, np.ones(1))]
