"""Real Chromium. Starting it is dear, so each test has it load several pages."""

import json
import os
import signal
import socket
import struct
import threading
from itertools import pairwise

import pytest

from tests.support.past import command
from tests.support.servers import until
from tests.support.site import Reply, page, terms

SCRIPT = "text/javascript"
SHELL = """<!doctype html><title>Kettle</title><noscript>Please enable JavaScript.</noscript>
<div id="app"></div><script src="/app.js"></script>"""
APP = """
customElements.define("shop-note", class extends HTMLElement {
  connectedCallback() { this.attachShadow({mode: "open"}).innerHTML = "<p>Ships to <slot></slot>.</p>" }
});
fetch("/api" + location.hash.slice(1)).then(reply => reply.json()).then(({price}) => {
  app.innerHTML = `<h1>Steel kettle</h1><p class="price">$${price}</p><shop-note>Köln</shop-note>`
});"""


def scripted(script):
    """`say(text)` adds a paragraph."""
    add = "document.querySelector('main').appendChild(document.createElement('p'))"
    return page(f"<script>const say = text => {add}.append(text);\n{script}</script>")


def redirect(target):
    return Reply(status=302, headers={"Location": target})


def test_a_price_that_a_script_writes_is_seen_and_then_its_change(
    chromium, watcher, workspace, site, hook, tmp_path
):
    site.pages = {
        "/old": redirect("/shop"),
        "/shop": Reply(SHELL, type="text/html", headers={"ETag": '"never changes"'}),
        "/app.js": Reply(APP, type=SCRIPT),
        "/api/kettle": Reply('{"price": "29.00"}', type="application/json"),
    }
    url = site.url("/old#/kettle")
    kettle = {"url": url, "name": "Kettle", "kind": "price", "render": True, "wait_for": ".price"}
    watcher.configure(kettle, site.url("/shop"), notify=[hook.url()], timeout=120)
    lines = watcher.check()
    assert lines[url]["result"] == "new"
    assert "set render = true" in lines[site.url("/shop")]["reason"]

    site.pages["/api/kettle"] = Reply('{"price": "24.00"}', type="application/json")
    assert watcher.check()[url]["result"] == "changed"
    (event,) = hook.take_events()
    assert event["type"] == "price.changed"
    assert "29.00 → 24.00 USD" in event["summary"]

    shown = json.loads(command("show", "Kettle", "--json"))
    assert shown["text"] == "Steel kettle\n$24.00\nShips to Köln."
    images = []
    for version in (1, 2):
        command("show", "Kettle", version, "--screenshot", tmp_path / "shot.png")
        images.append((tmp_path / "shot.png").read_bytes())
        assert struct.unpack(">x3s12xII", images[-1][:24]) == (b"PNG", 1280, 1024)
    assert images[0] != images[1]


def test_a_preview_waits_for_timers_but_not_for_clocks_and_polls(chromium, watcher, site):
    site.pages["/page"] = scripted("""
        setTimeout(() => say("Written after a second."), 1000);
        setInterval(() => { document.title = Date.now(); fetch("/poll?_=" + Date.now()) }, 200);""")
    watcher.configure({"url": site.url(), "render": True}, timeout=120)
    assert "Written after a second." in watcher.run("preview", site.url()).stdout
    assert [path.partition("?")[0] for path in site.take_paths()] == ["/page", "/poll"]


