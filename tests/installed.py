"""Run by scripts/test-install with a bare installation's Python: the demo, a check and the web page."""

import json
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

WATCHER = Path(sys.executable).with_name("watcher")
opener = build_opener(ProxyHandler({}))


def watcher(*args):
    return subprocess.run([WATCHER, *args], stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def get(url, server):
    deadline = time.monotonic() + 60
    while True:
        try:
            return opener.open(url).read()
        except URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError) or server.poll() is not None:
                raise
            assert time.monotonic() < deadline, "the server never listened"
            time.sleep(0.1)


def main():
    said = watcher("demo", "--keep", "demo")
    assert "Payment: 30 → 14 days" in said
    assert "New item: Welder" in said
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    origin = f"http://127.0.0.1:{port}"
    server = subprocess.Popen([WATCHER, "--data", "demo", "serve", "--no-check", "--port", str(port)])
    try:
        inbox = get(origin, server).decode()
        assert "Payment: 30 → 14 days" in re.sub("<[^>]*>", "", inbox)
        assets = re.findall(r'"(/static/[^"]+)"', inbox)
        assert assets
        assert all(get(origin + asset, server) for asset in assets)
        Path("page.html").write_text("<h1>Terms</h1><p>Payment is due within 30 days of the invoice.</p>")
        assert "30 days" in json.loads(watcher("--data", "other", "extract", "--json", "page.html"))["text"]
        line = json.loads(watcher("--data", "other", "check", "--json", f"{origin}/bot"))
        assert line["result"] == "new", line
    finally:
        server.terminate()
        server.wait()
    print("The installed watcher runs the demo, a check and the web page.")


if __name__ == "__main__":
    main()
