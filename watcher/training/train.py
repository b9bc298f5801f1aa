"""Training the classifier. Each stage learns from what the one before says of sites that it has not seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from watcher.documents.classifier.context import context_features
from watcher.documents.classifier.layout import Array
from watcher.documents.classifier.lexicon import Lexicon, text_tokens
from watcher.documents.classifier.model import HEADLINE, INFO, MAIN, Model, as_rows
from watcher.errors import UsageError
from watcher.training.boosting import boost
from watcher.training.corpus import Example, split_by_site
from watcher.training.labels import UNKNOWN
from watcher.training.vocabulary import TokenTable, path_tokens

_FOLDS = 4
_BLOCKS_A_PAGE = 150
_FIRST = {
    "objective": "binary",
    "num_iterations": 70,
    "learning_rate": 0.15,
    "num_leaves": 32,
    "max_depth": 6,
}
_SECOND = {
    "objective": "binary",
    "num_iterations": 300,
    "learning_rate": 0.03,
    "num_leaves": 40,
    "max_depth": 8,
}
_ROLES = {
    "objective": "multiclass",
    "num_class": 3,
    "num_iterations": 30,
    "learning_rate": 0.2,
    "num_leaves": 16,
    "max_depth": 5,
    "max_delta_step": 3,
}
_NAMES_STRENGTH, _WORDS_STRENGTH = 0.01, 0.03


@dataclass(frozen=True, slots=True)
class Sample:
    """The blocks that are trained on, page after page."""

    indexes: list[Array]
    labels: Array
    weights: Array  # by words, as extraction is scored
    counts: Array  # how many blocks each stands for
    folds: Array

    def rows(self, pages: Sequence[Array]) -> Array:
        return np.vstack([rows[indexes] for rows, indexes in zip(pages, self.indexes, strict=True)])


def train(examples: Sequence[Example], credit: str = "") -> Model:
    folds = split_by_site(examples, _FOLDS)
    sample = _sample(examples, folds)
    if len(set(sample.folds)) < 2 or MAIN not in sample.labels:
        raise UsageError("Training needs pages of two sites or more, whose `text` can be found in them.")
    is_text = sample.labels == MAIN
    lexicon, held_out = _lexicons(examples, sample, is_text)
    pages = [
        as_rows(each.page.columns | held_out[fold].features(each.page))
        for each, fold in zip(examples, folds, strict=True)
    ]
    rows, weights = sample.rows(pages), sample.weights
    ordinary = sample.labels < HEADLINE
    firsts = {
        fold: boost(rows[(part := ordinary & (sample.folds != fold))], is_text[part], weights[part], _FIRST)
        for fold in set(folds)
    }
    first = boost(rows[ordinary], is_text[ordinary], weights[ordinary], _FIRST)
    contexts = [
        as_rows(context_features(each.page, firsts[fold].probability(page)))
        for each, fold, page in zip(examples, folds, pages, strict=True)
    ]
    rows = np.hstack((rows, sample.rows(contexts)))
    second = boost(rows[ordinary], is_text[ordinary], weights[ordinary], _SECOND)
    roles = boost(rows, np.maximum(sample.labels - MAIN, 0), sample.counts, _ROLES)
    return Model(lexicon, first, second, roles, credit)


def _sample(examples: Sequence[Example], folds: list[int]) -> Sample:
    """Most blocks are menu entries that weigh little, so only some of them are drawn, to stand for the rest."""
    generator = np.random.default_rng(1)
    indexes, labels, weights, counts = [], [], [], []
    for example in examples:
        words = example.page.columns["words"]
        weight = (np.minimum(words, 150) + 2) * (example.labels != UNKNOWN)
        weight /= max(words[example.labels == MAIN].sum(), 150) ** 0.85
        chance = np.minimum(np.sqrt(weight) / (np.sqrt(weight).sum() or 1) * _BLOCKS_A_PAGE, 1)
        chance[np.isin(example.labels, (HEADLINE, INFO))] = 1
        drawn = np.flatnonzero(generator.random(len(chance)) < chance)
        drawn_weight = weight[drawn] / chance[drawn]
        indexes.append(drawn)
        labels.append(example.labels[drawn])
        weights.append(drawn_weight * min(1, 10 / (drawn_weight.sum() or 1)))  # no page may outweigh the rest
        counts.append(np.minimum(1 / chance[drawn], 5))
    of_rows = np.repeat(folds, list(map(len, indexes)))
    return Sample(indexes, np.concatenate(labels), np.concatenate(weights), np.concatenate(counts), of_rows)


def _lexicons(examples: Sequence[Example], sample: Sample, is_text: Array) -> tuple[Lexicon, list[Lexicon]]:
    """The lexicon of the whole corpus, and for each fold one that has not seen it."""
    drawn = list(zip(examples, sample.indexes, strict=True))
    sites = [each.site for each, indexes in drawn for _ in indexes]
    names = TokenTable([path for each, indexes in drawn for path in path_tokens(each.page, indexes)], sites)
    words = TokenTable([text_tokens(each.page.texts[at]) for each, indexes in drawn for at in indexes], sites)
    lexicons = [
        Lexicon(
            names.fit(sample.folds != fold, is_text, sample.weights, _NAMES_STRENGTH),
            words.fit(sample.folds != fold, is_text, sample.weights, _WORDS_STRENGTH),
        )
        for fold in range(_FOLDS + 1)
    ]
    return lexicons[-1], lexicons[:-1]