def test_all_that_a_page_asks_for_keeps_the_rules_of_conduct(chromium, watcher, workspace, new_site):
    site, cdn, private, blocked = (new_site() for _ in range(4))
    with socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind((private.host, 0))
        datagrams.setblocking(False)
        script = f"""
        document.cookie = "own=1";
        const ask = (url, options) => fetch(url, options).then(reply => reply.text(), () => "refused");
        const ended = start => new Promise(end => {{ try {{ start(end) }} catch {{ end() }} }});
        Promise.all([
          ask("/data", {{headers: {{"X-Api-Key": "public"}}}}), ask("/moved"), ask("/forbidden"),
          ask("/order", {{method: "POST", body: "x"}}), ask("{private.url()}"), ask("{cdn.url("/inward")}"),
          ask("{blocked.url()}"),
          ended(end => new WebSocket("ws://{site.host}:{site.port}/socket").onclose = () => end()),
          ended(end => new EventSource("/events").onerror = () => end()),
          ended(end => new Worker("/worker.js").onmessage = message => end(message.data)),
        ]).then(said => say(`Got ${{said.filter(Boolean).join(" ")}} as ${{navigator.userAgent}}`));
        ended(() => {{
          const frame = document.body.appendChild(document.createElement("iframe")).contentWindow;
          const stun = "stun:{private.host}:{datagrams.getsockname()[1]}";
          const peer = new frame.RTCPeerConnection({{iceServers: [{{urls: stun}}]}});
          peer.createDataChannel(""); peer.setLocalDescription();
        }});
        navigator.sendBeacon("/beacon"); navigator.serviceWorker.register("/service.js"); open("/popup");"""
        media = f"""<img src="/a.png"><video src="/a.mp4" autoplay></video><iframe src="/frame"></iframe>
        <link rel="stylesheet" href="/a.css"><link rel="prefetch" href="{private.url()}">
        <script src="{cdn.url("/lib.js")}"></script>"""
        site.pages = {
            "/robots.txt": Reply("User-agent: watcher\nDisallow: /forbidden", type="text/plain"),
            "/page": Reply(scripted(script) + media, headers={"Set-Cookie": "id=1"}),
            "/a.css": Reply(
                "@font-face {font-family: a; src: url(/a.woff)} p {font-family: a}", type="text/css"
            ),
            "/data": Reply("data", type="text/plain", headers={"Set-Cookie": "more=1"}),
            "/moved": redirect(cdn.url("/there")),
            "/worker.js": Reply(f'fetch("{private.url()}").catch(() => postMessage("too"))', type=SCRIPT),
        }
        cdn.pages = {"/lib.js": Reply("", type=SCRIPT), "/there": "there", "/inward": redirect(private.url())}
        public = [f"{host.host}/32" for host in (site, cdn, blocked)]
        watch = {"url": site.url(), "render": True, "wait_for": "p:contains('Got')"}
        watcher.configure(watch, public_networks=public, delay=0.3, timeout=120)
        command("block", blocked.host)

        assert watcher.check()[site.url()]["result"] == "new"
        with pytest.raises(BlockingIOError):
            datagrams.recv(1)

    (agent,) = {hit.headers["user-agent"] for hit in site.hits + cdn.hits}
    assert agent.startswith("watcher/")
    assert (
        f"Got data there {'refused ' * 5}too as {agent}" in json.loads(command("show", 1, "--json"))["text"]
    )
    assert private.hits == blocked.hits == []
    assert {hit.method for hit in site.hits + cdn.hits} == {"GET"}
    assert not any("cookie" in hit.headers for hit in site.hits + cdn.hits)
    assert [hit.headers["x-api-key"] for hit in site.hits if hit.path == "/data"] == ["public"]
    for host in (site, cdn):
        assert host.hits[0].path == "/robots.txt"
        for earlier, later in pairwise(host.hits):
            assert later.start - earlier.end >= (0 if later.path.endswith((".js", ".css")) else 0.3)
    assert sorted(site.take_paths()) == ["/a.css", "/data", "/moved", "/page", "/worker.js"]
    assert sorted(cdn.take_paths()) == ["/inward", "/lib.js", "/there"]


@pytest.mark.slow
def test_where_scripts_lead_and_what_fails_them_decides_the_result(chromium, watcher, workspace, new_site):
    site, busy = new_site(), new_site()
    site.pages = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /forbidden", type="text/plain"),
        "/onward": scripted('location = "/moved"'),
        "/moved": redirect("/new/place"),
        "/new/place": scripted('fetch("text").then(reply => reply.text()).then(say)'),
        "/new/text": Reply("Arrived.", type="text/plain"),
        "/to-forbidden": scripted('location = "/forbidden"'),
        "/to-nowhere": scripted('location = "/nowhere"'),
        "/half": scripted(
            'const asking = new XMLHttpRequest(); asking.open("GET", "/broken"); asking.send()'
        ),
        "/broken": Reply(status=500),
        "/data.json": Reply('{"days": 30}', type="application/json"),
    }
    busy.pages = {"/page": scripted('fetch("/api")'), "/api": Reply(status=429)}
    urls = [*map(site.url, ("/onward", "/to-forbidden", "/to-nowhere", "/half", "/data.json")), busy.url()]
    watcher.configure(*({"url": url, "render": True} for url in urls), timeout=120)
    lines = watcher.check()
    assert [lines[url]["result"] for url in urls] == ["new", "blocked", "failed", "failed", "new", "deferred"]
    assert "Arrived." in command("show", urls[0])
    assert lines[urls[2]]["reason"] == "HTTP 404 Not Found"
    assert lines[urls[3]]["reason"] == f"the page needs {site.url('/broken')}: HTTP 500"
    assert "/forbidden" not in site.take_paths()


