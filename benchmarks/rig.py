"""What the benchmarks of whole commands share: many hosts on loopback, and the cost of a process."""

import asyncio
import json
import os
import resource
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

WATCHER = str(Path(sys.executable).with_name("watcher"))
# A child's peak memory starts at its parent's, so a small process in between does the counting.
_COUNTER = """
import resource, subprocess, sys, time
start = time.monotonic()
with open("output", "w") as output:
    code = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=output)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, time.monotonic() - start, used.ru_maxrss / 1024)
sys.exit(code)
"""


@dataclass
class Page:
    body: bytes
    etag: str | None = None
    seconds: float = 0.0  # how long the reply takes
    status: int = 200
    headers: str = "Content-Type: text/html; charset=utf-8\r\n"


class Hosts:
    """Answers on `count` loopback addresses with `answer(host number, path)`; None is a 404."""

    def __init__(self, count: int, answer: Callable[[int, str], Page | None]) -> None:
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65536), most))
        self._answer, self._origins, self.served = answer, [], 0
        loop = asyncio.new_event_loop()
        for number in range(count):
            address = f"127.2.{number // 250}.{number % 250 + 1}"
            starting = asyncio.start_server(lambda r, w, n=number: self._serve(n, r, w), address, 0)
            port = loop.run_until_complete(starting).sockets[0].getsockname()[1]
            self._origins.append(f"http://{address}:{port}")
        threading.Thread(target=loop.run_forever, daemon=True).start()

    def url(self, host: int, path: str) -> str:
        return self._origins[host % len(self._origins)] + path

    async def _serve(self, host: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while head := (await reader.readuntil(b"\r\n\r\n")).decode("latin-1"):
                page = self._answer(host, head.split()[1])
                self.served += page is not None
                if page and page.seconds:
                    await asyncio.sleep(page.seconds)
                writer.write(_reply(page, head))
                await writer.drain()
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()


def _reply(page: Page | None, head: str) -> bytes:
    if page is None:
        return b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
    tag = f"ETag: {page.etag}\r\n" if page.etag else ""
    if page.etag and f"if-none-match: {page.etag}\r\n" in head.lower():
        return f"HTTP/1.1 304 Not Modified\r\n{tag}\r\n".encode()
    headers = f"{page.headers}Content-Length: {len(page.body)}\r\n{tag}"
    return f"HTTP/1.1 {page.status} OK\r\n{headers}\r\n".encode() + page.body


@dataclass
class Cost:
    cpu: float
    seconds: float
    megabytes: float
    output: str

    def lines(self) -> list[dict]:
        return [json.loads(line) for line in self.output.split("\n") if line]


def environment(home: Path) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("WATCHER_", "PYTHONDONTWRITE")) and not name.lower().endswith("_proxy")
    }
    return inherited | {"HOME": str(home), "WATCHER_DATA": str(home / "data")}


def configure(home: Path, urls: Iterable[str], **settings: object) -> None:
    (home / "pages.txt").write_text("".join(f"{url}\n" for url in urls))
    settings = {"contact": "https://example.com/bot", "delay": 0, "lists": ["pages.txt"]} | settings
    (home / "watcher.toml").write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items()))


def measure(home: Path, *command: str | Path, variables: Mapping[str, str] | None = None) -> Cost:
    """Run to the end. Start-up and child processes are included."""
    said = subprocess.check_output(
        [sys.executable, "-c", _COUNTER, *command], cwd=home, env=environment(home) | dict(variables or {})
    )
    return Cost(*map(float, said.split()), (home / "output").read_text("utf-8"))
