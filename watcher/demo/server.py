"""Serves the demo site. `watcher check` and the example spider visit it before and after it changes."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from watcher.config.places import CONFIG_NAME
from watcher.demo.pages import site
from watcher.errors import WatcherError

_WATCHES = [
    ("/terms", "Supplier terms", "page", "legal"),
    ("/plans", "Plans", "price", "prices"),
    ("/delivery", "Delivery charges", "page", "prices"),
    ("/notices/", "Notices", "site", "legal"),
    ("/about", "About Norrow", "page", "suppliers"),
]


class DemoServer(ThreadingHTTPServer):
    """The site, and the webhook that takes its digests."""

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        self.pages = site(later=False)
        self.events: list[dict[str, Any]] = []

    def change(self) -> None:
        self.pages = site(later=True)

    def check(self) -> list[dict[str, Any]]:
        """Run `watcher check`, and return its result lines."""
        return [json.loads(line) for line in self._run("watcher", "check", "--all", "--json").splitlines()]

    def crawl(self) -> int:
        """Run the example spider. Returns how many items it passed on."""
        flags = "-a", f"url={self.url}/jobs/", "-s", "WATCHER_ALL=1", "-o", "-:jsonl"
        return len(self._run("scrapy", "crawl", "example", *flags).splitlines())

    def _run(self, *command: str) -> str:
        # The user's own database, Redis, proxy and Scrapy project have no part in the demo.
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("WATCHER_", "SCRAPY_")) and not name.lower().endswith("_proxy")
        }
        env |= {"WATCHER_DATA": str(self.folder), "WATCHER_CONFIG": str(self.folder / CONFIG_NAME)}
        env["SCRAPY_SETTINGS_MODULE"] = "watcher.settings"
        program = [sys.executable, "-m", *command]
        done = subprocess.run(program, env=env, capture_output=True, encoding="utf-8", check=False)
        if done.returncode:
            raise WatcherError(f"The demo's `{command[0]} {command[1]}` failed: {done.stderr.strip()}")
        return done.stdout


@contextmanager
def serving(folder: Path) -> Iterator[DemoServer]:
    """Set up `folder` as a data folder, and serve the site while the block lasts."""
    with DemoServer(folder) as server:
        settings = f'contact = "https://example.com/bot"\ndelay = 0\nnotify = ["{server.url}/hook"]\n'
        watches = "".join(
            f'\n[[watch]]\nurl = "{server.url}{path}"\nname = "{name}"\nkind = "{kind}"\ntags = ["{tag}"]\n'
            for path, name, kind, tag in _WATCHES
        )
        (folder / CONFIG_NAME).write_text(settings + watches, "utf-8")
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: DemoServer

    def do_GET(self) -> None:
        page = self.server.pages.get(self.path)
        self._reply(200 if page else 404, page or "Not found")

    def do_POST(self) -> None:
        digest = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.events += digest["data"]["events"]
        self._reply(200, "")

    def _reply(self, status: int, text: str) -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Log no requests."""
