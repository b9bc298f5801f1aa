"""Run by scripts/test-install with the Python of a bare installation."""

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
SCRAPY = WATCHER.with_name("scrapy")
SPIDER = """
import scrapy

class Bot(scrapy.Spider):
    name = "bot"
    start_urls = ["ORIGIN/bot"]

    def parse(self, response):
        yield {"url": response.url, "title": response.css("h1::text").get()}
"""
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


def crawl_twice_in_a_new_project(origin):
    """Returns how many items each run passed on."""
    subprocess.run([SCRAPY, "startproject", "shop"], stdout=subprocess.DEVNULL, check=True)
    Path("shop/shop/spiders/bot.py").write_text(SPIDER.replace("ORIGIN", origin))
    with Path("shop/shop/settings.py").open("a") as settings:
        settings.write('ADDONS = {"watcher.Addon": 0}\nLOG_LEVEL = "ERROR"\nWATCHER_DATA = "data"\n')
    command = [SCRAPY, "crawl", "bot", "-o", "-:jsonl"]
    return [subprocess.check_output(command, cwd="shop").count(b"\n") for _ in range(2)]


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
        assert crawl_twice_in_a_new_project(origin) == [1, 0]
    finally:
        server.terminate()
        server.wait()
    print("The installed watcher runs the demo, a check, the web page and the add-on.")


if __name__ == "__main__":
    main()
