"""Cross-validation by site: every figure comes from pages whose site the model has not seen."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from watcher.documents.article import Article, Classifier, read_article
from watcher.documents.classifier.layout import Array
from watcher.documents.classifier.model import CLASSES
from watcher.documents.writing import as_text
from watcher.errors import UsageError
from watcher.training import scores
from watcher.training.corpus import Example, read_page, split_by_site
from watcher.training.labels import UNKNOWN
from watcher.training.scores import Score
from watcher.training.single_tree import SingleTree
from watcher.training.train import train

Figures = dict[str, Score]  # by what was measured, such as "class: main" or "words: article"


@dataclass(frozen=True, slots=True)
class _Trial:
    example: Example
    classes: Array
    text: str
    about: Article  # without its blocks, which would keep the page's tree alive


def cross_validate(
    examples: Sequence[Example], folds: int, report: Callable[[str], None]
) -> dict[str, Figures]:
    """The figures of the boosted trees and of a single tree."""
    sites = len({example.site for example in examples})
    if sites < max(folds, 4):
        raise UsageError(
            f"{folds} folds need pages of {max(folds, 4)} sites or more, and these have {sites}."
        )
    fold_of = split_by_site(examples, folds)
    trials: dict[str, list[_Trial]] = {"boosted trees": [], "single tree": []}
    for fold in range(folds):
        report(f"Training fold {fold + 1} of {folds}")
        seen = [example for example, its in zip(examples, fold_of, strict=True) if its != fold]
        unseen = [example for example, its in zip(examples, fold_of, strict=True) if its == fold]
        classifiers: list[Classifier] = [train(seen), SingleTree(seen)]
        for name, classifier in zip(trials, classifiers, strict=True):
            trials[name] += (_try(classifier, example) for example in unseen)
    return {name: dict(_figures(done)) for name, done in trials.items()}


def evaluate(classifier: Classifier, examples: Sequence[Example]) -> Figures:
    """The figures of a finished model. They mean something only on pages that it was not trained on."""
    return dict(_figures([_try(classifier, example) for example in examples]))


def _try(classifier: Classifier, example: Example) -> _Trial:
    article = read_article(read_page(example.path, example.truth.url), classifier)
    classes = classifier.classify(example.page).argmax(axis=1)
    return _Trial(
        example, classes, as_text(article.blocks), Article(article.title, article.author, article.date)
    )


def _figures(trials: list[_Trial]) -> Iterator[tuple[str, Score]]:
    labels = np.concatenate([trial.example.labels for trial in trials])
    classes = np.concatenate([trial.classes for trial in trials])
    for number, name in enumerate(CLASSES):
        given, wanted = (classes == number) & (labels != UNKNOWN), labels == number
        count = int(wanted.sum())
        yield f"class: {name}", Score.of(count, int((given & wanted).sum()), int(given.sum()), count)
    extracts = [(trial.example.truth, trial.text) for trial in trials]
    if whole := [(truth, text) for truth, text in extracts if truth.text is not None]:
        yield "words: all pages", scores.word_score(whole)
        kinds = sorted({truth.type for truth, _ in whole})
        for kind in kinds if len(kinds) > 1 else ():
            yield f"words: {kind}", scores.word_score([each for each in whole if each[0].type == kind])
        if articles := [each for each in whole if each[0].type == "article"]:
            yield "shingles: article", scores.shingle_score(articles)
    if partial := [(truth, text) for truth, text in extracts if truth.text is None]:
        yield "snippets", scores.snippet_score(partial)
    for field in ("title", "author", "date"):
        pairs = [(getattr(trial.example.truth, field), getattr(trial.about, field)) for trial in trials]
        if (score := scores.field_score(pairs)).count:
            yield field, score
