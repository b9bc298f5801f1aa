"""Trafilatura as an extractor, on the pages and by the measures of `watcher model evaluate`.

    python benchmarks/peers_extract.py FOLDER… [--venv FOLDER]

docs/extraction.md gives the layout of a folder. watcher's own figures are those of `watcher model evaluate`,
which cross-validates: its shipped model was trained on these pages.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from venvs import find_peer, parser_with_venvs

from watcher.training import scores
from watcher.training.corpus import labelled_pages, read_page
from watcher.training.labels import Truth

Found = dict[str, str | None]


def text_scores(extracts: scores.Extracts) -> Iterator[tuple[str, scores.Score]]:
    if whole := [(truth, text) for truth, text in extracts if truth.text is not None]:
        yield "words: all pages", scores.word_score(whole)
        for kind in sorted({truth.type for truth, _ in whole}):
            yield f"words: {kind}", scores.word_score([each for each in whole if each[0].type == kind])
        if articles := [each for each in whole if each[0].type == "article"]:
            yield "shingles: article", scores.shingle_score(articles)
    if partial := [(truth, text) for truth, text in extracts if truth.text is None]:
        yield "snippets", scores.snippet_score(partial)


def all_scores(pages: Sequence[tuple[Truth, Found]]) -> Iterator[tuple[str, scores.Score]]:
    yield from text_scores([(truth, found["text"] or "") for truth, found in pages])
    for field in ("title", "author", "date"):
        yield field, scores.field_score([(getattr(truth, field), found[field]) for truth, found in pages])


def main() -> None:
    parser = parser_with_venvs(__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    peer = find_peer("trafilatura", args.venv)
    labelled = (each for folder in args.folders for each in labelled_pages(folder))
    # `watcher model evaluate` leaves out a page that has no visible text.
    paths, truths = zip(*(each for each in labelled if read_page(each[0], each[1].url).blocks), strict=True)
    print(f"{peer!s:<38}count  precision  recall     F1")
    for name, score in all_scores(list(zip(truths, peer.call("extract", *paths), strict=True))):
        print(f"{name:<38}{score.count:5}{score.precision:11.3f}{score.recall:8.3f}{score.f1:7.3f}")


if __name__ == "__main__":
    main()
