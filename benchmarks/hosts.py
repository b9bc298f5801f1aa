"""Many hosts on loopback addresses, served cheaply enough not to disturb what is measured."""

import asyncio
import threading
import time

from tests.support.servers import free_port
from tests.support.site import page

_FILLER = "".join(f"<p>Clause {n}: the goods in class {n * 7919} travel at our risk.</p>" for n in range(300))


class Hosts:
    """Every path is a page of 20 KB with an ETag, which changes with `days`."""

    def __init__(self, count: int, wait: float = 0.0) -> None:
        self.names = [f"127.1.{n // 250}.{n % 250 + 1}" for n in range(count)]
        self.waits = dict.fromkeys(self.names, wait)
        self.served: list[tuple[float, str]] = []  # when each page was, and by which host
        self.days, self._port = 30, free_port()
        loop = asyncio.new_event_loop()
        self._server = loop.run_until_complete(asyncio.start_server(self._serve, self.names, self._port))
        threading.Thread(target=loop.run_forever, daemon=True).start()

    def urls(self, pages: int, names: list[str] | None = None) -> list[str]:
        return [f"http://{name}:{self._port}/{n}" for name in names or self.names for n in range(pages)]

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        host = writer.get_extra_info("sockname")[0]
        try:
            while request := await reader.readuntil(b"\r\n\r\n"):
                status, body, tag = 404, b"", f'"{self.days}"'
                if not request.startswith(b"GET /robots.txt"):
                    await asyncio.sleep(self.waits[host])
                    self.served.append((time.monotonic(), host))
                    status = 304 if tag.encode() in request else 200
                if status == 200:
                    body = page(f"<p>Payment is due within {self.days} days.</p>{_FILLER}").encode()
                head = f"Content-Type: text/html\r\nETag: {tag}\r\nContent-Length: {len(body)}"
                writer.write(f"HTTP/1.1 {status} -\r\n{head}\r\n\r\n".encode() + body)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()
