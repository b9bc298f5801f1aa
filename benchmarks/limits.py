"""Each limit, passed and nearly reached, with the process held to 1.5 GB of address space and 60 s of CPU."""

import gzip
import io
import json
import tempfile
import zipfile
from pathlib import Path

from rig import WATCHER, Hosts, Page, configure, measure

MB = 2**20
CAPPED = ["prlimit", f"--as={1536 * MB}", "--cpu=60", WATCHER]
TEXT, JSON = "Content-Type: text/plain\r\n", "Content-Type: application/json\r\n"


def zipped(body: bytes) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("prices.csv", body)
    return file.getvalue()


def paragraphs(count: int, words: int = 1) -> bytes:
    return b"".join(b"<p>%sclause %d</p>" % (b"one more word " * words, n) for n in range(count))


CASES = {
    "a body of 100 MB": lambda: Page(b"x" * 100 * MB),
    "gzip of 1 GB": lambda: Page(gzip.compress(b"x" * 64 * MB) * 16, headers="Content-Encoding: gzip\r\n"),
    "a zip of 200 MB": lambda: Page(zipped(b"a,b\n" * 50 * MB), headers=""),
    "text of 63 MB": lambda: Page((b"word " * 200 + b"\n\n") * 65_000, headers=TEXT),
    "HTML of 17 MB": lambda: Page(b"<p>" + b"word " * (17 * MB // 5)),
    "HTML of 15 MB": lambda: Page(paragraphs(70_000, 15)),
    "3,000,000 elements": lambda: Page(b"<p>x" * 3_000_000),
    "490,000 elements": lambda: Page(paragraphs(490_000, 0)),
    "200,000 levels of HTML": lambda: Page(b"<div>" * 200_000 + b"deep"),
    "1,990 levels of HTML": lambda: Page(b"<div>level" * 1990),
    "200,000 levels of JSON": lambda: Page(b"[" * 200_000 + b"]" * 200_000, headers=JSON),
    "5,000,000 values": lambda: Page(json.dumps(list(range(5_000_000))).encode(), headers=""),
    "endless redirects": lambda: Page(b"", status=302, headers="Location: /page\r\n"),
    "a reply that never comes": lambda: Page(b"", seconds=600),
    "a runaway expression": lambda: Page(b"<p>" + b"a" * 60 + b"!"),
}


def main() -> None:
    served = {}
    hosts = Hosts(1, lambda host, path: served.get(path))
    for name, make in CASES.items():
        served["/page"] = make()
        with tempfile.TemporaryDirectory() as folder:
            home, url = Path(folder), hosts.url(0, "/page")
            configure(home, [url], timeout=5)
            if "expression" in name:
                (home / "pages.txt").write_text(f"url,ignore\n{url},(a|aa)+$\n")
            elif "HTML" in name or "elements" in name:  # with a rule, a first version is read whole
                (home / "pages.txt").write_text(f"url,exclude\n{url},marquee\n")
            cost = measure(home, *CAPPED, "check", "--json")
            (line,) = cost.lines()
            outcome = line["reason"] or line["result"]
            print(f"{name:<26}{cost.cpu:5.1f} s CPU {cost.megabytes:5.0f} MB  {outcome}", flush=True)


if __name__ == "__main__":
    main()
