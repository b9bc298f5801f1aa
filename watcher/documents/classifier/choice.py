"""Which blocks to extract, given how likely each is to be content."""

from __future__ import annotations

import numpy as np

from watcher.documents.classifier.layout import Array


def choose(chances: Array, words: Array) -> Array:
    """The likeliest blocks, as many as give the highest expected F1 of words.

    Unlike a fixed cut, this takes the best there is from a page on which nothing is sure.
    """
    order = np.argsort(-chances, kind="stable")
    right, taken = np.cumsum((chances * words)[order]), np.cumsum(words[order])
    cut = chances[order[np.argmax(right / (taken + right[-1]))]]
    chosen: Array = chances >= cut
    return chosen
