"""A real HTTP server on loopback whose pages a test sets, and which logs every request."""

import json
import ssl
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from itertools import pairwise
from socketserver import ThreadingTCPServer


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    hold: threading.Event | None = None  # the reply waits for it


@dataclass
class Hit:
    method: str
    path: str
    headers: dict
    body: bytes
    start: float
    end: float = 0.0
    status: int = 0


def page(main, title="Norrow"):
    return f"""<!doctype html><html lang="en"><head><title>{title}</title></head><body>
<main><h1>Doing business with Norrow</h1>
<p>These conditions govern each delivery that we make to a trade customer.</p>{main}</main></body></html>"""


def terms(days=30):
    return page(f"<h2>Payment</h2><p>We invoice on dispatch. Payment is due within {days} days.</p>")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        headers = {name.lower(): value for name, value in self.headers.items()}
        sent = self.rfile.read(int(headers.get("content-length", 0)))
        hit = Hit(self.command, self.path, headers, sent, time.monotonic())
        site.hits.append(hit)
        reply = site.reply_to(hit)
        if reply.hold:
            reply.hold.wait(300)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        hit.status, hit.end = reply.status, time.monotonic()
        self.send_response(reply.status)
        typed = {"Content-Type": reply.type} if reply.type else {}
        for name, value in ({"Content-Length": len(body)} | typed | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *args):
        pass


class _Server(ThreadingTCPServer):
    """Not HTTPServer, which asks DNS for the name of its address."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in many tests."""


class Site:
    """`site.pages[path]` is a string, a Reply, or a function of the Hit. Other paths get `site.default`."""

    def __init__(self, host="127.0.0.1", tls: ssl.SSLContext | None = None):
        self.pages, self.hits = {}, []
        self.default = Reply("Not found", 404, "text/plain")
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.host, self.port = host, self._server.server_address[1]
        self.scheme = "https" if tls else "http"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/page"):
        return f"{self.scheme}://{self.host}:{self.port}{path}"

    def reply_to(self, hit):
        reply = self.pages.get(hit.path, self.default)
        reply = reply(hit) if callable(reply) else reply
        reply = Reply(reply) if isinstance(reply, str) else reply
        if (tag := reply.headers.get("ETag")) and hit.headers.get("if-none-match") == tag:
            return Reply(status=304, type=None, headers=reply.headers)
        return reply

    def take_paths(self):
        """The paths asked for since the last call, robots.txt aside."""
        hits, self.hits = self.hits, []
        return [hit.path for hit in hits if hit.path != "/robots.txt"]

    def least_pause(self):
        hits = sorted(self.hits, key=lambda hit: hit.start)
        return min(later.start - (earlier.end or earlier.start) for earlier, later in pairwise(hits))

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Hook(Site):
    """Takes digests at `hook.url()`, and refuses them while `hook.up` is false."""

    def __init__(self):
        super().__init__()
        self.up, self.digests, self.refused = True, [], []
        self.default = self._take

    def _take(self, hit):
        (self.digests if self.up else self.refused).append(json.loads(hit.body))
        return Reply(status=200 if self.up else 503)

    def take_events(self):
        digests, self.digests = self.digests, []
        return [event for digest in digests for event in digest["data"]["events"]]
