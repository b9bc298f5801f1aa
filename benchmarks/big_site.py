"""Crawl a large news site whole, publish 20 articles, and count the requests that find them.

    python benchmarks/big_site.py [--pages N] [--only list|sitemap]

The site is served on loopback: a list of ten articles a page, a sitemap index, and a feed.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

NEW, MOST_REQUESTS = 20, 30
PER_LIST, PER_SITEMAP = 10, 1000
WORDS = [
    consonant + vowel + end for consonant in "bdfgklmnprst" for vowel in "aeiou" for end in ("len", "rot")
]


def words(seed: object, count: int) -> str:
    return " ".join(random.Random(str(seed)).choices(WORDS, k=count)).capitalize()


class News(ThreadingHTTPServer):
    def __init__(self, pages: int, only: str | None) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.home, self.only, self.requests = f"http://127.0.0.1:{self.server_port}", only, 0
        self.articles = pages - 1 if only == "sitemap" else pages * PER_LIST // (PER_LIST + 1)

    def document(self, path: str) -> str:
        kind, _, number = path[1:].partition("/")
        if kind == "robots.txt":
            return "" if self.only == "list" else f"Sitemap: {self.home}/sitemaps\n"
        if kind == "sitemaps":
            return self._index()
        if kind == "sitemap":
            numbers = range(int(number), min(int(number) + PER_SITEMAP, self.articles))
            return (
                f"<urlset>{''.join(f'<url><loc>{self.home}/story/{n}</loc></url>' for n in numbers)}</urlset>"
            )
        if kind == "feed":
            item = "<item><title>{}</title><link>{}/story/{}</link></item>"
            items = "".join(item.format(words(n, 6), self.home, n) for n in self._newest(1))
            return f'<rss version="2.0"><channel>{items}</channel></rss>'
        if kind == "story":
            text = "".join(f"<p>{words((number, n), 60)}.</p>" for n in range(6))
            return self._page(f"<article><h1>{words(number, 6)}</h1>{text}</article>")
        return self._page("<h1>News</h1>" + ("" if self.only == "sitemap" else self._list(int(number or 1))))

    def _newest(self, page: int) -> range:
        return range(self.articles - 1, -1, -1)[(page - 1) * PER_LIST : page * PER_LIST]

    def _list(self, page: int) -> str:
        entries = "".join(f'<li><a href="/story/{n}">{words(n, 6)}</a></li>' for n in self._newest(page))
        return f"<ul>{entries}</ul>" + (
            f'<a href="/page/{page + 1}">Older</a>' * bool(self._newest(page + 1))
        )

    def _index(self) -> str:
        entries = ""
        for start in range(0, self.articles, PER_SITEMAP):
            changed = datetime.fromtimestamp(1e9 + min(start + PER_SITEMAP, self.articles), UTC).isoformat()
            entries += (
                f"<sitemap><loc>{self.home}/sitemap/{start}</loc><lastmod>{changed}</lastmod></sitemap>"
            )
        return f"<sitemapindex>{entries}</sitemapindex>"

    def _page(self, main: str) -> str:
        feed = "" if self.only else '<link rel="alternate" type="application/rss+xml" href="/feed">'
        return f'<!doctype html><head>{feed}</head><nav><a href="/">Home</a></nav><main>{main}</main>'


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: News

    def do_GET(self) -> None:
        self.server.requests += 1
        body = self.server.document(self.path).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if body.startswith(b"<!") else "application/xml")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def check(site: News, folder: str) -> tuple[list[str], float]:
    """The types of the events, and the CPU seconds."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    site.requests, start = 0, cpu()
    env = os.environ | {"WATCHER_DATA": folder, "WATCHER_CONFIG": f"{folder}/watcher.toml"}
    command = [sys.executable, "-m", "watcher", "check", "--json", f"{site.home}/"]
    lines = subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return [event["type"] for line in lines for event in json.loads(line)["events"]], cpu() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=10_000)
    parser.add_argument("--only", choices=["list", "sitemap"], help="serve just this way to the articles")
    options = parser.parse_args()
    site = News(options.pages, options.only)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "watcher.toml").write_text(
            f'contact = "mailto:ops@example.com"\ndelay = 0\nmax_pages = {2 * options.pages}\n'
            f'[[watch]]\nurl = "{site.home}/"\nkind = "site"\n'
        )
        at_first, seconds = check(site, folder)
        each = 1000 * seconds / site.requests
        print(f"first crawl: {site.requests:,} requests, {each:.1f} ms of CPU each, {len(at_first)} events")
        site.articles += NEW
        events, seconds = check(site, folder)
        found = events.count("page.added")
        print(
            f"then: {site.requests} requests, {seconds:.1f} s of CPU, {found} new pages, {len(events)} events"
        )
    sys.exit(0 if not at_first and found == len(events) == NEW and site.requests <= MOST_REQUESTS else 1)


if __name__ == "__main__":
    main()
