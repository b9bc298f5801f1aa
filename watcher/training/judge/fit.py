"""Fitting the judge, and setting its threshold on sites that it has not seen."""

import html
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np

from watcher.diff import sentences
from watcher.documents.classifier.layout import Array
from watcher.noise.evidence import SCORE
from watcher.noise.model import Judge, is_unsure
from watcher.noise.wording import Features
from watcher.training.boosting import boosted
from watcher.training.corpus import FOLDS, fold_of, labelled_pages, pair_folders
from watcher.training.judge.examples import Example, from_page, from_pairs, from_seed
from watcher.training.judge.writer import Filler
from watcher.training.labels import Truth
from watcher.words.senses import senses_of
from watcher.words.vocabulary import Sense

_MISLABELLED = 0.006  # of the pairs that are labelled changed, 2 in 374 differ only in a button
_MARGIN = 0.4
_SHARES = {"pairs": 1.8, "pages": 0.7, "planted": 0.7, "generated": 2.0}  # of the weight
_OPTIONS = {
    "objective": "binary",
    "num_iterations": 600,
    "learning_rate": 0.06,
    "num_leaves": 63,
    "max_depth": 10,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.2,
    "bagging_fraction": 0.6,
    "bagging_freq": 1,
    "monotone_constraints_method": "intermediate",
}
_WORD_OPTIONS = _OPTIONS | {"num_iterations": 400, "num_leaves": 31, "feature_fraction": 0.5}
# Beside a figure, such a label would make a line noise that is generated as news.
_TICKING = Sense.COUNTER | Sense.AUDIENCE | Sense.CLOCK | Sense.DATED | Sense.REQUEST | Sense.DAY
# Evidence may only point its own way, so that no accident of the training data turns it round.
_FOR_NOISE = (
    r"in_(?:nav|banner|contentinfo|aside|menu|header|footer|sidebar|cookies|advert|promo|sharing|teaser)"
    r"|in_(?:filter|widget)|(?:box|heading)_(?:teaser|consent|advert|sharing)|named_(?:counter|clock|advert)"
    r"|(?:says|label)_(?:counter|audience|clock|age|request|page)|differs_(?:age|day|greeting)"
    r"|returns|was_age|odd_\w+|counts_turnover|has_campaign|same_when_steady|regions_around"
)
_AGAINST_NOISE = (
    r"score|score_near|score_item|loose_numbers|priced_numbers|roundness|has_document|time_range|in_notice"
    r"|card_documents|other_address|added_prose"
    r"|(?:says|label)_(?:limit|deadline|status|warning)|differs_(?:status|money)|(?:box|heading)_warning"
)


@dataclass(frozen=True, slots=True)
class Score:
    """Of real pairs, each judged by a model that saw nothing of its site."""

    same: int
    false_alarms: int
    changed: int
    missed: Sequence[str]


def collect(pairs: Path, pages: Sequence[Path], generated: int) -> list[Example]:
    labelled = [page for folder in pages for page in labelled_pages(folder)]
    filler = filler_from([truth for _, truth in labelled])
    with ProcessPoolExecutor() as pool:
        batches = [
            pool.map(from_pairs, pair_folders(pairs)),
            pool.map(partial(from_page, filler=filler), *zip(*labelled, strict=True), chunksize=20),
            pool.map(partial(from_seed, filler=filler), range(generated), chunksize=200),
        ]
        return [example for batch in batches for examples in batch for example in examples]


def filler_from(truths: Sequence[Truth]) -> Filler:
    lines = [html.escape(line.strip()) for truth in truths for line in (truth.text or "").splitlines()[:60]]
    said = [sentence for line in lines for sentence in sentences.split(line)[:2]]
    labels = [line for line in lines if 4 < len(line) < 24 and line.replace(" ", "").isalpha()]
    return Filler(
        [label for label in labels if not senses_of(label) & _TICKING],
        [line for line in lines if 24 <= len(line) < 90 and line[-1].isalnum()],
        [sentence for sentence in said if 40 < len(sentence) < 220 and sentence.endswith(".")],
    )