@pytest.mark.slow
def test_a_page_that_is_never_ready_fails_by_the_timeout(chromium, watcher, new_site):
    waiting, looping = new_site(), new_site()
    waiting.pages["/page"], looping.pages["/page"] = terms(), scripted("while (true);")
    watches = {"url": waiting.url(), "wait_for": ".price"}, {"url": looping.url()}
    watcher.configure(*(watch | {"render": True} for watch in watches), timeout=8)
    lines = watcher.check()
    assert lines[waiting.url()]["reason"] == "wait_for '.price' matched nothing within 8 s (timeout)"
    assert "did not come to rest within 8 s (timeout)" in lines[looping.url()]["reason"]


@pytest.mark.slow
def test_a_page_that_asks_for_too_much_fails_by_the_limit(chromium, watcher, new_site):
    many, large, restless = new_site(), new_site(), new_site()
    many.pages["/page"] = scripted('for (let n = 0; n < 501; n++) fetch("/part?n=" + n)')
    large.pages["/page"] = scripted('fetch("/a"); fetch("/b")')
    large.default = Reply("x" * 600_000, type="text/plain")
    restless.default = scripted('location = location.pathname + "x"')
    urls = [site.url() for site in (many, large, restless)]
    watches = ({"url": url, "render": True} for url in urls)
    watcher.configure(*watches, timeout=120, max_body_mb=1, max_redirects=2)
    lines = watcher.check()
    assert [lines[url]["reason"] for url in urls] == [
        "the page makes more than 500 requests",
        "its parts are larger than 1 MB (max_body_mb)",
        "its scripts redirect more than 2 times (max_redirects)",
    ]


@pytest.mark.slow
def test_a_crash_fails_only_the_page_that_was_open(chromium, watcher, site, tmp_path):
    wrapper, pids = tmp_path / "browser", tmp_path / "pids"
    wrapper.write_text(f'#!/bin/sh\necho $$ >> "{pids}"\nexec "{chromium}" "$@"\n')
    wrapper.chmod(0o755)
    site.pages = {
        "/first": scripted('fetch("/slow")'),
        "/slow": Reply(hold=(killed := threading.Event())),
        "/second": scripted('say("Rendered by a new browser.")'),
        "/plain": terms(),
    }
    rendered = [{"url": site.url(path), "render": True} for path in ("/first", "/second")]
    watcher.configure(*rendered, site.url("/plain"), browser=str(wrapper), timeout=120)
    check = watcher.start("check", "--json")
    until(lambda: any(hit.path == "/slow" for hit in site.hits), "the first page is open")
    os.killpg(int(pids.read_text().split()[-1]), signal.SIGKILL)
    killed.set()
    assert check.wait() == 0
    lines = [json.loads(line) for line in check.log.read_text().splitlines()]
    assert [line["result"] for line in lines] == ["failed", "new", "new"]
    assert "the browser crashed" in lines[0]["reason"]
    with pytest.raises(ProcessLookupError):
        os.kill(int(pids.read_text().split()[-1]), 0)


@pytest.mark.parametrize("lacking", ["browser", "extra"])
def test_what_is_not_installed_is_named_and_fails_only_rendered_watches(watcher, site, tmp_path, lacking):
    site.default = terms()
    watcher.configure({"url": site.url("/app"), "render": True}, site.url())
    watcher.variables |= {"PATH": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    if lacking == "extra":
        (tmp_path / "playwright.py").write_text("raise ImportError")
    lines = watcher.check()
    assert lines[site.url()]["result"] == "new"
    advice = {"browser": "apt install chromium", "extra": 'pip install ".[browser]"'}[lacking]
    assert advice in lines[site.url("/app")]["reason"]


def test_without_a_rendered_watch_nothing_of_the_browser_is_loaded(watcher, site):
    site.pages["/page"] = terms()
    watcher.configure(site.url())
    watcher.variables["PYTHONPROFILEIMPORTTIME"] = "1"
    imports = watcher.run("check").stderr
    assert "watcher.download.hop" in imports
    assert "playwright" not in imports
