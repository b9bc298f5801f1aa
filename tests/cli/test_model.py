import csv
import json

import pytest

from tests.support.cli import Cli
from tests.support.corpus import article, sentences, write_corpus
from watcher.documents.classifier.model import CLASSES, load_model
from watcher.errors import UsageError, WatcherError


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus") / "pages")


def model(*arguments):
    return Cli().invoke("model", *arguments).stdout


def test_arff_and_csv_hold_the_same_table(pages, tmp_path):
    assert "224 blocks of 16 pages" in model("dataset", pages, "-o", tmp_path / "blocks.csv")
    model("dataset", pages, "-o", tmp_path / "blocks.arff")
    names, *rows = csv.reader((tmp_path / "blocks.csv").read_text().splitlines())
    header, data = (tmp_path / "blocks.arff").read_text().split("@data\n")
    assert [line.split()[1] for line in header.splitlines() if line.startswith("@attribute")] == names
    assert list(csv.reader(data.splitlines())) == rows
    assert {"tag", "share_of_page", "link_density", "linked_to_unlinked", "own_link_density"} < set(names)
    assert {row[-1] for row in rows} == set(CLASSES)
    menu = dict(zip(names, rows[0], strict=True))
    assert (menu["site"], menu["link_density"], menu["class"]) == ("site0.example", "1", "irrelevant")


def test_evaluation_gives_each_class_beside_a_readable_tree(pages):
    *figures, tree = map(json.loads, model("evaluate", pages, "--folds", 2, "--tree", "--json").splitlines())
    found = {(line["model"], line["measure"]): line for line in figures}
    for name in ("boosted trees", "single tree"):
        for measure in (*(f"class: {each}" for each in CLASSES), "words: all pages", "title", "author"):
            assert min(found[name, measure]["precision"], found[name, measure]["recall"]) > 0.9
    assert tree["tree"].startswith("if ")
    assert all(f": {each}" in tree["tree"] for each in CLASSES)


def test_a_users_own_model_is_repeatable_and_is_used(tmp_path, watcher):
    """These labels say that the footer is the content, which the shipped model would never do."""
    pages = write_corpus(tmp_path / "pages")
    truth = json.loads((pages / "truth.json").read_text())
    footer = "© 2026 Norrow Post. All rights reserved."
    (pages / "truth.json").write_text(json.dumps({key: truth[key] | {"text": footer} for key in truth}))
    own, again = tmp_path / "own.npz", tmp_path / "again.npz"
    assert "Trained on 16 pages" in model("train", pages, "-o", own, "--credit", "Norrow Post")
    watcher.run("model", "train", pages, "-o", again, "--credit", "Norrow Post")
    assert own.read_bytes() == again.read_bytes()
    assert load_model(own).credit == "Norrow Post"
    assert "class: main" in model("evaluate", pages, "--model", own)

    (tmp_path / "new.html").write_text(article(sentences(99)), "utf-8")
    watcher.configure(model="own.npz")
    assert watcher.lines("extract", "new.html")[0]["text"] == footer


def test_a_failed_training_leaves_the_old_model(tmp_path):
    (own := tmp_path / "own.npz").write_bytes(b"old")
    with pytest.raises(UsageError, match="two sites or more"):
        model("train", write_corpus(tmp_path / "pages", sites=1), "-o", own)
    assert own.read_bytes() == b"old"
    assert {path.name for path in tmp_path.iterdir()} == {"own.npz", "pages"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dataset", "-o", "blocks.xlsx"], r"must end in \.arff or \.csv"),
        (["train", "-o", "."], "is a folder"),
        (["train", "-o", "missing/own.npz"], "does not exist"),
        (["evaluate", "--folds", "9"], "9 folds need pages of 9 sites"),
    ],
)
def test_bad_usage_names_its_cause(pages, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WatcherError, match=message):
        model(*arguments, pages)


def test_a_check_names_a_damaged_model_and_loses_no_change(watcher, site):
    def page(teaser, fare):
        box = f"<div><p>Come and see the {teaser} with us.</p></div>"  # only the classifier can place it
        return article([*sentences(1), f"The fare is {fare} euros."]).replace("<footer>", f"{box}<footer>")

    (watcher.home / "own.npz").write_bytes(b"damaged")
    watcher.configure(site.url(), model="own.npz")
    site.pages["/page"] = page("pier", 4)
    assert watcher.check()[site.url()]["result"] == "new"  # the model is loaded only when it is needed
    site.pages["/page"] = page("lighthouse", 5)
    assert "own.npz is not a model" in watcher.run("check", "--all", code=2).stderr
    watcher.config.write_text(watcher.config.read_text().replace('model = "own.npz"\n', ""))
    assert watcher.check()[site.url()]["result"] == "changed"
