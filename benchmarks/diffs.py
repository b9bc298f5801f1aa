"""CPU time to diff and judge two pages of about 2 MB, in shapes that are hard for a diff.

    python benchmarks/diffs.py [SHAPE ...]

Reading the pages is timed apart.
"""

import random
import sys
import time
from collections.abc import Callable

from watcher import tuning
from watcher.diff.summary import summarise
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch
from watcher.noise.compare import compare
from watcher.reading import read

SIZE = 2_000_000
pick = random.Random(1)
WORDS = ["".join(pick.choices("etaoinshrdlu", k=pick.randint(2, 9))) for _ in range(5000)]


def sentence(words: int = 10) -> str:
    return " ".join(pick.choices(WORDS, k=words)).capitalize() + "."


def filled(piece: Callable[[int], str]) -> list[str]:
    pieces, size = [], 0
    while size < SIZE:
        pieces.append(piece(len(pieces)))
        size += len(pieces[-1].encode())
    return pieces


def twice(piece: Callable[[int], str], around: str = "{}") -> tuple[str, str]:
    return around.format("".join(filled(piece))), around.format("".join(filled(piece)))


def shuffled(piece: Callable[[int], str], around: str = "{}") -> tuple[str, str]:
    pieces = filled(piece)
    return around.format("".join(pieces)), around.format("".join(pick.sample(pieces, len(pieces))))


def number() -> int:
    return pick.randrange(10_000)


SHAPES: dict[str, Callable[[], tuple[str, str]]] = {
    "rewritten": lambda: twice(lambda n: f"<p>{sentence()} {sentence()}</p>"),
    "shuffled": lambda: shuffled(lambda n: f"<p>{sentence()}</p>"),
    "shuffled-cards": lambda: shuffled(lambda n: f"<div><h3>{sentence(2)}</h3><p>{number()}</p></div>"),
    "two-letters": lambda: twice(lambda n: f"<p>{pick.choice('ab')}"),
    "one-paragraph": lambda: twice(lambda n: f"{sentence()} "),
    "tiny-sentences": lambda: twice(lambda n: f"{pick.choice('ABC')}{pick.choice('xyz')}! "),
    "one-sentence": lambda: twice(lambda n: f"{pick.choice(WORDS)} "),
    "one-word": lambda: twice(lambda n: pick.choice(WORDS)),
    "digits": lambda: twice(lambda n: f"<p>{' '.join(str(number()) for _ in range(55))}</p>"),
    "chinese": lambda: twice(lambda n: chr(0x4E00 + pick.randrange(3000))),
    "every-figure": lambda: twice(lambda n: f"<li>Part {n} costs {number()} euros</li>"),
    "counters": lambda: twice(lambda n: f"<li>{number()} views, {number() % 60} minutes ago</li>"),
    "table": lambda: twice(lambda n: f"<tr><td>Row {n}<td>{number()}<td>{number()}", "<table>{}</table>"),
    "same-labels": lambda: twice(lambda n: f"<tr><td>Row<td>{number()}<td>{number()}", "<table>{}</table>"),
    "shuffled-table": lambda: shuffled(lambda n: f"<tr><td>Row {n}<td>{number()}", "<table>{}</table>"),
    "one-cell": lambda: twice(lambda n: f"{sentence()} ", "<table><tr><th>A<th>B<tr><td>a<td>{}</table>"),
    "links": lambda: twice(lambda n: f'<li><a href="/{number()}">{sentence(3)}</a></li>', "<nav>{}</nav>"),
    "files": lambda: twice(lambda n: f'<a href="/{number()}.pdf">File</a> '),
    "headings": lambda: twice(lambda n: f"<h1>{sentence(2)}</h1>"),
    "deep": lambda: twice(lambda n: f"<p>{sentence(3)}</p>", "<div class=menu>" * 1900 + "{}"),
    "deep-branches": lambda: twice(lambda n: f"<div>{sentence(2)}" * 1500 + "</div>" * 1500),
    "adverts": lambda: twice(lambda n: f'<div class="ad"><a href="/{n}">{sentence(3)}</a></div>'),
}


def main() -> None:
    tuning.for_crawling()
    watch = Watch("https://example.com/")
    for name in sys.argv[1:] or SHAPES:
        bodies = [f"<html><body>{body}".encode() for body in SHAPES[name]()]
        start = time.process_time()
        old, new = (read(Snapshot(watch.url, body, "text/html"), watch, Limits()) for body in bodies)
        ready = time.process_time()
        edits = compare(old, new, watch)
        summarise(edits)
        spent = time.process_time() - ready
        print(
            f"{name:16} reading {ready - start:5.2f} s, diff {spent:5.2f} s, {len(edits):,} edits", flush=True
        )


if __name__ == "__main__":
    main()
