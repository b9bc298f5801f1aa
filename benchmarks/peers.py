"""False alarms and missed changes of watcher and of other monitors, on the same pairs of snapshots.

    python benchmarks/peers.py CORPUS… [--venv FOLDER]… [--only NAME]…

`series.py` gives the layout of a corpus, and `peer_calls.py` each peer's set-up.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from histories import replay
from series import Series, read_series
from venvs import find_peer, parser_with_venvs

from watcher import __version__

# By distribution, its function in peer_calls.py
PEERS = {"changedetection.io": "changedetectionio", "urlwatch": "urlwatch", "trafilatura": "trafilatura"}


def own_alerts(series: Series) -> list[bool]:
    return [bool(outcome) and not isinstance(outcome, str) for _, outcome in replay(series, [])]


def score(corpus: Sequence[Series], alerts: Iterable[list[bool]]) -> str:
    pairs = Counter(
        (snapshot["label"], alerted)
        for series, its in zip(corpus, alerts, strict=True)
        for snapshot, alerted in zip(series.snapshots, its, strict=True)
    )
    same, changed = (pairs[label, True] + pairs[label, False] for label in ("same", "changed"))
    alarms, misses = pairs["same", True], pairs["changed", False]
    return (
        f"false alarms {alarms:3}/{same} ({alarms / same:5.1%})  "
        f"misses {misses:3}/{changed} ({misses / changed:5.1%})"
    )


def main() -> None:
    parser = parser_with_venvs(__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--only", action="append", choices=["watcher", *PEERS])
    args = parser.parse_args()
    names = args.only or ["watcher", *PEERS]
    peers = [find_peer(name, args.venv) for name in names if name in PEERS]
    for folder in args.corpora:
        corpus = read_series(folder)
        print(f"{folder.name}: {len(corpus)} series", flush=True)
        if "watcher" in names:
            print(f"  {'watcher ' + __version__:<28}{score(corpus, map(own_alerts, corpus))}", flush=True)
        for peer in peers:
            print(f"  {peer!s:<28}{score(corpus, peer.call('alerts', PEERS[peer.name], folder))}", flush=True)


if __name__ == "__main__":
    main()
