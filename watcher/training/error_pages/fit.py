"""Fitting the judge of error pages, and measuring it on sites that it has not seen."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from watcher.documents.classifier.trees import Trees
from watcher.noise.error_pages.detect import is_error
from watcher.training.boosting import boosted
from watcher.training.corpus import FOLDS, fold_of, labelled_pages, pair_folders
from watcher.training.error_pages.examples import Example, from_page, from_pairs
from watcher.training.judge.fit import filler_from

_OPTIONS = {
    "objective": "binary",
    "num_iterations": 300,
    "learning_rate": 0.07,
    "num_leaves": 15,
    "feature_fraction": 0.4,
    "min_data_in_leaf": 20,
}
_REAL = 8  # a real reply weighs as much as so many written ones
_FOR = (
    r"\w+_(?:apology|trouble|missing|denied|challenge|busy|works|login|parked|waiting|signs|causes|fault|share)"
    r"|status_code|captcha|unfilled|placeholders|password|consent_buttons"
)
_AGAINST = r"\w+_subject|says_money|says_day|rows|links|weight|kept_heading"


@dataclass(frozen=True, slots=True)
class Score:
    """Of real replies, each judged by a model that saw nothing of its site."""

    errors: int
    passed: int
    pages: int
    refused: int


def collect(pairs: Path, pages: Sequence[Path]) -> list[Example]:
    labelled = [page for folder in pages for page in labelled_pages(folder)]
    filler = filler_from([truth for _, truth in labelled])
    with ProcessPoolExecutor() as pool:
        batches = [
            pool.map(from_pairs, pair_folders(pairs)),
            pool.map(partial(from_page, filler=filler), *zip(*labelled, strict=True), chunksize=20),
        ]
        return [example for batch in batches for examples in batch for example in examples]


def train(examples: Sequence[Example]) -> tuple[Trees, Score]:
    verdicts: list[tuple[bool, bool]] = []
    for fold in range(FOLDS):
        trees = fit([example for example in examples if fold_of(example.site) != fold])
        unseen = (example for example in examples if example.is_real and fold_of(example.site) == fold)
        verdicts += [(each.is_error, is_error(each.features, trees)) for each in unseen]
    errors = sum(truth for truth, _ in verdicts)
    score = Score(
        errors, verdicts.count((True, False)), len(verdicts) - errors, verdicts.count((False, True))
    )
    return fit(examples), score


def fit(examples: Sequence[Example]) -> Trees:
    asked = [example for example in examples if example.features]
    rows = [example.features or {} for example in asked]
    labels, weights = (
        np.array([each.is_error for each in asked]),
        np.array([_REAL if each.is_real else 1.0 for each in asked]),
    )
    return boosted(rows, {name for row in rows for name in row}, labels, weights, _OPTIONS, (_FOR, _AGAINST))
