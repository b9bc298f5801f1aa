"""The trained judges of edits and of error pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from watcher.documents.classifier.trees import Trees, pack, unpack

_SURE = 0.2, 0.98  # beyond these, the scores turned no verdict on 8,741 edits of real histories


def is_unsure(noise: float) -> bool:
    """Whether a first look, without the costly scores, calls for a second with them."""
    return _SURE[0] < noise < _SURE[1]


@dataclass(frozen=True, slots=True)
class Judge:
    """Two models: one reads only an edit's words, as a clock is noise anywhere, and one its place too."""

    by_words: Trees
    by_place: Trees
    threshold: float  # an edit is noise from this probability on
    credit: str = ""

    def noise(self, cases: Sequence[Mapping[str, float]]) -> list[float]:
        return list(map(max, self.by_words.chances(cases), self.by_place.chances(cases)))

    def to_bytes(self) -> bytes:
        parts = {"words": self.by_words, "place": self.by_place}
        return pack(parts, {"threshold": self.threshold, "credit": self.credit})


@cache
def load_judge() -> Judge:
    parts, about = unpack((files(__package__) / "judge.npz").read_bytes())
    return Judge(parts["words"], parts["place"], about["threshold"], about["credit"])


@cache
def load_error_judge() -> Trees:
    return unpack((files(__package__) / "error_pages.npz").read_bytes())[0]["errors"]
