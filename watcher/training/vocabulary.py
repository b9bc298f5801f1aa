"""Learning the lexicon: a logistic regression over class names, and one over opening words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from watcher.documents.classifier.features import Measures
from watcher.documents.classifier.layout import Array
from watcher.documents.classifier.names import node_tokens

_LEAST_SITES = 5  # a word that fewer sites use would only identify them


def path_tokens(page: Measures, indexes: Array) -> list[tuple[str, ...]]:
    """For each of these blocks, the words in the names of all the elements around it."""
    layout = page.layout
    paths: list[tuple[str, ...]] = [()]
    for parent, tag, names in zip(layout.parent[1:], layout.tags[1:], layout.names[1:], strict=True):
        paths.append(paths[parent] + node_tokens(tag, names))
    return [paths[node] for node in layout.owner[indexes]]


class TokenTable:
    """The tokens of the sampled blocks, counted once and fitted on any part of them."""

    def __init__(self, tokens: Sequence[Sequence[str]], sites: Sequence[str]) -> None:
        users: dict[str, set[str]] = defaultdict(set)
        for row, site in zip(tokens, sites, strict=True):
            for token in row:
                users[token].add(site)
        self._known = sorted(token for token, its_sites in users.items() if len(its_sites) >= _LEAST_SITES)
        if self._known:
            self._counts = CountVectorizer(analyzer=iter, vocabulary=self._known).transform(tokens)

    def fit(self, chosen: Array, is_text: Array, weights: Array, strength: float) -> dict[str, float]:
        if not self._known or len(np.unique(is_text[chosen])) < 2:
            return {}
        regression = LogisticRegression(C=strength, max_iter=300, tol=1e-3)
        regression.fit(self._counts[chosen], is_text[chosen], weights[chosen] / weights.mean())
        rounded = np.round(regression.coef_[0].astype(float), 3).tolist()
        return {
            token: weight for token, weight in zip(self._known, rounded, strict=True) if abs(weight) > 0.005
        }