def train(examples: Sequence[Example], credit: str = "") -> tuple[Judge, Score]:
    with ProcessPoolExecutor() as pool:
        judge = pool.submit(fit, examples)
        least = {
            key: noise
            for fold in pool.map(partial(held_out, examples), range(FOLDS))
            for key, noise in fold.items()
        }
    same, changed = (
        {pair: noise for (label, pair), noise in least.items() if label == wanted}
        for wanted in ("same", "changed")
    )
    threshold = threshold_for(list(changed.values()))
    missed = sorted(pair for pair, noise in changed.items() if noise >= threshold)
    score = Score(len(same), sum(noise < threshold for noise in same.values()), len(changed), missed)
    return replace(judge.result(), threshold=threshold, credit=credit), score


def threshold_for(changes: Sequence[float]) -> float:
    """A threshold above every real change, with a margin for harder kinds of page."""
    doubtful = int(_MISLABELLED * len(changes))
    highest = max([0.5, *sorted(changes, reverse=True)[doubtful:]])
    return round(highest + (1 - highest) * _MARGIN, 2)


def fit(examples: Sequence[Example]) -> Judge:
    known = [example for example in examples if example.is_noise is not None]
    weights = _weights(known)
    labels, by_words = (
        np.array([getattr(each, name) for each in known]) for name in ("is_noise", "by_words")
    )
    # The judge first looks without the block classifier's scores, so a third of the rows lack them.
    rows = [each.features if n % 3 else _unscored(each.features) for n, each in enumerate(known)]
    unplaced = {
        name
        for each in known
        if not each.features.get("peers") and "position" not in each.features
        for name in each.features
    }
    worded = np.flatnonzero(by_words | ~labels)
    word_rows, word_weights = [rows[n] for n in worded], (weights * (1 + by_words))[worded]
    names, directions = {name for row in rows for name in row}, (_FOR_NOISE, _AGAINST_NOISE)
    return Judge(
        boosted(word_rows, unplaced, labels[worded], word_weights, _WORD_OPTIONS, directions),
        boosted(rows, names, labels, weights, _OPTIONS, directions),
        threshold=0.5,
    )


def held_out(examples: Sequence[Example], fold: int) -> dict[tuple[str, str], float]:
    """How noisy the least noisy edit is of each real pair in one fold, by its label and name."""
    is_unseen = [fold_of(example.site) == fold for example in examples]
    judge = fit([example for example, unseen in zip(examples, is_unseen, strict=True) if not unseen])
    judged = [example for example in compress(examples, is_unseen) if example.label]
    least: dict[tuple[str, str], float] = {}
    for example, noise in zip(judged, chances(judge, judged), strict=True):
        key = example.label, example.pair
        least[key] = min(least.get(key, 1.0), 0.0 if example.guarded else noise)
    return least


def chances(judge: Judge, examples: Sequence[Example]) -> list[float]:
    """Each edit's chance of being noise, as in a check: without scores, then if unsure with them."""
    first = judge.noise([_unscored(example.features) for example in examples])
    second = judge.noise([example.features for example in examples])
    return [again if is_unsure(noise) else noise for noise, again in zip(first, second, strict=True)]


def _unscored(features: Features) -> Features:
    return {name: value for name, value in features.items() if not name.startswith(SCORE)}


def _weights(examples: Sequence[Example]) -> Array:
    """Weights by which no pair and no site outweighs the rest through its number of edits."""
    in_pair = Counter((example.source, example.pair, example.is_noise) for example in examples)
    pairs = Counter(site for site, _ in {(example.site, example.pair) for example in examples})
    weights = np.array([1 / (in_pair[e.source, e.pair, e.is_noise] * pairs[e.site]) ** 0.5 for e in examples])
    sources = np.array([example.source for example in examples])
    for source, share in _SHARES.items():
        weights[sources == source] *= share / (weights[sources == source].sum() or 1)
    return weights
