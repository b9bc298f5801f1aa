import json

import lightgbm
import numpy as np
import pytest

from tests.support.corpus import write_corpus
from watcher.documents.classifier.model import HEADLINE, INFO, IRRELEVANT, MAIN
from watcher.errors import UsageError
from watcher.model.content import Block
from watcher.training import scores
from watcher.training.boosting import to_forest
from watcher.training.corpus import read_corpus, split_by_site
from watcher.training.labels import UNKNOWN, Truth, label_blocks

LONG = "The board said that fares will rise from the first of March."


def test_our_arrays_predict_what_lightgbm_does():
    rows = np.random.default_rng(1).normal(size=(400, 5)).astype(np.float32).round(1)
    labels = (rows[:, 0] > 0).astype(int) + (rows[:, 1] > rows[:, 2])
    options = {"objective": "multiclass", "num_class": 3, "verbose": -1, "num_threads": 1}
    booster = lightgbm.train(options, lightgbm.Dataset(rows, labels), 10)
    expected = booster.predict(rows, num_threads=1)
    assert to_forest(booster.dump_model()).probabilities(rows) == pytest.approx(expected, abs=1e-5)


def test_blocks_are_labelled_from_the_true_text():
    texts = ["Fares", "Home", "Shop", "Help", "Fares rise", "By Ada Quill", LONG, "Fares", "Print", "***"]
    truth = Truth(title="Fares rise", author="Ada Quill", text=f"{LONG}\nFares")
    assert label_blocks([Block(text) for text in texts], truth).tolist() == [
        *(*[IRRELEVANT] * 4, HEADLINE, INFO, MAIN, MAIN, IRRELEVANT, UNKNOWN)
    ]


def test_scores_by_the_benchmarks_measures():
    extracts = [(Truth(text="a b c d e"), "A b c d e f"), (Truth(text="x y"), "x y")]
    assert scores.word_score(extracts).f1 == pytest.approx((10 / 11 + 1) / 2)
    shingles = scores.shingle_score(extracts)
    assert (shingles.precision, shingles.recall) == pytest.approx(((1 / 3 + 1) / 2, (1 / 2 + 1) / 2))
    snippets = scores.snippet_score([(Truth(wanted=("a b", "z"), unwanted=("c",)), "a\nb c")])
    assert (snippets.precision, snippets.recall) == (0.5, 0.5)


def test_a_sites_pages_share_a_fold(tmp_path):
    folds = split_by_site(read_corpus([write_corpus(tmp_path / "pages")], pytest.fail), 4)
    assert folds[::2] == folds[1::2]
    assert sorted(folds[::2]) == [0, 0, 1, 1, 2, 2, 3, 3]


def test_a_bad_page_is_reported_and_the_rest_are_read(tmp_path):
    folder = write_corpus(tmp_path / "pages", sites=3)
    truth = json.loads((folder / "truth.json").read_text()) | {"p0": [], "p1": {"text": 7}, "p2": {}}
    (folder / "truth.json").write_text(json.dumps(truth), "utf-16")
    (folder / "p3.html").unlink()
    (folder / "p4.html.gz").write_bytes(b"not packed")
    reports = []
    assert [example.path.name for example in read_corpus([folder], reports.append)] == ["p5.html"]
    causes = ["not an object", "must be strings", "neither `text` nor `with`", "No such file", "gzipped"]
    assert all(cause in report for cause, report in zip(causes, reports, strict=True))


@pytest.mark.parametrize(
    ("content", "message"),
    [("{", "is not JSON"), ("[]", "must be an object"), ("{}", "no usable labelled page")],
)
def test_bad_labels_are_refused(tmp_path, content, message):
    (tmp_path / "truth.json").write_text(content)
    with pytest.raises(UsageError, match=message):
        read_corpus([tmp_path], pytest.fail)
