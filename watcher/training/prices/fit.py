"""Fitting the judge of amounts, and measuring it on shops that it has not seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from watcher.documents.classifier.trees import Trees
from watcher.errors import PageError, UsageError
from watcher.model.content import Version
from watcher.model.watch import Watch
from watcher.prices.offers.evidence import FOR, NEUTRAL, OWN_SIGNS
from watcher.prices.offers.find import find_offers
from watcher.prices.offers.model import Model
from watcher.training.boosting import boosted
from watcher.training.corpus import FOLDS, fold_of
from watcher.training.prices.examples import Example, Page, hide_markup

# Shallow trees: with eight leaves they learn single shops, and with two they lose 0.05 of F1.
_OPTIONS = {
    "objective": "binary",
    "num_iterations": 400,
    "learning_rate": 0.1,
    "num_leaves": 4,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 10,
    "lambda_l2": 5,
}
_FOR = FOR | {
    "in a product box",
    "stressed",
    "repeated",
    "in the description",
    "in a script",
    "by a former price",
}
_FREE = NEUTRAL - {"no currency"} | {"has a title"}


@dataclass(frozen=True, slots=True)
class Score:
    """One price a page; a wrong one is both a false positive and a false negative."""

    right: int
    given: int
    wanted: int

    @property
    def f1(self) -> float:
        return 2 * self.right / max(1, self.given + self.wanted)


def fit(examples: Sequence[Example]) -> dict[str, Trees]:
    if len({each.is_price for each in examples if each.shop}) < 2:
        raise UsageError("Too few pages show a price that their markup or truth.json confirms.")
    return {
        "words": _part([each for each in examples if not each.is_elsewhere], OWN_SIGNS),
        "page": _part(examples, frozenset(name for each in examples for name in each.features)),
    }


def _part(examples: Sequence[Example], names: frozenset[str]) -> Trees:
    """Trees in which each feature moves the chance one way only, which carries over to other shops."""
    labels, weights = np.array([e.is_price for e in examples]), np.array([e.weight for e in examples])
    directions = "|".join(_FOR), "|".join(names - _FOR - _FREE)
    return boosted([each.features for each in examples], names, labels, weights, _OPTIONS, directions)


def left_out(
    pages: Sequence[Page], examples: Sequence[Example]
) -> Iterator[tuple[Page, str, Decimal | None]]:
    """Each product page's price, with and without its markup, by a model that saw nothing of its shop."""
    for fold in range(FOLDS):
        model = Model(fit([each for each in examples if not each.shop or fold_of(each.shop) != fold]))
        for page in pages:
            if fold_of(page.shop) == fold and page.labelled_by != "type":
                version = page.read()
                if page.labelled_by == "people":  # else the markup is the label
                    yield page, "as published", _price(version, model)
                hide_markup(version)
                yield page, "markup hidden", _price(version, model)


def validate(pages: Sequence[Page], examples: Sequence[Example]) -> dict[str, Score]:
    right, given, wanted = Counter[str](), Counter[str](), Counter[str]()
    for page, way, price in left_out(pages, examples):
        name = f"Labelled by {page.labelled_by}, {way}"
        right[name] += price in page.prices
        given[name] += price is not None
        wanted[name] += bool(page.prices)
    return {name: Score(right[name], given[name], wanted[name]) for name in sorted(wanted)}


def _price(version: Version, model: Model) -> Decimal | None:
    try:
        return next((offer.price for offer in find_offers(version, Watch(version.url), model)), None)
    except PageError:
        return None
