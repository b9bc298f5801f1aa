"""Training the classifier. Each stage learns from what the one before says of sites that it has not seen."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from watcher.documents.classifier.context import context_features
from watcher.documents.classifier.layout import Array
from watcher.documents.classifier.lexicon import Lexicon, text_tokens
from watcher.documents.classifier.model import HEADLINE, MAIN, Model, as_rows
from watcher.errors import UsageError
from watcher.training.boosting import boost
from watcher.training.corpus import FOLDS, Example
from watcher.training.sample import Sample, draw_sample
from watcher.training.vocabulary import TokenTable, path_tokens

# A corpus has many blocks but few sites, and thresholds drawn at random carry over better to other sites.
_BINARY = {"objective": "binary", "extra_trees": True, "num_leaves": 40}
_FIRST = _BINARY | {"num_iterations": 140, "learning_rate": 0.13, "max_depth": 7, "feature_fraction": 0.2}
_SECOND = _BINARY | {"num_iterations": 250, "learning_rate": 0.04, "max_depth": 8, "feature_fraction": 0.15}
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


def train(examples: Sequence[Example], credit: str = "") -> Model:
    sample = draw_sample(examples)
    folds = sample.page_folds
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
        for fold in range(FOLDS + 1)
    ]
    return lexicons[-1], lexicons[:-1]
