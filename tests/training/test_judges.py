"""The commands that train the judges, on a small invented corpus."""

import io
import json
import tarfile

import pytest

from tests.support.corpus import article, sentences, write_corpus
from watcher.documents.classifier.trees import unpack
from watcher.training.judge import fit


def write_pairs(folder):
    """For each site: its menu changes, then its text, and then a notice stands in its place."""
    for site in range(8):
        text, added = sentences(site), "Fares for bicycles are doubled from May."
        snapshots = [article(text), article(text).replace("Sport", "Weather")]
        snapshots += [
            snapshots[1].replace(text[0], f"{text[0]}</p><p>{added}"),
            "<h1>Site down for maintenance</h1>",
        ]
        labels = [("same", []), ("changed", [added]), ("wall", [])]
        pairs = [
            {"old": f"{n}.html", "new": f"{n + 1}.html", "label": label, "content": content, "noise": []}
            for n, (label, content) in enumerate(labels)
        ]
        own = folder / f"site{site}"
        own.mkdir(parents=True)
        about = {"url": f"https://site{site}.example/", "family": f"site{site}", "pairs": pairs}
        (own / "pairs.json").write_text(json.dumps(about))
        with tarfile.open(own / "pages.tar.xz", "w:xz") as archive:
            for n, snapshot in enumerate(snapshots):
                member = tarfile.TarInfo(f"{n}.html")
                member.size = len(snapshot.encode())
                archive.addfile(member, io.BytesIO(snapshot.encode()))
    return folder


@pytest.fixture
def folders(tmp_path):
    pages = write_corpus(tmp_path / "pages")
    truth = json.loads((pages / "truth.json").read_text())
    for n, entry in enumerate(truth.values()):  # generated pages borrow labels, titles and sentences
        said = sentences(n)[0].split()
        entry["text"] += (
            f"\n{said[0]} boats\n{' '.join(said[:8])}\n{' '.join(said[:12])}.\n{' '.join(said[:14])}."
        )
    (pages / "truth.json").write_text(json.dumps(truth))
    return write_pairs(tmp_path / "pairs"), pages


def test_the_judge_of_edits_is_measured_on_sites_that_are_left_out(watcher, folders, tmp_path):
    done = watcher.run("model", "train-judge", *folders, "-o", tmp_path / "judge.npz", "--generated", "40")
    assert "left out: 0 of 8 pairs" in done.stdout
    assert "Misses: 0 of 8" in done.stdout
    parts, about = unpack((tmp_path / "judge.npz").read_bytes())
    assert "in_nav" in set(parts["place"].features) - set(parts["words"].features)
    assert 0.5 < about["threshold"] < 1


def test_the_judge_of_error_pages(watcher, folders, tmp_path):
    done = watcher.run("model", "train-errors", *folders, "-o", tmp_path / "errors.npz")
    assert "0 of 8 error pages passed" in done.stdout
    assert "0 of 32 real pages were refused" in done.stdout


def test_a_folder_without_pairs_is_named(watcher, folders, tmp_path):
    done = watcher.run("model", "train-judge", tmp_path, folders[1], "-o", tmp_path / "judge.npz", code=2)
    assert "holds no folder with a pairs.json" in done.stderr


def test_the_threshold_lies_above_every_change_but_the_rare_wrong_label():
    assert fit.threshold_for([0.1] * 50 + [0.7]) == 0.82
    assert fit.threshold_for([0.1] * 300 + [0.7, 0.99]) == 0.82
