"""Which blocks to extract, given how likely each is to be content."""

from __future__ import annotations

import numpy as np

from watcher.documents.classifier.features import KIND_CODES, Measures
from watcher.documents.classifier.layout import Array

_LONG = 8  # words; a shorter text may well be said twice
_SURE = 0.87
_BOILERPLATE = ("in_comments", "in_aside", "in_author", "in_social", "in_form", "in_advert", "in_figure")


def choose(page: Measures, chances: Array) -> Array:
    """For each block, whether it belongs in the extract."""
    chances = _without_copies(page, chances)
    chosen = _likeliest(chances, page.columns["words"])
    body = _article_body(page, chances * chosen)
    if body is not None:
        chosen &= (chances >= _SURE) | ~_strays(page, body)
    return chosen


def _without_copies(page: Measures, chances: Array) -> Array:
    """The chances, with 0 for a text's copies. The first stays, unless another is far likelier."""
    columns, chances = page.columns, chances.copy()
    may_repeat = np.isin(columns["kind"], (KIND_CODES["cell"], KIND_CODES["code"]))
    kept: dict[str, int] = {}
    for index in np.flatnonzero(
        (columns["repeats"] > 1) & (columns["words"] >= _LONG) & ~may_repeat
    ).tolist():
        rival = kept.setdefault(page.texts[index], index)
        if chances[index] > chances[rival] + 0.1:
            kept[page.texts[index]], chances[rival] = index, 0
        elif index != rival:
            chances[index] = 0
    return chances


def _likeliest(chances: Array, words: Array) -> Array:
    """As many of the likeliest blocks as give the highest expected F1 of words.

    Unlike a fixed cut, this takes the best there is from a page on which nothing is sure.
    """
    order = np.argsort(-chances, kind="stable")
    right, taken = np.cumsum((chances * words)[order]), np.cumsum(words[order])
    cut = chances[order[np.argmax(right / (taken + right[-1]))]]
    chosen: Array = (chances >= cut) & (chances > 0)
    return chosen


def _article_body(page: Measures, chances: Array) -> Array | None:
    """The paragraphs, styled alike, that make up most of an article. None on any other kind of page."""
    columns = page.columns
    sureness = chances**4  # so that a long run of likely comments does not outweigh a short article
    prose = np.bincount(page.peers, sureness * columns["prose"])
    body: Array = (page.peers == prose.argmax()) & (chances > 0)
    if not prose.any() or columns["page_is_forum"][0]:
        return None
    share = prose.max() / (sureness * columns["words"]).sum()
    mean = np.average(chances[body], weights=columns["words"][body])
    says_so = columns["page_is_article"][0] or columns["page_is_news"][0] or columns["page_is_dated"][0]
    least_share, least_mean = (0.5, 0.92) if says_so else (0.7, 0.96)
    return body if share >= least_share and mean >= least_mean else None


def _strays(page: Measures, body: Array) -> Array:
    """What stands outside an article's box, and the captions, teasers and widgets inside it."""
    columns, layout = page.columns, page.layout
    held = layout.total(columns["prose"] * body)
    box = np.flatnonzero(held >= 0.9 * held[0])[-1]
    index, is_text = np.arange(len(body)), columns["kind"] == KIND_CODES["text"]
    strays = (index < layout.start[box]) | (index >= layout.end[box])
    strays |= is_text & (columns["picture_box_blocks"] <= 2)
    for name in _BOILERPLATE:  # a name that the body bears too says nothing
        around_body = np.where(columns[name][body] > 0, columns[name][body], 2).max()
        strays |= (
            (columns[name] > 0) & (columns[name] < around_body) & (columns["kind"] != KIND_CODES["cell"])
        )
    teasers = (
        is_text
        & (columns["words"] > 3)
        & (columns["link_density"] > np.where(columns["colon_rate"], 0.55, 0.9))
    )
    found: Array = (strays & ~body) | teasers
    return found
