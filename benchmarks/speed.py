"""CPU for each page in six kinds of check, beside urlwatch if it is on PATH; and how soon commands answer.

python benchmarks/speed.py FOLDER, where FOLDER holds pages as *.html or *.html.gz
"""

import argparse
import gzip
import json
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from rig import WATCHER, Hosts, Page, configure, measure

SENTENCE = b"<p>Delivery to the islands takes %d working days and costs 12.50.</p>"
# Each phase's token, added sentence and ETag. urlwatch stores a validator only with a change.
PHASES = {
    "first check": (1, b"", None),
    "same bytes": (1, b"", None),
    "only a token differs": (2, b"", None),
    "edited": (2, SENTENCE % 5, None),
    "edited again": (2, SENTENCE % 9, '"1"'),
    "304": (2, SENTENCE % 9, '"1"'),
}


def read_pages(folder: Path, count: int) -> list[bytes]:
    files = sorted(folder.glob("*.html*"))
    pages = (gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files)
    return [page for page in pages if b"</head>" in page and b"</h1>" in page][:count]


def urlwatch(home: Path, urls: list[str]) -> list[str]:
    jobs = (json.dumps({"url": url, "filter": [{"html2text": {"method": "pyhtml2text"}}]}) for url in urls)
    (home / "jobs.yaml").write_text("\n---\n".join(jobs))
    (home / "urlwatch.yaml").write_text("display: {new: false}\n")
    return ["urlwatch", "--urls", "./jobs.yaml", "--cache", "./cache.db", "--config", "./urlwatch.yaml"]


def stored_bytes(home: Path) -> int:
    return sum(file.stat().st_size for file in (home / "data").rglob("*") if file.is_file())


def report_latency(home: Path, url: str) -> None:
    for arguments in (["--help"], ["list"], ["check", url]):
        seconds = median(measure(home, WATCHER, *arguments).seconds for _ in range(7))
        print(f"watcher {arguments[0]:<8}{seconds:5.2f} s")


def one_run(home: Path, pages: list[bytes]) -> dict[str, tuple[float, ...]]:
    """For each phase: our ms a page, urlwatch's, their ratio, our peak MB, and the bytes stored a page."""
    phase = "first check"

    def answer(host: int, path: str) -> Page | None:
        if not path[1:].isdigit():
            return None
        token, sentence, etag = PHASES[phase]
        page = pages[int(path[1:])].replace(b"</head>", b'<meta name="csrf" content="%d"></head>' % token, 1)
        return Page(page.replace(b"</h1>", b"</h1>" + sentence, 1), etag)

    hosts = Hosts(50, answer)
    urls = [hosts.url(number, f"/{number}") for number in range(len(pages))]
    configure(home, urls)
    peer = urlwatch(home, urls) if shutil.which("urlwatch") else None
    stored, found = 0, {}
    for phase in PHASES:
        cost = measure(home, WATCHER, "check", "--all", "--json")
        stored, before = stored_bytes(home), stored
        ours, theirs = (
            1000 * cpu / len(pages) for cpu in (cost.cpu, measure(home, *peer).cpu if peer else 0)
        )
        found[phase] = ours, theirs, theirs / ours, cost.megabytes, (stored - before) / len(pages)
        print(row(phase, *found[phase]), dict(Counter(line["result"] for line in cost.lines())), flush=True)
    report_latency(home, urls[0])
    return found


def row(phase: str, ours: float, theirs: float, ratio: float, megabytes: float, stored: float) -> str:
    beside = f"  urlwatch {theirs:6.1f} ms ({ratio:.1f}x)" * bool(theirs)
    return f"{phase:<21}{ours:6.1f} ms {megabytes:4.0f} MB {stored:7.0f} B stored{beside}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    pages, runs = read_pages(arguments.folder, arguments.pages), []
    print(f"{len(pages)} pages, mean {sum(map(len, pages)) / len(pages) / 1000:.0f} KB")
    for _ in range(arguments.runs):
        with tempfile.TemporaryDirectory() as folder:
            runs.append(one_run(Path(folder), pages))
    print("Medians")
    for phase in PHASES:
        print(row(phase, *map(median, zip(*(run[phase] for run in runs), strict=True))))


if __name__ == "__main__":
    main()
