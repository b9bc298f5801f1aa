import io
import json
import pickle
import random
from importlib.resources import files

import numpy as np
import pytest

from tests.support.corpus import article, sentences
from watcher.documents.classifier.features import measure
from watcher.documents.classifier.model import load_model
from watcher.documents.html.read import read_html
from watcher.errors import UsageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch

SHIPPED = (files("watcher.documents.classifier") / "blocks.npz").read_bytes()
VERSION = read_html(Snapshot("", article(sentences(1)).encode()), Watch(""), Limits())


def altered(name, change):
    arrays = dict(np.load(io.BytesIO(SHIPPED)))
    arrays[name] = change(arrays[name])
    np.savez(packed := io.BytesIO(), **arrays)
    return packed.getvalue()


def about_with(**values):
    def change(about):
        return np.frombuffer(json.dumps(json.loads(about.tobytes()) | values).encode(), np.uint8)

    return altered("about", change)


def test_the_shipped_model_is_small_and_credits_its_data():
    assert len(SHIPPED) < 2_000_000
    assert all(name in load_model().credit for name in ("Murrough Foley", "CC BY 4.0", "Adrien Barbaresi"))


def test_scores_tell_content_from_template():
    scores = load_model().content_scores(VERSION, range(len(VERSION.blocks)))
    assert max(*scores[:4], *scores[-2:]) < 0.1
    assert min(scores[4], *scores[6:-2]) > 0.8
    assert load_model().content_scores(VERSION, [7, 0]) == pytest.approx([scores[7], scores[0]])
    assert load_model().classify(measure(VERSION)).sum(axis=1) == pytest.approx(1)


FOREIGN = {
    "empty": lambda: b"",
    "text": lambda: b"tree\nversion=v4\n",
    "pickle": lambda: pickle.dumps({"trees": []}),
    "cut short": lambda: SHIPPED[:-1000],
    "other features": lambda: about_with(features=["words"]),
    "endless depth": lambda: about_with(depths=dict.fromkeys(("first", "second", "roles"), float("inf"))),
    "no number": lambda: about_with(words={"menu": float("nan")}),
    "objects": lambda: altered("first.left", lambda left: left.astype(object)),
    "stray child": lambda: altered("second.left", lambda left: left + 10**6),
    "stray feature": lambda: altered("first.feature", lambda feature: feature - 1),
    "one role": lambda: altered("roles.roots", lambda roots: roots[:, :1]),
}


@pytest.mark.parametrize("kind", FOREIGN)
def test_a_foreign_file_is_refused_by_name(tmp_path, kind):
    (path := tmp_path / "own.npz").write_bytes(FOREIGN[kind]())
    with pytest.raises(UsageError, match=r"own\.npz is not a model.*watcher model train"):
        load_model(path)


def test_a_damaged_archive_is_refused_or_unharmed(tmp_path):
    chance, expected, refused = random.Random(1), load_model().content_scores(VERSION, [0, 7]), 0
    for number in range(80):
        damaged = bytearray(SHIPPED)
        damaged[chance.randrange(-1100, 60)] ^= 1 << chance.randrange(8)  # the archive's own records
        (path := tmp_path / f"{number}.npz").write_bytes(damaged)
        try:
            assert load_model(path).content_scores(VERSION, [0, 7]) == expected
        except UsageError:
            refused += 1
    assert refused > 20


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"gone\.npz cannot be read: No such file"):
        load_model(tmp_path / "gone.npz")
